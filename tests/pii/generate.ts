import { allLocales, base, en, Faker } from '@faker-js/faker';
import type { RawRecord } from '../../main/engine/kafka/records/records.ts';
import { childPath } from '../../shared/metadata/field-paths.ts';
import { rawRecord } from '../support/records.ts';
import type { Case } from './case.ts';
import { NEGATIVES } from './negatives.ts';
import { POSITIVES } from './positives.ts';

/** No seed, locale or meaningless name is in both, and each case has its own names for each. */
export const SPLITS = {
  tuning: {
    seed: 1,
    at: 0,
    locales: ['en_US', 'en_GB', 'de', 'fr', 'es', 'pt_BR', 'nl', 'ru'],
    meaningless: ['f', 'col', 'attr', 'x'],
  },
  'held-out': {
    seed: 20_260_601,
    at: 1,
    locales: ['en_AU', 'en_IN', 'de_AT', 'fr_CA', 'es_MX', 'it', 'pl', 'sv', 'tr', 'ja'],
    meaningless: ['field', 'custom', 'p', 'ext'],
  },
} as const;
export type Split = keyof typeof SPLITS;

export interface Planted {
  field: string;
  name: string;
  locale: string;
  isMeaningless: boolean;
  case: Case;
}

export interface GeneratedTopic {
  records: RawRecord[];
  planted: Planted[];
}

const FIELDS_A_TOPIC = 8;
const CASES = [...POSITIVES, ...NEGATIVES];

const SPELLINGS = [
  (name: string) => name,
  (name: string) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
  (name: string) => name.toUpperCase(),
  (name: string) => name.replaceAll('_', '-'),
];

/** How a value is wrapped, and the path that leads to it from there. */
const NESTINGS: [
  wrap: (name: string, value: unknown, row: number) => unknown,
  path: (name: string) => string,
][] = [
  [(name, value) => ({ [name]: value }), (name) => childPath('', name)],
  [(name, value) => ({ after: { [name]: value } }), (name) => childPath('after', name)],
  [(name, value) => ({ rows: [{ [name]: value }] }), (name) => childPath('rows[]', name)],
  [(name, value) => ({ [name]: [value] }), (name) => `${childPath('', name)}[]`],
  [(name, value, row) => ({ map: { [`k-${row}`]: { [name]: value } } }), (name) => childPath('map[]', name)],
  [(name, value) => ({ json: JSON.stringify({ [name]: value }) }), () => 'json'],
];

/** Each case once a round, dealt out to topics in a random order. */
export function* generate(split: Split, rounds: number, sizes: number[]): Generator<GeneratedTopic> {
  const { seed, at, locales, meaningless } = SPLITS[split];
  const dice = new Faker({ locale: [en, base], seed });
  const pick = <T>(list: readonly T[]) => dice.helpers.arrayElement(list);
  const deck = Array.from({ length: rounds }, () => dice.helpers.shuffle(CASES)).flat();
  while (deck.length > 0) {
    const locale = pick(locales);
    const parent = allLocales[locale.split('_')[0] as 'en'] ?? en;
    const faker = new Faker({ locale: [allLocales[locale], parent, en, base], seed: dice.number.int() });
    const fields = deck.splice(0, FIELDS_A_TOPIC).map((each, index) => {
      const chosen = pick(each.names.split('|')[at]?.trim().split(' ') ?? []);
      const name = pick(SPELLINGS)(chosen === '?' ? pick(meaningless) + dice.number.int(20) : chosen);
      const [wrap, path] = pick(NESTINGS);
      const group = `g${index}`;
      const planted = {
        field: `value.${group}.${path(name)}`,
        name,
        locale,
        isMeaningless: chosen === '?',
        case: each,
      };
      return { planted, group, wrap, next: each.open(faker), nullRate: pick([0, 0, 0.3]) };
    });
    const records = Array.from({ length: pick(sizes) }, (_, row) => {
      const members = fields.map(({ planted, group, wrap, next, nullRate }) => {
        const isNull = row > 0 && dice.number.float() < nullRate;
        return [group, wrap(planted.name, isNull ? null : next(row), row)];
      });
      return rawRecord({ value: JSON.stringify(Object.fromEntries(members)) });
    });
    yield { records, planted: fields.map(({ planted }) => planted) };
  }
}
