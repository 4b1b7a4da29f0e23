// The names of a generated company. Each is a function of its number, so a small cluster is the start of a large one.
import { hash } from 'node:crypto';

const words = (text: string) => text.trim().split(/\s+/);

const DOMAINS = words(`
  payments checkout catalog shipping warehouse identity marketing support billing fraud pricing search loyalty finance
  mobile partners returns tax platform analytics`);
const THINGS = words(`
  orders invoices customers refunds carts parcels products sessions accounts coupons reviews tickets ledgers payouts
  devices stock quotes routes contracts mandates campaigns receipts suppliers vouchers disputes`);
const HAPPENINGS = words(
  'created updated cancelled enriched scored snapshot changelog requested settled dlq',
);
const REGIONS = words('eu us apac latam uk');
const ROLES = words('indexer notifier archiver reconciler exporter aggregator validator auditor');
const COMMON_FIELDS = words(`
  status amount currency email country quantity channel reason version locale phone total price sku postcode source`);
const FIELD_ENDINGS = words('id ref count code name type state date');

/** A number below `below` that is the same at every run. */
export const seeded = (seed: string, below: number): number =>
  hash('sha1', seed, 'buffer').readUInt32BE() % below;

const pick = (from: string[], seed: string) => from[seeded(seed, from.length)] ?? '';

/** Counts through every combination of the lists, and then again with the next round's number. */
function combination(index: number, lists: string[][]): { parts: string[]; round: number } {
  let rest = index;
  const parts = lists.map((list) => {
    // The shift makes even the first few names use every word.
    const word = list[(rest + (index % DOMAINS.length) * Number(list !== DOMAINS)) % list.length] ?? '';
    rest = Math.floor(rest / list.length);
    return word;
  });
  return { parts, round: rest + 1 };
}

export function topicName(index: number): string {
  const { parts, round } = combination(index, [DOMAINS, THINGS, HAPPENINGS, REGIONS]);
  return `${parts.join('.')}.v${round}`;
}

export function groupName(index: number): string {
  const { parts, round } = combination(index, [DOMAINS, THINGS, ROLES]);
  return [...parts, round].join('-');
}

export const teamOf = (name: string): string => `team-${name.split(/[.-]/)[0]}`;

/** Every topic has an id and a time, some fields that many share, and some that few do. */
export function fieldNames(topic: string, count: number): string[] {
  const names = new Set(['id', 'created_at'].slice(0, count));
  for (let draw = 0; names.size < count; draw++) {
    const seed = `${topic} ${draw}`;
    const rare = `${pick(THINGS, seed).replace(/s$/, '')}_${pick(FIELD_ENDINGS, `${seed} ending`)}`;
    names.add(draw % 2 === 0 ? pick(COMMON_FIELDS, seed) : rare);
  }
  return [...names];
}
