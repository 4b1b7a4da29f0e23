import { z } from 'zod';
import { scalarText } from '../../../shared/json-object.ts';
import { toProblem } from '../../../shared/problem.ts';
import { parseJson } from '../formats/parse-json.ts';
import { schemaAsText } from '../formats/protobuf/descriptor.ts';
import type { RegistryClient } from './client.ts';
import { gatherReferences, type Reference } from './references.ts';
import { SCHEMA_TYPES } from './subjects.ts';
import type { SchemaBundle } from './types.ts';

const References = z.array(
  z.object({ name: z.string(), groupId: z.string().nullish(), artifactId: z.string(), version: z.string() }),
);

/** Content has no type of its own in Apicurio, so it is told from the text. */
function typeOf(text: string): SchemaBundle['type'] {
  const schema = parseJson(text);
  if (schema === undefined) return 'protobuf';
  if (typeof schema === 'string' || Array.isArray(schema)) return 'avro';
  const { type, $schema, logicalType, items } = Object(schema) as Record<string, unknown>;
  const isAvroType = /^(record|enum|fixed|map|int|long|float|double|bytes)$/.test(scalarText(type));
  const holdsAvro = type === 'array' && items !== undefined && typeOf(JSON.stringify(items)) === 'avro';
  return !$schema && (isAvroType || holdsAvro || logicalType) ? 'avro' : 'json-schema';
}

/** A schema by one of Apicurio's own ids, from its native API: version 3, or else 2. */
export function nativeSchema(
  client: RegistryClient,
  kind: 'globalId' | 'contentId',
  id: string,
  signal: AbortSignal,
): Promise<SchemaBundle> {
  async function from(api: 'v3' | 'v2'): Promise<SchemaBundle> {
    const question = (path: string, what: string) => ({ path: `/${api}${path}`, what, native: true });
    const referencesAt = async (path: string, what: string): Promise<Reference[]> =>
      (await client.json(question(`${path}/references`, what), References, signal)).map((each) => {
        const steps = [
          'groups',
          each.groupId ?? 'default',
          'artifacts',
          each.artifactId,
          'versions',
          each.version,
        ];
        const at = `/${steps.map(encodeURIComponent).join('/')}`;
        const name = `version ${each.version} of ${each.artifactId}`;
        return {
          name: each.name,
          load: async () => ({
            text: schemaAsText(
              (await client.ask(question(api === 'v3' ? `${at}/content` : at, name), signal)).text,
            ),
            references: await referencesAt(at, name),
          }),
        };
      });
    const [path, what] = [`/ids/${kind}s/${encodeURIComponent(id)}`, `schema with the ${kind} ${id}`];
    const { text, headers } = await client.ask(question(`${path}?returnArtifactType=true`, what), signal);
    const type = SCHEMA_TYPES.get(String(headers['x-registry-artifacttype'])) ?? typeOf(text);
    return {
      type,
      text: schemaAsText(text),
      references: await gatherReferences(await referencesAt(path, what)),
    };
  }
  return from('v3').catch((error: unknown) => {
    if (toProblem(error).code !== 'schema-not-found') throw error;
    return from('v2').catch(() => Promise.reject(error as Error));
  });
}
