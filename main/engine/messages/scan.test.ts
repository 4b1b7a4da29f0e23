import { encode as msgpack } from '@msgpack/msgpack';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sized, varint, writeBatch, type Written } from '../../../tests/support/batches.ts';
import { lensOf } from '../../../tests/support/records.ts';
import { FORMAT_CHOICES } from '../../../shared/contract/payload.ts';
import { problem } from '../../../shared/problem.ts';
import type { FindSchema } from '../formats/decoder.ts';
import type { Batch } from '../kafka/records/batches.ts';
import { CODECS } from '../kafka/records/codecs.ts';
import { Cursor } from '../kafka/records/cursor.ts';
import { decodeBatch } from '../kafka/records/records.ts';
import { openMasker } from '../masking/masker.ts';
import { openSelector, planWhere } from '../sql/selection.ts';
import { openFilter, type Filter } from './filter.ts';
import { scan } from './scan.ts';
import { RecordView, type Lens } from './view.ts';

const AVRO = JSON.stringify({
  type: 'record',
  name: 'Order',
  fields: [
    { name: 'id', type: 'string' },
    { name: 'total', type: 'long' },
    { name: 'state', type: { type: 'enum', name: 'State', symbols: ['paid', 'lost'] } },
  ],
});
const findSchema: FindSchema = (ref) =>
  'id' in ref && ref.id === 8
    ? { ok: true, value: { type: 'json-schema', text: '{}', references: [] } }
    : 'guid' in ref || ('id' in ref && ref.id === 7)
      ? { ok: true, value: { type: 'avro', text: AVRO, references: [] } }
      : { ok: false, problem: problem('no-schema', 'No such schema.', 'None.') };

// Few and short, so that searches often hit.
const PARTS = [
  'ord',
  '-',
  '42',
  'c0fe',
  'é',
  '😀',
  'a/b',
  ' ',
  '"',
  '\\',
  'u00e9',
  '\n',
  '&',
  ',',
  ';',
  'lost',
  "'",
  '•',
];
const word = fc
  .array(fc.constantFrom(...PARTS), { minLength: 1, maxLength: 4 })
  .map((parts) => parts.join(''));
const dice = fc.noBias(fc.array(fc.nat(30), { minLength: 24, maxLength: 24 }));

/** The same JSON, with escapes and spaces wherever the dice fall. */
function spellJson(id: string, total: number, rolls: number[]): string {
  let next = 0;
  const roll = () => rolls[next++ % rolls.length]!;
  const space = () => ['', ' ', '\n\t'][roll() % 3];
  const escaped = (char: string) =>
    char
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join('');
  const upper = (escapes: string) => escapes.replace(/[a-f]/g, (digit) => digit.toUpperCase());
  const spell = (char: string) =>
    char === '/' && roll() % 2
      ? '\\/'
      : ([escaped(char), upper(escaped(char))][roll()] ?? JSON.stringify(char).slice(1, -1));
  const string = (text: string) => `${space()}"${[...text].map(spell).join('')}"${space()}`;
  return `{${string('id')}:${string(id)},${string('total')}:${space()}${roll() ? total : `${total}e0`}}`;
}

const spellXml = (text: string, rolls: number[]) =>
  [...text]
    .map((char, at) =>
      rolls[at % 24]! < 3 || char === '&'
        ? `&#${char.codePointAt(0)};`
        : rolls[at % 24] === 3
          ? `<![CDATA[${char}]]>`
          : char,
    )
    .join('');
const avro = (id: string, total: number) =>
  Buffer.concat([sized(Buffer.from(id)), varint(total), varint(total % 2)]);
const framed = (schemaId: number, body: Buffer | string) =>
  Buffer.concat([Buffer.of(0, 0, 0, 0, schemaId), Buffer.from(body)]);

