import type { DatasetFacts, FieldFacts, StoreSchema } from '../../../shared/contract/stores.ts';
import { edgeField } from '../../../shared/metadata/evidence-fields.ts';
import type { Sighting } from '../evidence/sightings.ts';
import type { Grants, Role } from './postgres/readers.ts';

export interface FoundDataset {
  id: string;
  facts: DatasetFacts;
  fields: FieldFacts[];
  grants: Grants | null;
}

/** What one reading of a store found. */
export interface Catalog {
  summary: string;
  gaps: string[];
  datasets: FoundDataset[];
  schemas: StoreSchema[];
  roles: Role[] | null;
  /** Which of its datasets and fields feed which. */
  lineage: Sighting[];
}

export const feeds = (from: string, to: string, detail?: Sighting['detail']): Sighting => ({
  subject: from,
  field: edgeField('feeds', to),
  grade: 'declared',
  ...(detail && { detail }),
});

/** Null if any part is unknown. */
export const sumOf = (parts: (number | null)[]): number | null =>
  parts.reduce((sum, each) => (sum === null || each === null ? null : sum + each), 0);
