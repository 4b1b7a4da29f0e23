import { Document, isMap, isScalar, parseDocument } from 'yaml';
import { isObject } from '../json-object.ts';
import { specOf } from './actions.ts';
import type { Definition } from './definition.ts';

type Fields = Record<string, unknown>;

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const isBlank = (value: unknown) => value == null || value === '' || isSame(value, []) || isSame(value, {});

/** Leaves out each blank value that reading would fill in again. Of unfinished settings it leaves out none. */
function withoutBlanks(value: unknown, read: (value: unknown) => unknown): unknown {
  if (!isObject(value) || read(value) === undefined) return value;
  let kept: Fields = value;
  for (const key of Object.keys(value)) {
    const { [key]: child, ...rest } = kept;
    const lean = withoutBlanks(child, (other) => read({ ...kept, [key]: other }));
    kept = isBlank(lean) && isSame(read(rest), read(kept)) ? rest : { ...kept, [key]: lean };
  }
  return kept;
}

/** Touches only what differs, so that the comments on the rest stay. */
function patch(document: Document, path: string[], before: Fields, after: Fields): void {
  for (const key of Object.keys(before)) if (!(key in after)) document.deleteIn([...path, key]);
  for (const [key, value] of Object.entries(after)) {
    const [at, earlier] = [[...path, key], before[key]];
    if (isSame(earlier, value)) continue;
    const node = document.getIn(at, true);
    if (isMap(node) && isObject(earlier) && isObject(value)) patch(document, at, earlier, value);
    else document.setIn(at, isScalar(node) && typeof value !== 'object' ? value : document.createNode(value));
  }
}

/** The text of a definition, which need not be valid. `base` is a readable text that it was edited from. */
export function writePolicy(
  { name, description, when, do: action, with: given }: Definition,
  base?: string,
): string {
  const settings = withoutBlanks(given, (value) => specOf(action).settings.safeParse(value).data);
  const fields = {
    name,
    ...(description && { description }),
    when: when.names.length > 0 ? when : { tag: when.tag },
    do: action,
    ...(!isBlank(settings) && { with: settings }),
  };
  const document = base === undefined ? null : parseDocument(base, { logLevel: 'error' });
  // An anchor may be used elsewhere, so such a text is written afresh.
  if (!document || !isMap(document.contents) || /[:-] +&\S/.test(base ?? ''))
    return new Document(fields, { aliasDuplicateObjects: false }).toString({ lineWidth: 0 });
  patch(document, [], document.toJS() as Fields, fields);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