const WRITERS: Record<string, (id: string, total: number, rolls: number[]) => Buffer | string | null> = {
  json: spellJson,
  text: (id, total) => `order ${id} of ${total}`,
  bare: (id) => id,
  csv: (id, total) => `"${id.replaceAll('"', '""')}",${total},paid,2026-01-01`,
  xml: (id, total, rolls) => `<order><id>${spellXml(id, rolls)}</id><total>${total}</total></order>`,
  avro: (id, total) => framed(7, avro(id, total)),
  avroCutShort: (id, total) => framed(7, avro(id, total).subarray(0, -2)),
  avroByHeader: avro,
  unknownSchema: (id, total) => framed(9, avro(id, total)),
  jsonSchema: (...args) => framed(8, spellJson(...args)),
  msgpack: (id, total) => Buffer.from(msgpack({ id, total })),
  latin1: (id) => Buffer.from(`${id}é`, 'latin1'),
  binary: (id) => Buffer.concat([Buffer.from('fec0fe42', 'hex'), Buffer.from(id)]),
  int64: (_, total) => Buffer.of(0, 0, 0, 0, 0, 0, 0, total),
  uuid: () => Buffer.from('c0fe42aa11224333a444555566667777', 'hex'),
  absent: () => null,
};

const payload = fc
  .tuple(
    fc.oneof(fc.constant('json'), fc.constantFrom(...Object.keys(WRITERS))),
    word,
    fc.constantFrom(4, 42, 43),
    dice,
  )
  .map(([format, ...args]) => {
    const written = WRITERS[format]!(...args);
    return { format, bytes: written === null ? null : Buffer.from(written) };
  });

const plainKey = fc.constant({ format: 'bare', bytes: Buffer.from('k') });
const record = fc
  .tuple(fc.oneof(plainKey, plainKey, payload), payload, fc.option(payload, { freq: 2 }))
  .map(([key, value, header]): Written => {
    const headers: Written['headers'] = header ? [[Buffer.from('trace'), header.bytes]] : [];
    for (const [side, { format }] of Object.entries({ key, value }))
      if (format === 'avroByHeader') headers.push([Buffer.from(`__${side}_schema_id`), Buffer.alloc(17, 1)]);
    return { key: key.bytes, value: value.bytes, headers };
  });

const batches = fc
  .array(
    fc.tuple(
      fc.array(record, { minLength: 1, maxLength: 8 }),
      fc.constantFrom(...CODECS),
      fc.constantFrom(1, 3),
    ),
    { minLength: 1, maxLength: 3 },
  )
  .map((all) =>
    all.map(([records, codec, offsetStep], index) =>
      writeBatch(records, { codec, offsetStep, firstOffset: index * 30 }),
    ),
  );

const format = fc.oneof(
  { arbitrary: fc.constant('auto' as const), weight: 12 },
  { arbitrary: fc.constantFrom(...FORMAT_CHOICES), weight: 1 },
);
const lens = fc
  .tuple(format, format, fc.constantFrom([], [], ['value.total'], ['value.id', 'key', 'headers.trace']))
  .map(([key, value, paths]): Lens => ({
    ...lensOf({ key: { format: key }, value: { format: value } }, findSchema),
    masker: openMasker({ paths }),
  }));
const span = fc.oneof(fc.constant([0n, 100n]), fc.tuple(fc.bigInt(0n, 10n), fc.bigInt(11n, 70n)));

/** The reference: every record parsed, by the libraries' codecs and checksum. */
function readPlainly(all: Batch[], lens: Lens, [from, end]: bigint[]) {
  const decoded = all.filter(({ firstOffset }) => firstOffset < end!).map((batch) => decodeBatch(batch, 0));
  const records = decoded.flatMap((each) => ('records' in each ? each.records : []));
  return {
    views: records
      .filter(({ offset }) => offset >= from! && offset < end!)
      .map((each) => new RecordView(each, lens)),
    unreadable: decoded.flatMap((each) => ('unreadable' in each ? each.unreadable : [])),
  };
}

