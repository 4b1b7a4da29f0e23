// What the headers of a sheet, or the keys of an object, mean.
import type { BadRow } from '../../../shared/contract/transfer.ts';

const SPELLINGS = {
  kind: 'kind entitytype entitykind resourcetype assettype objecttype type',
  path: 'field fieldname fieldpath path column columnname attribute',
  cluster: 'cluster clustername connection',
  owner: 'owner owners ownedby ownerteam owningteam teamowner dataowner topicowner team teamname',
  service: 'service servicename',
  description: 'description desc descr definition topicdescription fielddescription doc documentation',
  sla: 'sla',
  sensitivity: 'sensitivity sensitivitylevel',
  tags: 'tags tag taglist labels label',
  terms: 'terms term glossaryterms glossaryterm businessterms businessterm',
  synonyms: 'synonyms synonym aliases alias alsoknownas aka',
  parent: 'parent parentterm broaderterm',
  steward: 'steward datasteward',
  color: 'color colour',
  sensitive: 'sensitive issensitive',
  spreads: 'spreads spread propagates',
  appliesTo: 'appliesto target',
  pattern: 'pattern namepattern match matches',
  within: 'within',
  priority: 'priority',
  fields: 'fields customfields properties',
};
export type Meaning = keyof typeof SPELLINGS | 'entity';

/** The headers that may name the entity, the likeliest first, each with the kind that it implies. */
const NAMING: [spellings: string, kind: string | null][] = [
  ['entity entityname entityid', null],
  ['topic topics topicname kafkatopic kafkatopicname', 'topic'],
  ['table tablename', 'table'],
  ['consumergroup consumergroupname groupid', 'group'],
  ['rule rulename', 'rule'],
  ['name dataset datasetname asset assetname resource resourcename', null],
  ['term termname glossaryterm businessterm', 'term'],
  ['id subject', null],
  ['group groupname', 'group'],
  ['index indexname', 'index'],
  ['app application', 'app'],
  ['tag tagname', 'tag'],
];

export interface Header {
  /** The name that it has as a field of one's own. */
  label: string;
  meaning: Meaning | null;
}

export interface Cell extends Header {
  value: unknown;
}

export interface Row {
  line: number;
  /** What its header or its section says that it is. */
  kind: string | null;
  /** None is blank. */
  cells: Cell[];
}

export interface Rows {
  rows: Row[];
  badRows: BadRow[];
}

/** In a cell, clears the field or empties the list. */
export const NONE = '(none)';
export const isNone = (value: unknown): boolean => typeof value === 'string' && value.toLowerCase() === NONE;

const MAX_LABEL_LENGTH = 1000;

/** Letters and digits only, so that `Topic Name`, `topic_name` and `Tags (comma separated)` are known. */
export const stemOf = (label: string): string =>
  label
    .slice(0, MAX_LABEL_LENGTH)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\S)\s*\([^()]*\)\W*$/, '')
    .replace(/[^\p{L}\p{N}]/gu, '');

/** `Cost Center` and `COST_CENTER` are both `cost_center`. A name such as `costCenter` was spelled on purpose. */
function asFieldName(label: string): string {
  const name = label.trim();
  return /\p{Ll}\p{Lu}|:/u.test(name) ? name : name.toLowerCase().replace(/\s+/g, '_');
}

const MEANINGS = Object.entries(SPELLINGS).map(
  ([meaning, words]) => [meaning as Meaning, words.split(' ')] as const,
);
const NAMERS = NAMING.flatMap(([words, kind]) => words.split(' ').map((word) => ({ word, kind })));

/** Of two spellings of one meaning the earlier has it, and the other is a field of one's own. */
export function readHeaders(labels: string[]): { headers: Header[]; kind: string | null } {
  // The prefix is kept for the fields of other features, such as `tag:PII`.
  const stems = labels.map((label) => (/\S:\S/.test(label) ? '' : stemOf(label)));
  const namer = NAMERS.find(({ word }) => stems.includes(word));
  const chosen = new Map<string | undefined, Meaning>([[namer?.word, 'entity']]);
  for (const [meaning, words] of MEANINGS) {
    const present = words.filter((word) => stems.includes(word) && !chosen.has(word));
    for (const word of meaning === 'tags' ? present : present.slice(0, 1)) chosen.set(word, meaning);
  }
  return {
    headers: labels.map((label, at) => ({
      label: asFieldName(label),
      meaning: chosen.get(stems[at]) ?? null,
    })),
    kind: namer?.kind ?? null,
  };
}

export const namesEntity = (headers: Header[]): boolean =>
  headers.some(({ meaning }) => meaning === 'entity');

/** Also joins accents to their letters, and drops the invisible characters that come along with pasted text. */
export const tidy = (text: string): string =>
  text
    .normalize()
    .replace(/\r\n?/g, '\n')
    .trim()
    .replace(/^[\u200B\uFEFF]+|(?<!\u200B)\u200B+$/g, '')
    .trim();
