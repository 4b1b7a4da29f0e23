// Apart from the contract, so that the scan's thread need not load zod.

export const PII_KINDS = [
  'email',
  'phone',
  'card',
  'iban',
  'national-id',
  'ip',
  'name',
  'address',
  'birth-date',
  'health-code',
  'credential',
] as const;
export type PiiKind = (typeof PII_KINDS)[number];

export const KIND_LABELS: Record<PiiKind, string> = {
  email: 'Mail address',
  phone: 'Phone number',
  card: 'Payment card',
  iban: 'IBAN',
  'national-id': 'National id',
  ip: 'IP address',
  name: 'Name',
  address: 'Postal address',
  'birth-date': 'Birth date',
  'health-code': 'Health code',
  credential: 'Credential',
};

/** Each of these masks the field that has it. */
export const REVIEW_TAGS = ['PII', 'PHI', 'PCI', 'sensitive'] as const;

const SPECIAL_TAGS: Partial<Record<PiiKind, string>> = {
  card: 'PCI',
  'health-code': 'PHI',
  credential: 'sensitive',
};

/** What accepting gives the field, unless the reviewer chooses another. */
export const tagForKind = (kind: PiiKind): string => SPECIAL_TAGS[kind] ?? 'PII';

export const FINDING_PREFIX = 'finding:';
export const REVIEW_PREFIX = 'review:';
/** On a topic: how far its last scan got. */
export const SCAN_FIELD = 'scan:pii';

/** Whether a scan says anything about a topic's data. */
export const isCovered = ({ state }: { state: string }): boolean =>
  state === 'scanned' || state === 'partial';

export const DEFAULT_SAMPLE_RECORDS = 1000;
