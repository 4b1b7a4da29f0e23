import avro from 'avsc';
import * as fc from 'fast-check';
import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { PseudonymiseSettings } from '../../../shared/policies/pseudonymise.ts';
import { problem } from '../../../shared/problem.ts';
import { openPseudonymiser } from './pseudonymiser.ts';

const KEY = 'k'.repeat(32);
const token = (text: string | Buffer) => createHmac('sha256', KEY).update(text).digest('hex').slice(0, 32);
const bytes = (content) => (content === null ? null : Buffer.from(content));
const AUTO = { format: 'auto' } as const;
const noRegistry = () => ({
  ok: false,
  problem: problem('no-registry', 'There is no registry.', 'Add one.'),
});

function copier(
  fields,
  { masked = [], findSchema = noRegistry, value = AUTO, otherwise = 'hash' }: any = {},
) {
  const job = { decoding: { topic: 't', key: AUTO, value }, masks: { paths: masked } };
  const copy = openPseudonymiser({ key: KEY, fields, otherwise }, job, findSchema);
  return (value, key: any = null, headers: Record<string, string> = {}) => {
    const made: any = copy({
      partition: 0,
      offset: 0n,
      timestampMs: 0n,
      logAppendTime: false,
      producerId: -1n,
      transaction: null,
      key: bytes(key),
      value: bytes(value),
      headers: Object.entries(headers).map(([name, text]) => ({
        key: Buffer.from(name),
        value: Buffer.from(text),
      })),
    });
    if (!made.content) return made;
    return {
      key: made.content.key?.toString() ?? null,
      value: made.content.value?.toString() ?? null,
      headers: Object.fromEntries(made.content.headers.map((each) => [String(each.key), String(each.value)])),
    };
  };
}

test('hashes, redacts and drops by path, and leaves the rest exact', () => {
  const copy = copier(
    { 'value.name': 'redact', 'value.items[].note': 'drop', 'headers.Auth': 'drop', key: 'hash' },
    { masked: ['value.id', 'value.mails', 'value.none', 'headers.user'] },
  );
  expect(
    copy(
      '{"id":42,"big":9007199254740993,"name":"Ana","none":null,"mails":["a","b"],"items":[{"note":"x","n":1.50}]}',
      '42',
      { auth: 'secret', user: 'a', trace: '7' },
    ),
  ).toEqual({
    key: token('42'),
    value: `{"id":"${token('42')}","big":9007199254740993,"name":"[redacted]","none":null,"mails":["${token('a')}","${token('b')}"],"items":[{"n":1.50}]}`,
    headers: { user: token('a'), trace: '7' },
  });
  expect(copy(null, '42')).toEqual({ key: token('42'), value: null, headers: {} });
});

test.each([
  ['a repeated name', '{"mail":"one","mail":"two"}', `{"mail":"${token('two')}"}`],
  ['an escaped name', '{"m\\u0061il":"one"}', `{"mail":"${token('one')}"}`],
  ['a list of records', '[{"mail":"one"}]', `[{"mail":"${token('one')}"}]`],
  [
    'JSON in a string',
    '{"inner":"{\\"mail\\":\\"one\\"}"}',
    `{"inner":"{\\"mail\\":\\"${token('one')}\\"}"}`,
  ],
  ['cut-off JSON in a string', '{"inner":"{\\"mail\\":\\"one"}', '{"inner":"[redacted]"}'],
  ['XML', '<inner><mail>one</mail></inner>', `{"inner":{"mail":"${token('one')}"}}`],
])('treats a field in %s', (_, given, expected) => {
  expect(copier({ 'value.mail': 'hash', 'value.inner.mail': 'hash' })(given).value).toBe(expected);
});

test.each([
  ['cut-off JSON', '{"mail":"ana@example.com', null],
  ['text', 'mail=ana@example.com', null],
  ['a JSON string', '"ana@example.com"', null],
  ['binary', Buffer.from([0xff, 0xfe, 0, 0x80, 7]), null],
  ['a key of no known format', '{}', Buffer.from([0xff, 0xfe, 0, 0x80, 7])],
])('never passes %s through', (_, value, key) => {
  const made = copier({ 'value.mail': 'hash' })(value, key);
  expect(Object.keys(made)).toEqual(['partition', 'offset', 'timestampMs', 'skip']);
  expect(made.skip).not.toContain('ana');
});

