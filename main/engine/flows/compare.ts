// Infers links from values that turn up on both sides of an application.
import { hash, randomBytes } from 'node:crypto';

/** A record's fields by path. Each value is a salted hash, and starts with `!` if chance could hardly repeat it. */
export type Marks = Map<string, Set<string>>;

export interface Link {
  from: string;
  to: string;
  /** How many output records had a partner. */
  matches: number;
  /** The field that told, in the output. */
  by: string;
  fields: [from: string, to: string][];
}

const MIN_MATCHES = 5;
/** A value that many records have, like a customer's id, ties no two of them together. */
const MAX_REPEATS = 3;
const FIELD_AGREEMENT = 0.9;
const MAX_FIELDS = 300;

const TIME = /^\d{4}-\d\d-\d\d|^\d{10}(\d{3}){0,3}(\.\d+)?$/;
const TRACE_ID = /^(?:00-)?([0-9a-f]{32}|[0-9a-f]{16})[-:][0-9a-f]{16}\b/;
export const isTraceHeader = (path: string): boolean =>
  /^headers\.(traceparent|b3|uber-trace-id)$/i.test(path);

/** Counters and clocks run through the same values in unrelated topics. */
const isTelling = (text: string) =>
  text.length >= 6 && !TIME.test(text) && !(/^-?[\d.]+$/.test(text) && text.length < 14);

export function marker(): (values: Iterable<[path: string, value: unknown]>) => Marks {
  const salt = randomBytes(16).toString('hex');
  return (values) => {
    const marks: Marks = new Map();
    for (const [path, value] of values) {
      if (
        (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'bigint') ||
        /^(|true|false|null)$/i.test(String(value))
      )
        continue;
      // Each hop of a trace has its own span id.
      const text = (isTraceHeader(path) && TRACE_ID.exec(String(value))?.[1]) || String(value);
      if (!marks.has(path) && marks.size < MAX_FIELDS) marks.set(path, new Set());
      marks.get(path)?.add((isTelling(text) ? '!' : '') + hash('sha1', salt + text, 'base64'));
    }
    return marks;
  };
}

function agreeing(pairs: [Marks, Marks][]): Link['fields'] {
  const tallies = new Map<string, { ends: [string, string]; count: number; values: Set<string> }>();
  const present = new Map<string, number>();
  for (const [input, output] of pairs) {
    const pathsOf = Map.groupBy(
      [...input].flatMap(([path, values]) => [...values].map((value) => ({ path, value }))),
      ({ value }) => value,
    );
    for (const [to, values] of output) {
      present.set(to, (present.get(to) ?? 0) + 1);
      const sources = new Map(
        [...values].flatMap((value) => pathsOf.get(value)?.map(({ path }) => [path, value] as const) ?? []),
      );
      for (const [from, value] of sources) {
        const tally = tallies.get(`${from} ${to}`) ?? { ends: [from, to], count: 0, values: new Set() };
        tallies.set(`${from} ${to}`, { ...tally, count: tally.count + 1, values: tally.values.add(value) });
      }
    }
  }
  return [...tallies.values()]
    .filter(
      ({ ends: [, to], count, values }) =>
        values.size >= MIN_MATCHES && count >= (present.get(to) ?? 0) * FIELD_AGREEMENT,
    )
    .map(({ ends }) => ends);
}

/** Finding no link proves nothing: the samples may not overlap, or the values may be transformed. */
export function compareSamples(inputs: Map<string, Marks[]>, outputs: Map<string, Marks[]>): Link[] {
  const holders = new Map<string, { topic: string; record: Marks }[]>();
  for (const [topic, records] of inputs) {
    for (const record of records) {
      for (const value of new Set([...record.values()].flatMap((values) => [...values]))) {
        if (!value.startsWith('!')) continue;
        if (!holders.has(value)) holders.set(value, []);
        holders.get(value)?.push({ topic, record });
      }
    }
  }
  return [...outputs].flatMap(([to, records]) => {
    const matches = records.flatMap((output) =>
      [...output].flatMap(([by, values]) =>
        [...values].flatMap((value) => {
          const found = holders.get(value)?.filter(({ topic }) => topic !== to) ?? [];
          // A value in two inputs does not say which of them it came from.
          const [first] = found;
          const isClear =
            first && found.length <= MAX_REPEATS && found.every(({ topic }) => topic === first.topic);
          return isClear ? { from: first.topic, input: first.record, output, by, value } : [];
        }),
      ),
    );
    return [...Map.groupBy(matches, ({ from }) => from)].flatMap(([from, own]) => {
      const strength = (list: typeof own) =>
        Math.min(new Set(list.map(({ value }) => value)).size, new Set(list.map(({ input }) => input)).size);
      const [[by, best] = ['', []]] = [...Map.groupBy(own, (match) => match.by)].sort(
        ([, a], [, b]) => strength(b) - strength(a),
      );
      if (strength(best) < MIN_MATCHES) return [];
      const pairs = [...new Map(best.map(({ input, output }) => [output, input]))].map(
        ([output, input]): [Marks, Marks] => [input, output],
      );
      return {
        from,
        to,
        by,
        matches: pairs.length,
        fields: agreeing(pairs).filter((ends) => !ends.some(isTraceHeader)),
      };
    });
  });
}
