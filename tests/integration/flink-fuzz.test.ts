// The jobs read records with Java of their own. Headwater's decoder, which is fuzzed by itself, is the judge.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { tokenOf } from '../../main/engine/copies/rewrite.ts';
import { PLAN_VERSION } from '../../main/engine/flink/draft.ts';
import { translateQuery } from '../../main/engine/flink/filter-query.ts';
import { functionsSource } from '../../main/engine/flink/functions.ts';
import { parseExact } from '../../main/engine/formats/exact-json.ts';
import type { SchemaBundle } from '../../main/engine/registry/types.ts';
import { FUNCTIONS_FILE } from '../../shared/wording/flink.ts';
import { avro, avroRecord, decoderWith, framed, ORDER_AVRO } from '../formats/decoding.ts';
import { written } from '../formats/samples.ts';
import { described, FUZZ_TIMEOUT_MS, HANG_CPU_MS, inputsFrom } from '../fuzz/harness.ts';
import { bytesOf } from '../fuzz/mutations.ts';
import { varint } from '../support/batches.ts';
import * as data from '../support/flink-data.ts';
import { startFunctions } from '../support/flink.ts';
import { listenHttp } from '../support/listen-http.ts';

const KEY = 'f1a7'.repeat(16);
const folder = mkdtempSync(join(tmpdir(), 'headwater-flink-'));
const schemas: Record<string, SchemaBundle> = { 1: ORDER_AVRO, 2: avro(data.SCHEMAS.first) };
let registry: Awaited<ReturnType<typeof listenHttp>>;
let functions: Awaited<ReturnType<typeof startFunctions>>;

beforeAll(async () => {
  registry = await listenHttp(({ url = '' }, response) => {
    const [, id, subject] = /ids\/(\d+)|subjects\/([^/]+)/.exec(url)!;
    const bundle = schemas[id!];
    const references = bundle?.references.map(({ name }) => ({ name, subject: name, version: 1 }));
    const schema = (bundle ?? ORDER_AVRO.references.find(({ name }) => name === subject))?.text;
    if (schema === undefined) response.writeHead(404).end('{"error_code":40403}');
    else response.end(JSON.stringify({ schema, references }));
  });
  const selected = data.EXPRESSIONS.map((each, at) => `${each} AS c${at}`);
  const { columns } = await translateQuery(`SELECT ${selected.join()} FROM orders`);
  const plan = { version: PLAN_VERSION, registry: registry.url, tags: ['pii'], maxBytes: 2 ** 20 };
  writeFileSync(join(folder, FUNCTIONS_FILE), functionsSource());
  functions = await startFunctions(
    join(folder, FUNCTIONS_FILE),
    {
      read: { ...plan, sides: ['value'] },
      project: { ...plan, columns },
      detect: { ...plan, fields: {} },
      pseudonymise: {
        ...plan,
        keyFingerprint: tokenOf(KEY, 'headwater key fingerprint'),
        fields: { 'value.mail': 'hash', 'value.items[].note': 'redact', 'value.inner.secret': 'drop' },
        otherwise: 'hash',
      },
    },
    { HEADWATER_PSEUDONYM_KEY: KEY },
  );
});

afterAll(async () => {
  await Promise.all([functions?.stop(), registry?.stop()]);
  rmSync(folder, { recursive: true, force: true });
});

function register(bundle: SchemaBundle): number {
  const id = Object.keys(schemas).length + 1;
  schemas[id] = bundle;
  return id;
}

/** Undefined unless Headwater reads the value as Avro or JSON, with no reservation. */
function structureOf(value: Buffer): unknown {
  const { format, text, error, note } = decoderWith(schemas).payload(value);
  return !error && !note && (format === 'avro' || format === 'json') ? parseExact(text) : undefined;
}

/** Headwater forgives more in a schema than the jobs do, so one that `mayBeInvalid` may leave its record out. */
async function faultOf(value: Buffer, mayBeInvalid: boolean): Promise<string | null> {
  const structure = structureOf(value);
  for (const name of ['read', 'project', 'detect', 'pseudonymise']) {
    const { outcome, cpuMs, text } = await functions.call(name, value);
    if (outcome === 'failed') return `${name} stops the job: ${text}`;
    if (cpuMs > HANG_CPU_MS) return `${name} hangs.`;
    if (structure === undefined || (outcome === 'left-out' && mayBeInvalid)) continue;
    if (outcome === 'left-out' && name !== 'project') return `${name} leaves out what Headwater reads.`;
    if (name === 'read' && !isDeepStrictEqual((parseExact(text) as any).value, structure))
      return `It is read as ${text.slice(0, 2000)}`;
  }
  return null;
}

const JSON_VALUES = [
  { v: '2026-03-01T10:30:00.5+01:00', w: '%a_', items: [{ sku: 'A', qty: 2, note: 'é "😀"' }] },
  { mail: 'ana@example.com', inner: '{"secret":[1.5e3,null]}', v: -12.5 },
  data.toDetect(5),
];
const TEXT = 'Call +44 20 7946 0958 from 2001:db8::7, password=hunter22, at https://ana:s3cret@example.com';

test.each([
  ['JSON and text', [...JSON_VALUES, TEXT], (input: Buffer) => input],
  [
    'Avro records',
    [framed(1, written('avro')), data.avroRecord(data.SCHEMAS.first, 2, 'ana@example.com')],
    (input: Buffer) => input,
  ],
  [
    'Avro schemas',
    [JSON.parse(ORDER_AVRO.text)],
    (input: Buffer) => framed(register({ ...ORDER_AVRO, text: input.toString() }), written('avro')),
  ],
])(
  'changed %s stop no job, and are read as Headwater reads them',
  async (kind, samples, toValue) => {
    expect(structureOf(toValue(bytesOf(samples[0])))).toBeDefined();
    const isSample = (input: Buffer) => samples.some((sample) => input.equals(bytesOf(sample)));
    const faults = new Map<string, string>();
    for (const input of [...samples.map(bytesOf), ...(await inputsFrom(samples))]) {
      const fault = await faultOf(toValue(input), kind === 'Avro schemas' && !isSample(input));
      if (fault && !faults.has(fault)) faults.set(fault, described(input));
    }
    expect(faults.size, [...faults].flat().join('\n')).toBe(0);
  },
  5 * FUZZ_TIMEOUT_MS,
);

test.each([
  ['nulls', 'null'],
  ['empty records', avroRecord({})],
  ['long names', avroRecord({ ['a'.repeat(10_000)]: 'null' }), 100_000],
  ['long symbols', { type: 'enum', name: 'E', symbols: ['a'.repeat(10_000)] }, 100_000],
  [
    'decimals',
    { type: 'fixed', name: 'F', size: 0, logicalType: 'decimal', precision: 2000, scale: 2000 },
    100_000,
  ],
])('a short record that stands for a huge list of %s is left out', async (_, items, count = 2_400_000) => {
  const id = register(avro({ type: 'array', items }));
  const bytesEach = items.type === 'enum' ? 1 : 0;
  const listOf = (count: number) => framed(id, varint(count), Buffer.alloc(bytesEach * count + 1));
  expect(await functions.call('read', listOf(50))).toMatchObject({ outcome: 'passed' });
  for (const name of ['read', 'detect', 'pseudonymise'])
    expect(await functions.call(name, listOf(count)), name).toMatchObject({ outcome: 'left-out' });
});