test("follows a record's own schema, waits for a registry that is away, and skips a schema that it lacks", () => {
  const schema = {
    type: 'record',
    name: 'P',
    fields: [
      { name: 'mail', type: 'string', 'confluent:tags': ['PII'] },
      { name: 'n', type: 'int' },
    ],
  };
  const record = Buffer.concat([
    Buffer.of(0, 0, 0, 0, 7),
    avro.Type.forSchema(schema as any).toBuffer({ mail: 'ana@example.com', n: 3 }),
  ]);
  const withRegistry = (reply) => copier({ 'headers.x': 'drop' }, { findSchema: () => reply })(record);
  expect(
    withRegistry({ ok: true, value: { type: 'avro', id: 7, text: JSON.stringify(schema), references: [] } })
      .value,
  ).toBe(`{"mail":"${token('ana@example.com')}","n":3}`);
  for (const code of ['registry-unreachable', 'denied', 'no-registry'])
    expect(withRegistry({ ok: false, problem: problem(code, 'No.', 'Later.') })).toMatchObject({
      wait: { code: 'copy-needs-schema' },
    });
  expect(withRegistry({ ok: false, problem: problem('schema-not-found', 'No.', 'Never.') })).toHaveProperty(
    'skip',
  );
});

test.each([
  ["Apicurio's long id", Buffer.of(0, 0, 0, 0, 0, 0, 0, 0, 7, 2, 97), {}, AUTO],
  ['JSON with its id in a header', '{"mail":"a"}', { __value_schema_id: '\0\0\0\0\x07' }, AUTO],
  ['Avro that is read as text', '\0\0\0\0\x07\x02a', {}, { format: 'text' }],
  ['Avro of the size of a number', '\0\0\0\0\x07\x04ab', {}, AUTO],
])('%s is neither left out nor copied while the registry refuses', (_, record, headers, value) => {
  const findSchema = () => ({ ok: false, problem: problem('denied', 'No.', 'Later.') });
  expect(copier({ 'headers.x': 'drop' }, { findSchema, value })(record, null, headers)).toMatchObject({
    wait: { code: 'copy-needs-schema' },
  });
});

test('stops at a key or a header that repeats a treated field', () => {
  const value = '{"mail":"ana@example.com","id":"c-1042","zip":101150}';
  const fields = { 'value.mail': 'hash', 'value.id': 'drop', 'value.zip': 'redact' };
  const copy = copier(fields);
  expect(copy(value, 'user:ana@example.com').wait.message).toContain('key repeats value.mail');
  expect(copy(value, '{"id":"c-1042"}').wait.message).toContain('key repeats value.id');
  expect(copy(value, null, { by: 'c-1042' }).wait.remedy).toContain('Tag headers.by');
  expect(copy(value, '101150', { by: 'c-10420' }).key).toBe('101150');
  expect(copier({ ...fields, key: 'hash' })(value, 'c-1042').key).toBe(token('c-1042'));
});

test('no treated value survives, however the record is shaped or damaged', async () => {
  const SECRET = 'ana@example.com';
  const holder = fc.oneof(
    fc.constant(SECRET),
    fc.constant([SECRET]),
    fc.constant({ [SECRET]: 1 }),
    fc.constant({ a: [SECRET] }),
  );
  const wrap = fc.constantFrom(
    (x) => x,
    (x) => [x],
    (x) => [[x], 1],
    (x) => JSON.stringify(x),
  );
  const treatment = fc.constantFrom('hash', 'redact', 'drop');
  await fc.assert(
    fc.property(
      holder,
      wrap,
      fc.jsonValue({ maxDepth: 2 }),
      treatment,
      fc.nat(6),
      (mail, around, other, how, cut) => {
        const json = JSON.stringify({ other, user: around({ mail }) });
        const made = copier({ 'value.user.mail': how })(cut > 3 ? json.slice(0, 3 - cut) : json);
        expect(`${made.value} ${made.skip}`).not.toContain(SECRET);
        if (cut <= 3) expect(JSON.parse(made.value).other).toEqual(JSON.parse(json).other);
      },
    ),
    { seed: 7, numRuns: 300 },
  );
});

test.each([
  [{ fields: { email: 'hash' } }, 'Start the path'],
  [{ fields: { 'key.id': 'drop' } }, 'only be hashed'],
  [{ fields: { value: 'drop' } }, 'tombstone'],
  [{ target: '{topic}' }, 'with {topic} in it'],
])('refuses the settings %j', (settings, message) => {
  expect(PseudonymiseSettings.safeParse(settings).error?.issues[0].message).toContain(message);
});
