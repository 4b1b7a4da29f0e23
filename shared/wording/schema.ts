import {
  LINK_EVIDENCE,
  type Drift,
  type FieldChange,
  type SchemaType,
  type SubjectLink,
} from '../contract/schemas.ts';

export const SCHEMA_TYPE_LABELS: Record<SchemaType, string> = {
  avro: 'Avro',
  protobuf: 'Protobuf',
  'json-schema': 'JSON Schema',
};

export const CHANGE_LABELS: Record<FieldChange['change'], string> = {
  added: 'Added',
  removed: 'Removed',
  type: 'Type',
  nullability: 'Nullability',
  default: 'Default',
  tags: 'Tags',
};

/** "0%" and "100%" only when exact. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.01) return '<1%';
  return share > 0.99 && share < 1 ? '>99%' : `${Math.round(share * 100)}%`;
}

export const describeEvidence = ({ evidence }: SubjectLink): string =>
  evidence.map((each) => LINK_EVIDENCE[each]).join('; ');

/** What follows the field's path in a sentence. */
export function describeDrift({ change, before, after, against }: Drift): string {
  const when = against === 'within' ? 'within the sample' : 'since the earlier sample';
  if (change !== 'type') return `${change} ${when}`;
  return against === 'within'
    ? `is ${before} in some records and ${after} in others`
    : `changed from ${before} to ${after}`;
}
