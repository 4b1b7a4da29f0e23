// The limits that no parser's own tests hold, and the inputs that mutation is unlikely to find.
import { deflateRawSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readPiped } from '../../main/engine/clusters/user-files.ts';
import { inflate } from '../../main/engine/formats/inflate.ts';
import { parseJson } from '../../main/engine/formats/parse-json.ts';
import { readAssignment } from '../../main/engine/kafka/membership/consumer-bytes.ts';
import { decodeBatch } from '../../main/engine/kafka/records/records.ts';
import { readRows } from '../../main/engine/transfer/read.ts';
import { attempt } from '../../shared/problem.ts';
import { parseYaml } from '../../shared/yaml.ts';
import { hex } from '../formats/decoding.ts';
import { sized, varint, writeBatch } from '../support/batches.ts';
import { openLaptop } from '../support/laptop.ts';
import { ticketFor } from '../support/lineage.ts';
import { recordCluster } from '../support/recorded-cluster.ts';
import { ANSWER_PARSERS } from './answers.ts';
import { fetchAnswer, readFetch, readMetadata } from './broker-answers.ts';
import { faultOf } from './harness.ts';
import { INGESTED, openIngester } from './ingested.ts';
import { ED25519_KEY, encryptedKey, jks, openStore, pbkdf2, pem, pkcs12, scrypt } from './key-stores.ts';
import { bytesOf } from './mutations.ts';
import { PAYLOAD_PARSERS } from './payloads.ts';
import { TYPED_PARSERS } from './typed.ts';

const PARSERS = { ...PAYLOAD_PARSERS, ...TYPED_PARSERS, ...ANSWER_PARSERS };
const nested = (levels: number) => '['.repeat(levels) + ']'.repeat(levels);
const long = (piece: string) => piece.repeat(300_000 / piece.length);
const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');

const refusalOf = async (parse: (input: Buffer) => unknown, text: string) => {
  const reply = await attempt(() => parse(Buffer.from(text)));
  return reply.ok ? 'accepted' : reply.problem.message;
};