function scanAll(all: Batch[], lens: Lens, filter: Filter | null, [from, end]: bigint[]) {
  const cursor = new Cursor(0, from!, end!);
  cursor.pending = [...all];
  return scan(cursor, { lens, filter, aborted: false, countOnly: false }, Infinity);
}

/** Compares the scanner with the reference, and tallies that the test had teeth. */
function comparer() {
  const tally = { records: 0, decoded: 0, matches: 0 };
  function compare(all: Batch[], lens: Lens, filter: Filter, offsets: bigint[]) {
    const { views } = readPlainly(all, lens, offsets);
    const select = (records: RecordView[]) => ((tally.decoded += records.length), filter.select(records));
    const found = scanAll(all, lens, { ...filter, select }, offsets);
    expect(found.matches.map(({ raw }) => raw)).toEqual(filter.select(views).map(({ raw }) => raw));
    expect(found.records).toBe(views.length);
    tally.records += views.length;
    tally.matches += found.matches.length;
  }
  return { tally, compare };
}

/** Any stretch of what some record shows, in any of its forms. */
function excerpt(views: RecordView[], [which, form, start, length]: number[]): string {
  const view = views[which! % views.length];
  const forms = [view?.payload('value'), view?.payload('key'), view?.headers()[0]?.value].flatMap((each) => [
    each?.text,
    each?.fields,
  ]);
  const texts = [...forms, view && JSON.stringify(view.parsed('value'))].filter((text) => text);
  const text = texts[form! % texts.length] ?? 'ord';
  return text.slice(start! % text.length).slice(0, 1 + (length! % 12));
}
const picks = fc.noBias(fc.array(fc.nat(1000), { minLength: 4, maxLength: 4 }));
const RUNS = 2000;

test('--contains finds what decoding every record finds', async () => {
  const { tally, compare } = comparer();
  const property = fc.property(
    batches,
    lens,
    span,
    fc.oneof(fc.constantFrom(...PARTS), word, picks, picks),
    fc.boolean(),
    (all, lens, offsets, sought, anywhere) => {
      const contains =
        typeof sought === 'string' ? sought : excerpt(readPlainly(all, lens, offsets).views, sought);
      compare(
        all,
        lens,
        openFilter({ query: { contains, anywhere }, selection: null }, lens.decoder, null)!,
        offsets,
      );
    },
  );
  await fc.assert(property, { seed: 4, numRuns: RUNS });
  expect(tally.matches).toBeGreaterThan(RUNS / 2);
  expect(tally.records - tally.decoded).toBeGreaterThan(RUNS);
});

/** A condition on some string that some record shows, or on a stretch of it. */
function condition(views: RecordView[], [which, place, start, form]: number[]): string {
  const view = views[which! % views.length];
  const strings: [string, string][] = [];
  const collect = (path: string, value: unknown) => {
    if (typeof value === 'string') strings.push([path, value]);
    else for (const [name, inner] of Object.entries(value ?? {})) collect(`${path}."${name}"`, inner);
  };
  for (const side of ['key', 'value'] as const) collect(side, view?.parsed(side) ?? view?.payload(side).text);
  collect('headers.trace', view?.headers()[0]?.value.text);
  const [column, whole] = strings[place! % strings.length] ?? ['value.id', 'ord'];
  const [all, part] = [whole, whole.slice(start! % (whole.length + 1)).slice(0, 5)].map((text) =>
    text.toWellFormed().replaceAll("'", "''").replaceAll('\0', ''),
  );
  return [
    `${column} = '${all}'`,
    `${column} IN ('${all}', 'lost')`,
    `${column} LIKE '%${part}%'`,
    `${column} GLOB '*${part}*'`,
    `instr(${column}, '${part}') > 0`,
  ][form! % 5]!;
}

