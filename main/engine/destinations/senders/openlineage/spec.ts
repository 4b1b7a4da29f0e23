// The parts of OpenLineage 2-0-2 that the export writes.
import { OPENLINEAGE_PRODUCER } from '../../../../../shared/openlineage.ts';

const SPEC = 'https://openlineage.io/spec';

/** Each facet's version, and what it must still hold when it is deleted. */
const FACETS = {
  schema: { version: '1-2-0', empty: { fields: [] } },
  ownership: { version: '1-0-1', empty: { owners: [] } },
  tags: { version: '1-0-0', empty: { tags: [] } },
  documentation: { version: '1-1-0', empty: { description: '' } },
  columnLineage: { version: '1-2-0', empty: { fields: {} } },
  jobType: { version: '2-0-4', empty: { processingType: 'STREAMING', integration: 'HEADWATER' } },
};
export type FacetName = keyof typeof FACETS;

/** Null deletes a facet. One that is left out stays as the receiver has it, perhaps from another producer. */
export type Facets = Partial<Record<FacetName, object | null>>;

export interface Name {
  namespace: string;
  name: string;
}

export function facetsOn(holder: 'Dataset' | 'Job', facets: Facets): Record<string, object> {
  return Object.fromEntries(
    Object.entries(facets).map(([name, content]) => {
      const { version, empty } = FACETS[name as FacetName];
      const type = `${name.replace(/^./, (first) => first.toUpperCase())}${holder}Facet`;
      const base = {
        _producer: OPENLINEAGE_PRODUCER,
        _schemaURL: `${SPEC}/facets/${version}/${type}.json#/$defs/${type}`,
      };
      return [name, { ...base, ...(content ?? { ...empty, _deleted: true }) }];
    }),
  );
}

export const envelope = (holder: 'Dataset' | 'Job', eventTime: string) => ({
  eventTime,
  producer: OPENLINEAGE_PRODUCER,
  schemaURL: `${SPEC}/2-0-2/OpenLineage.json#/$defs/${holder}Event`,
});

/** Takes the name of a source of evidence. */
export const isOpenLineageSource = (source: string): boolean => /^openlineage($|\/)/.test(source);