test.each([
  [
    'aliases that double',
    `a0: &a0 [x]\n${lines(40, (at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`)}`,
    'aliases stand for more than 4 MiB',
  ],
  [
    'merges that double',
    `a0: &a0 {x: 1}\n${lines(40, (at) => `a${at + 1}: &a${at + 1} {<<: [*a${at}, *a${at}]}`)}`,
    'aliases stand for more than 4 MiB',
  ],
  [
    'aliases that nest',
    `a0: &a0 [x]\n${lines(150, (at) => `a${at + 1}: &a${at + 1} [*a${at}]`)}`,
    'nested more than 100 deep',
  ],
  ['an alias of itself', 'a: &a [*a]', 'inside its own anchor'],
  ['deep brackets', `a: ${nested(5000)}`, 'nested more than 100 deep'],
  ['deep lists', `a:\n${'- '.repeat(5000)}x`, 'nested more than 100 deep'],
])('every reader of YAML refuses %s', async (_, text, reason) => {
  const ingest = await openIngester(null);
  for (const name of ['a policy', 'a file of applications', 'metadata to import', 'the service’s config'])
    expect(await refusalOf(PARSERS[name]!.parse, text), name).toContain(reason);
  expect(await refusalOf(ingest, `asyncapi: 2.0.0\n${text}`)).toContain(reason);
});

test('an import past a limit is not called invalid, and is told what to do', async () => {
  expect((await readRows(Buffer.from(`topics: ${nested(200)}`), null)).badRows).toEqual([
    { line: 1, message: 'It is nested more than 100 deep.', remedy: expect.stringContaining('JSON lines') },
  ]);
});

test('YAML within its limits may use one anchor for each of thousands of entries', () => {
  const [document] = parseYaml(
    `base: &base {owner: a}\n${lines(5000, (at) => `app${at}: {<<: *base, id: ${at}}`)}`,
  );
  expect(document!.toJS().app4999).toEqual({ owner: 'a', id: 4999 });
  expect(parseYaml(nested(100))[0]!.errors).toEqual([]);
  expect(parseYaml('a: 1\nb: 2\na: 3')[0]!.errors).toMatchObject([{ code: 'DUPLICATE_KEY', pos: [10, 11] }]);
  expect(parseYaml(' '.repeat(33 * 2 ** 20))[0]!.errors[0]?.message).toContain('larger than 32 MiB');
});

test.each([
  ['SQL', `SELECT ${'('.repeat(200)}1${')'.repeat(200)}`, 'nested too deeply'],
  ['SQL', `SELECT value${'.a'.repeat(201)} FROM orders`, 'more than 200 steps'],
  ['SQL', `SELECT '${long('a')}'`, 'too long'],
  ['an Avro schema', nested(50_000), 'nested too deep'],
  ['a Protobuf schema', `${'message A {'.repeat(20_000)}${'}'.repeat(20_000)}`, 'cannot be read'],
  ['a governance event', nested(65), 'nested more than 64'],
  ['a cell to import', `{"a":${nested(200)}}`, 'nested more than 200'],
  ['a policy', ' '.repeat(1_000_001), 'too long'],
  ['the service’s config', ' '.repeat(5 * 2 ** 20), 'larger than 4'],
])('%s past a limit is refused (%#)', async (name, text, reason) => {
  expect(await refusalOf(PARSERS[name]!.parse, text)).toContain(reason);
});

test("a server's JSON is read up to 200 levels", () => {
  expect([parseJson(nested(200)), parseJson(nested(201))]).toEqual([expect.any(Array), undefined]);
});

test('a payload is expanded up to 16 MiB', () => {
  const packed = deflateRawSync(Buffer.alloc(16 * 2 ** 20));
  expect(inflate(packed, 'raw').length).toBe(16 * 2 ** 20);
  expect(() => inflate(packed, 'raw', 1)).toThrow('expands past 16 MiB');
});

test('a small batch that stands for millions of headers is unreadable', () => {
  const count = 1_000_001;
  const record = Buffer.concat([Buffer.of(0, 0, 0, 1, 1), varint(count), Buffer.alloc(2 * count)]);
  const batch = writeBatch([{ key: null, value: null, headers: [] }], {
    codec: 'gzip',
    spoil: () => gzipSync(sized(record)),
  });
  expect(decodeBatch(batch, 0)).toMatchObject({
    unreadable: { reason: expect.stringContaining('a million') },
  });
});

test('an assignment whose lengths point backwards is none', () => {
  expect(readAssignment(hex('0000 000f4240 0000 00000000 fffa'))).toEqual([]);
  expect(readAssignment(hex('0000 00000001 0001 61 00000001 00000007'))).toEqual([
    { topic: 'a', partitions: [7] },
  ]);
});

test.each([4, 10, 13] as const)(
  'a Fetch answer of version %i that is cut short is refused',
  async (version) => {
    const answer = fetchAnswer(version);
    expect(await readFetch(answer, version)).toMatchObject([{ highWatermark: 9n, batches: [{ magic: 2 }] }]);
    // The last byte of version 13 counts tagged fields that are not read.
    for (let length = 0; length < answer.length - 1; length++)
      await expect(readFetch(answer.subarray(0, length), version)).rejects.toThrow('to Fetch');
  },
);

test.each([
  // Each of two billion brokers ends where it began.
  [5, '00000000 7fffffff 00000001 0000 00002384 fff4'],
  // So does each tagged field.
  [12, 'ffffffff07 00 faffffff0f'],
])('a Metadata answer of version %i whose lengths point backwards is refused', async (version, digits) => {
  await expect(readMetadata(hex(digits), version)).rejects.toThrow('to Metadata');
});

const lockedPem = (derivation: Buffer) => pem('ENCRYPTED PRIVATE KEY', encryptedKey(derivation));

test.each<[string, string | Buffer, string]>([
  ['a PEM key', lockedPem(pbkdf2(2 ** 31 - 1)), 'a million rounds'],
  ['a PEM key under scrypt', lockedPem(scrypt(16_384, 1, 100_000)), 'a million rounds'],
  ['a PKCS12 key', pkcs12([encryptedKey(pbkdf2(1_000_001))]), 'a million rounds'],
  ['a PKCS12 check', pkcs12([], 2 ** 40), 'a million rounds'],
  ['many PKCS12 keys', pkcs12(Array(6).fill(encryptedKey(pbkdf2(1_000_000)))), '5 million in all'],
  ['a JKS key', jks(Buffer.alloc(70_000)), 'is damaged'],
  ['a JKS store', hex('feedfeed 00000002 ffffffff 00000001 0000 0000000000000000 ffffffff'), 'is damaged'],
  ['an Ed25519 key in JKS', jks(ED25519_KEY), 'such as Ed25519'],
  ['a JCEKS store', hex('cececece 00000002 00000000'), 'is a JCEKS store'],
])('%s that cannot be opened is refused at once', async (_, bytes, reason) => {
  await expect(openStore(bytesOf(bytes))).rejects.toThrow(reason);
});

test('a pipe that never ends is refused at the limit', async () => {
  async function* endless() {
    for (;;) yield Buffer.alloc(65_536);
  }
  await expect(readPiped('policy file', undefined, endless())).rejects.toThrow(
    /policy file .* larger than 4/,
  );
});

test('a line of a log that is too long is skipped, and the rest is read', async () => {
  const [line] = INGESTED['an authorizer log']!;
  const laptop = openLaptop();
  await recordCluster(laptop, 'prod', {});
  const file = ticketFor(laptop, gzipSync(`${'x'.repeat(33 * 2 ** 20)}\n${line as string}`, { level: 1 }));

  const updates = await Array.fromAsync(
    laptop.engine.stream('ingest.file', { cluster: 'prod', file }, new AbortController().signal),
  );
  expect(updates.at(-1)?.report).toMatchObject({
    events: 1,
    skips: [{ reason: expect.stringContaining('long') }],
  });
});

const backstage = (api: string) => ({
  apiVersion: 'backstage.io/v1',
  kind: 'Component',
  metadata: { name: 'a' },
  spec: { providesApis: [api] },
});
const asyncApi = (address: string) => ({
  asyncapi: '2.0.0',
  info: { title: 'a' },
  channels: { [address]: { publish: {} } },
});

test.each<[string, string | object]>([
  ['client.properties, JAAS and a kcat config', long('\n')],
  ['client.properties, JAAS and a kcat config', `bootstrap.servers=${long('${a:')}`],
  ['client.properties, JAAS and a kcat config', `config.providers=a${long(' ')}b`],
  ['a certificate', long('-----BEGIN A-----')],
  ['a store’s address', `postgres://db/shop${long('?')}`],
  ['a client’s id', `a${long('-1')}`],
  ['known_hosts', `${'*?'.repeat(30)}! ssh-rsa AAAAB3`],
  ['a file of applications', `{"name":"a"}\n#${long('\t')}\n#`],
  ['metadata to import', `entity,a${long(')()!')}0\n`],
  ['ingested', `{${long('\n')}`],
  ['ingested', long('Principal = a ')],
  ['ingested', `Sub-topology: 0\nSource: a${long(' ')}b\nProcessor: b (stores: ${long('[')})`],
  ['ingested', backstage(long('a'))],
  ['ingested', asyncApi(long('{'))],
  ['ingested', { eventTime: '', job: { name: 'a', namespace: long('//') } }],
  ['ingested', `{"reqUser2":1,${'"_source":{'.repeat(20_000)}${'}'.repeat(20_001)}`],
])('no pattern backtracks without end in %s (%#)', async (name, input) => {
  const parse = PARSERS[name]?.parse ?? (await openIngester('billing'));
  expect(await faultOf(parse, bytesOf(input))).toBeNull();
});
