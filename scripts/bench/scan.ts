import { say } from '../setup/boot/error.js';
import {
  headwaterApp,
  headwaterCli,
  javaConsumer,
  KCAT_FETCH_BYTES,
  kcatInto,
  socketCopy,
  type Bench,
  type Condition,
  type Measured,
} from './contenders.ts';
import { HIGHEST_USUAL_TOTAL, RARE_CUSTOMER, RARE_RECORDS } from './orders.ts';
import { median } from './rows.ts';

export const CODECS = ['none', 'lz4', 'zstd'] as const;
export const TENFOLD = 'lz4-tenfold';

interface Case {
  label: string;
  topic: string;
  condition: Condition;
  /** What kcat is piped into. */
  filter: string[];
  /** How many times as fast as that Headwater should be. */
  target: number;
}

const contains = { contains: RARE_CUSTOMER };
const grep = ['grep', '-F', RARE_CUSTOMER];
const CASES: Case[] = [
  { label: 'text, uncompressed', topic: 'none', condition: contains, filter: grep, target: 2 },
  { label: 'text, lz4', topic: 'lz4', condition: contains, filter: grep, target: 1.3 },
  { label: 'text, zstd', topic: 'zstd', condition: contains, filter: grep, target: 1.3 },
  {
    label: '`--where` on a text field',
    topic: 'none',
    condition: { where: `value.customer.id = '${RARE_CUSTOMER}'` },
    filter: ['jq', '-c', `select(.customer.id == "${RARE_CUSTOMER}")`],
    target: 5,
  },
  {
    label: '`--where` on a number',
    topic: 'none',
    condition: { where: `value.total > ${HIGHEST_USUAL_TOTAL}` },
    filter: ['jq', '-c', `select(.total > ${HIGHEST_USUAL_TOTAL})`],
    target: 5,
  },
];
const MEMORY_TARGET_MB = 400;

const secondsOf = (runs: Measured[]) => median(runs.map(({ seconds }) => seconds));
const peakMb = (runs: Measured[]) =>
  Math.round(Math.max(...runs.map(({ peakBytes = NaN }) => peakBytes)) / 1e6);
const flags = (condition: Condition) =>
  Object.entries(condition).flatMap(([name, text]) => [`--${name}`, text]);
const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');

function spread(runs: Measured[]): string {
  const all = runs.map(({ seconds }) => seconds);
  return `${secondsOf(runs).toFixed(2)} (${Math.min(...all).toFixed(2)}–${Math.max(...all).toFixed(2)})`;
}

/** The contenders take turns, so that a change in the machine's speed reaches them alike. */
async function inTurns<Name extends string>(
  contenders: Record<Name, () => Promise<Measured>>,
  rounds: number,
  expected = RARE_RECORDS,
) {
  const names = Object.keys(contenders) as Name[];
  const runs = Object.fromEntries(names.map((name) => [name, [] as Measured[]])) as Record<Name, Measured[]>;
  for (let round = 0; round < rounds; round++) {
    for (const name of names) {
      const measured = await contenders[name]();
      if ((measured.found ?? expected) !== expected)
        throw new Error(`${name} found ${measured.found} records of ${expected}.`);
      runs[name].push(measured);
    }
  }
  return runs;
}

async function tuneKcat(bench: Bench, topic: string): Promise<number> {
  const tried = [];
  for (const bytes of KCAT_FETCH_BYTES) tried.push({ bytes, ...(await kcatInto(bench, topic, bytes, grep)) });
  return tried.reduce((best, each) => (each.seconds < best.seconds ? each : best)).bytes;
}

/** The figures as Markdown tables. Seconds are the median, with the range. */
export async function measureScans(bench: Bench, rounds: number): Promise<string> {
  const headwater = (topic: string, condition: Condition) => ({
    cli: () => headwaterCli(bench, ['messages', topic, ...flags(condition)]),
    app: () => headwaterApp(bench, topic, condition),
  });
  const fetchBytes = new Map<string, number>();
  const speed: string[][] = [];
  const memory: string[][] = [];
  for (const { label, topic, condition, filter, target } of CASES) {
    say(`Measuring ${label}…`);
    const bytes = fetchBytes.get(topic) ?? (await tuneKcat(bench, topic));
    fetchBytes.set(topic, bytes);
    const { kcat, cli, app } = await inTurns(
      { kcat: () => kcatInto(bench, topic, bytes, filter), ...headwater(topic, condition) },
      rounds,
    );
    const against = (runs: Measured[]) => {
      const ratio = secondsOf(kcat) / secondsOf(runs);
      return [spread(runs), `${ratio.toFixed(2)}×${ratio < target ? ', missed' : ''}`];
    };
    speed.push([label, spread(kcat), `${target}×`, ...against(cli), ...against(app)]);
    memory.push([label, String(peakMb(cli)), String(peakMb(app))]);
  }

  say('Measuring ten times the records…');
  const { cli, app } = await inTurns(headwater(TENFOLD, contains), 1, 10 * RARE_RECORDS);
  memory.push(['text, lz4, ten times the records', String(peakMb(cli)), String(peakMb(app))]);

  say('Measuring the limits…');
  const limits: string[][] = [];
  for (const topic of CODECS) {
    const { java, copy } = await inTurns(
      { java: () => javaConsumer(bench, topic), copy: () => socketCopy(bench, topic) },
      Math.min(rounds, 3),
    );
    limits.push([topic, spread(java), spread(copy)]);
  }
  return [
    table(['Search', 'kcat into grep or jq, s', 'Target', 'CLI, s', 'Ratio', 'App, s', 'Ratio'], speed),
    table([`Peak memory, MB (target: ${MEMORY_TARGET_MB})`, 'CLI', 'App'], memory),
    table(['Codec', "Kafka's Java consumer, s", 'Bare socket copy, s'], limits),
  ].join('\n');
}
