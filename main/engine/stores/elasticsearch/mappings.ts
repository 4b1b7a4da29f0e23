import { z } from 'zod';
import type { FieldFacts } from '../../../../shared/contract/stores.ts';
import { childPath } from '../../../../shared/metadata/field-paths.ts';

const Description = z.object({ description: z.string().optional() }).optional().catch(undefined);

const Property = z.object({
  type: z.string().optional(),
  meta: Description,
  get properties() {
    return z.record(z.string(), Property).optional();
  },
  /** The same value, indexed in other ways. */
  get fields() {
    return z.record(z.string(), Property).optional();
  },
});
type Properties = Record<string, z.infer<typeof Property>> | undefined;

export const Mapping = z.object({
  _meta: Description,
  properties: z.record(z.string(), Property).optional(),
  runtime: z.record(z.string(), Property).optional(),
});
export type Mapping = z.infer<typeof Mapping>;

/** The fields of one index, or of all behind an alias or a data stream, where one may have several types. */
export function fieldsOf(mappings: Mapping[]): FieldFacts[] {
  const fields = new Map<string, FieldFacts>();
  function add(properties: Properties, parent?: FieldFacts): void {
    for (const [key, { type = 'object', meta, ...inner }] of Object.entries(properties ?? {})) {
      // To a search server, a dot in a name is a step into an object.
      const path = key.split('.').reduce(childPath, parent?.path ?? '');
      const field = fields.get(path) ?? {
        path,
        name: parent ? `${parent.name}.${key}` : key,
        type,
        nullable: null,
        primaryKey: false,
        comment: meta?.description ?? null,
      };
      if (!field.type.split(' | ').includes(type)) field.type += ` | ${type}`;
      fields.set(path, field);
      add({ ...inner.properties, ...inner.fields }, field);
    }
  }
  for (const { properties, runtime } of mappings) add({ ...properties, ...runtime });
  // A child follows its parent, also if another index brought it.
  const order = ({ path }: FieldFacts) => path.replaceAll('.', ' ');
  return [...fields.values()].sort((a, b) => (order(a) < order(b) ? -1 : 1));
}