test('--where keeps what decoding every record keeps', async () => {
  const { tally, compare } = comparer();
  const joint = fc.constantFrom('', '', '', 'AND', 'OR', 'AND NOT');
  const property = fc.asyncProperty(
    batches,
    lens,
    span,
    picks,
    joint,
    picks,
    async (all, lens, offsets, first, joint, second) => {
      const { views } = readPlainly(all, lens, offsets);
      const selection = await planWhere(
        `${condition(views, first)} ${joint && `${joint} ${condition(views, second)}`}`,
      );
      const filter = openFilter(
        { query: { anywhere: false }, selection },
        lens.decoder,
        await openSelector(selection),
      );
      compare(all, lens, filter!, offsets);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: RUNS / 2 });
  expect(tally.matches).toBeGreaterThan(RUNS / 4);
  expect(tally.records - tally.decoded).toBeGreaterThan(RUNS / 10);
});

test('finds digits that start in the middle of a byte shown as hex', async () => {
  const selection = await planWhere("instr(value, 'ec0f') > 0");
  const filter = openFilter(
    { query: { anywhere: false }, selection },
    lensOf().decoder,
    await openSelector(selection),
  );
  const batch = writeBatch([{ key: null, value: Buffer.from('fec0fe', 'hex'), headers: [] }]);
  expect(scanAll([batch], lensOf(), filter, [0n, 1n]).matches).toHaveLength(1);
});

test("a key's history is the records with those very bytes", async () => {
  const property = fc.property(batches, span, fc.nat(), (all, offsets, which) => {
    const { views } = readPlainly(all, lensOf(), offsets);
    const key = views[which % views.length]?.raw.key ?? null;
    const filter = openFilter({ query: { anywhere: false }, selection: null, key }, lensOf().decoder, null);
    const same = views.filter(({ raw }) => raw.key?.toString('hex') === key?.toString('hex'));
    expect(scanAll(all, lensOf(), filter, offsets).matches.map(({ raw }) => raw)).toEqual(
      same.map(({ raw }) => raw),
    );
  });
  await fc.assert(property, { seed: 4, numRuns: 200 });
});

test('a malformed batch gives what the plain reader gives, and harms no later one', async () => {
  let unreadable = 0;
  const records = fc.array(record, { minLength: 1, maxLength: 6 });
  const property = fc.property(
    records,
    fc.constantFrom(...CODECS),
    fc.nat(),
    fc.nat(300),
    (written, codec, place, byte) => {
      const spoil = (stored: Buffer) =>
        byte > 255
          ? stored.subarray(0, place % stored.length)
          : stored.fill(byte, place % stored.length, (place % stored.length) + 1);
      const all = [writeBatch(written, { codec, spoil }), writeBatch(written, { codec, firstOffset: 1000 })];
      const expected = readPlainly(all, lensOf(), [0n, 2000n]);
      const found = scanAll(all, lensOf(), null, [0n, 2000n]);
      expect(found.unreadable).toEqual(expected.unreadable);
      expect(found.matches.map(({ raw }) => raw)).toEqual(expected.views.map(({ raw }) => raw));
      unreadable += found.unreadable.length;
    },
  );
  await fc.assert(property, { seed: 4, numRuns: RUNS / 2 });
  expect(unreadable).toBeGreaterThan(RUNS / 10);
});

test.each(CODECS)(
  'finds a record in a %s batch that is too large for scratch memory, and notices damage',
  (codec) => {
    const values = [Buffer.alloc(9_000_000, 'padding '), Buffer.from('{"id":"caf\\u00e9"}')];
    const filter = openFilter(
      { query: { contains: 'café', anywhere: false }, selection: null },
      lensOf().decoder,
      null,
    );
    for (const size of [100_000, Infinity]) {
      const batch = writeBatch(
        values.map((value) => ({ key: null, value: value.subarray(0, size), headers: [] })),
        { codec },
      );
      expect(scanAll([batch], lensOf(), filter, [0n, 2n]).matches.map(({ raw }) => raw.offset)).toEqual([1n]);
      batch.bytes[batch.bytes.length >> 1]! ^= 1;
      expect(scanAll([batch], lensOf(), filter, [0n, 2n]).unreadable).toMatchObject([
        { reason: expect.stringContaining('checksum') },
      ]);
    }
  },
);
