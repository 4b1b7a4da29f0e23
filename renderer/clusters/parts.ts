import type { Part } from '../../shared/contract/discovery.ts';

export const PART_LABELS: Record<Part, string> = {
  topics: 'Topics',
  groups: 'Consumer groups',
  offsets: 'Offsets',
  configs: 'Configs',
  sizes: 'Sizes',
  acls: 'ACLs',
  quotas: 'Quotas',
  schemas: 'Schemas',
};
