import type { Ajv, CodeOptions, ErrorObject } from 'ajv';
import { scalarText } from '../../../shared/json-object.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { Effort, giveUp } from './effort.ts';
import { isObject, writeExact } from './exact-json.ts';
import { Misfit } from './input.ts';

/** With no `loadSchema`, a `$ref` is never fetched. Formats are only annotations, as in the later drafts. */
const OPTIONS = {
  strict: false,
  validateSchema: false,
  validateFormats: false,
  ownProperties: true,
  logger: false,
} as const;

async function ajvFor(draft: string, code: CodeOptions) {
  const options = { ...OPTIONS, code };
  if (draft.includes('2020-12')) return new (await import('ajv/dist/2020.js')).Ajv2020(options);
  if (draft.includes('2019-09')) return new (await import('ajv/dist/2019.js')).Ajv2019(options);
  // Draft 4 called `$id` so, and ajv refuses the word.
  return new (await import('ajv')).Ajv(options).removeKeyword('id');
}

/** ajv keeps the errors of every alternative that it has tried. */
const MAX_ERRORS = 50_000;

/** Only by following a reference can a check take more steps than the schema and the text have parts. */
async function beforeEachReference(ajv: Pick<Ajv, 'getKeyword'>, call: (errors: number) => void) {
  const { _ } = await import('ajv');
  for (const keyword of ['$ref', '$dynamicRef', '$recursiveRef']) {
    const definition = ajv.getKeyword(keyword);
    if (typeof definition !== 'object' || !('code' in definition)) continue;
    const { code } = definition;
    definition.code = (place, ruleType) => {
      place.gen.code(_`${place.gen.scopeValue('func', { ref: call })}(errors)`);
      code(place, ruleType);
    };
  }
}

/** ajv compares every item with every other, which takes minutes for a long list of objects. */
function checkUniquenessByText(ajv: Pick<Ajv, 'removeKeyword' | 'addKeyword'>) {
  ajv.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    error: { message: 'must not have an item twice' },
    errors: false,
    validate: (isWanted: unknown, items: unknown[]) =>
      !isWanted || new Set(items.map((item) => writeExact(item, true))).size === items.length,
  });
}

function misfitOf({ instancePath, params, message = 'is not valid' }: ErrorObject, root: string): Misfit {
  const steps = instancePath.split('/').slice(1);
  const path =
    root +
    steps
      .map((step) =>
        /^\d+$/.test(step) ? `[${step}]` : `.${step.replaceAll('~1', '/').replaceAll('~0', '~')}`,
      )
      .join('');
  const { missingProperty, additionalProperty, allowedValues } = params as Record<string, unknown>;
  if (typeof missingProperty === 'string') return new Misfit(`${path}.${missingProperty}`, 'is missing');
  if (typeof additionalProperty === 'string')
    return new Misfit(`${path}.${additionalProperty}`, 'is not allowed by the schema');
  return new Misfit(path, allowedValues ? `must be one of ${JSON.stringify(allowedValues)}` : message);
}

/** The check takes JSON text, and throws a `Misfit`. `code` may name another engine for the schema's patterns. */
export async function jsonSchemaCheck(
  { text, references }: SchemaBundle,
  code: CodeOptions = {},
): Promise<(json: string, path: string) => void> {
  const schema = JSON.parse(text) as object;
  const { $schema, $id } = isObject(schema) ? schema : ({} as Record<string, unknown>);
  const ajv = await ajvFor(scalarText($schema), code);
  let effort = new Effort('');
  await beforeEachReference(ajv, (errors) => (errors > MAX_ERRORS ? giveUp() : effort.step()));
  checkUniquenessByText(ajv);
  const added = new Set<string>();
  for (const { name, text } of references) {
    const target: unknown = JSON.parse(text);
    // A registry knows it by the `$ref` as written, and ajv by where that leads from the schema's own id.
    for (const key of [name, URL.parse(name, scalarText($id))?.href ?? name]) {
      if (!added.has(key))
        ajv.addSchema(isObject(target) ? { ...target, $id: key } : (target as boolean), key);
      added.add(key);
    }
  }
  const validate = ajv.compile(isObject(schema) ? { ...schema, $async: false } : schema);
  return (json, path) => {
    effort = new Effort(json);
    if (validate(JSON.parse(json))) return;
    const [deepest] = (validate.errors ?? []).toSorted(
      (a, b) => b.instancePath.length - a.instancePath.length,
    );
    throw deepest ? misfitOf(deepest, path) : new Misfit(path, 'is not valid');
  };
}
