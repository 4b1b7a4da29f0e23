import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { FormatChoice } from '../../../shared/contract/payload.ts';
import { MASK } from '../../../shared/payloads/payload.ts';
import { avro, avroRecord, framed, hex, proto } from '../../../tests/formats/decoding.ts';
import { lensOf, viewOf } from '../../../tests/support/records.ts';
import type { SidePlan } from '../formats/types.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { openMasker } from './masker.ts';

const M = `"${MASK}"`;

function shown(
  value: string | Buffer | null,
  paths: string[],
  plan: Partial<SidePlan> = {},
  schema?: SchemaBundle,
) {
  const lens = lensOf(
    { value: { format: 'auto', ...plan } },
    schema && (() => ({ ok: true, value: schema })),
  );
  return viewOf({ value }, { ...lens, masker: openMasker({ paths }) }).toMessage().value;
}

describe('JSON', () => {
  test.each([
    [
      'value.a.b',
      '{ "a": {"b": 1.0, "c":9007199254740993},\n"b":1e2 }',
      `{ "a": {"b": ${M}, "c":9007199254740993},\n"b":1e2 }`,
    ],
    [
      'value.a',
      '{"a":1,"\\u0061":"x\\"","a":{"b":["}"]},"c":null}',
      `{"a":${M},"\\u0061":${M},"a":${M},"c":null}`,
    ],
    [
      'value.a[].b',
      '{"a":[{"b":1,"c":{"b":2}},[{"b":3}],7]}',
      `{"a":[{"b":${M},"c":{"b":2}},[{"b":${M}}],7]}`,
    ],
    ['value.a.b', '[{"a":[{"b":true}]}]', `[{"a":[{"b":${M}}]}]`],
    ['value.a[].b', '{"a":{"b":1,"c":2}}', `{"a":{"b":${M},"c":2}}`],
    [
      'value.map[].b',
      '{"map":{"x":{"b":1,"c":2},"y":{"b":3}}}',
      `{"map":{"x":{"b":${M},"c":2},"y":{"b":${M}}}}`,
    ],
    ['value.a[]', '{"a":[1,{"b":2}],"a":3}', `{"a":[${M},${M}],"a":${M}}`],
    [
      'value.a%2Eb.%C3%A9',
      '\ufeff{"a.b":{"é":1},"a":{"b":{"é":2}}}',
      `\ufeff{"a.b":{"é":${M}},"a":{"b":{"é":2}}}`,
    ],
    ['value.a.b', '{"a":" {\\"b\\":1}","c":"{}"}', `{"a":${M},"c":"{}"}`],
    ['value', '{"a":1}', M],
  ])('%s in %s', (path, json, expected) => {
    expect(shown(json, [path])).toMatchObject({ format: 'json', text: expected, masked: [path] });
  });

  test('agrees with masking the parsed value, and keeps the layout', async () => {
    const { tree } = fc.letrec<{ tree: unknown; node: unknown }>((tie) => ({
      tree: fc.oneof(
        fc.array(tie('node'), { maxLength: 3 }),
        fc.dictionary(fc.constantFrom('a', 'b', '"\\'), tie('node')),
      ),
      node: fc.oneof({ maxDepth: 4 }, fc.constantFrom(null, -1.5, true, '', 'x"]},\\'), tie('tree')),
    }));
    function hide(node: any, [name, ...rest]: string[]): unknown {
      if (name === undefined) return MASK;
      if (Array.isArray(node)) return node.map((each) => hide(each, [name, ...rest]));
      return node && typeof node === 'object' && name in node
        ? { ...node, [name]: hide(node[name], rest) }
        : node;
    }
    const names = fc.array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength: 3 });
    await fc.assert(
      fc.property(
        tree,
        fc.array(names, { minLength: 1, maxLength: 3 }),
        fc.constantFrom(0, 2),
        (value, paths, indent) => {
          const { text } = shown(
            JSON.stringify(value, null, indent),
            paths.map((path) => `value.${path.join('.')}`),
          );
          expect(text).toBe(JSON.stringify(paths.reduce(hide, value), null, indent));
        },
      ),
      { numRuns: 500 },
    );
  });

  test('leaves a record without the field, a tombstone and an empty value alone', () => {
    for (const value of ['{"b":1}', null, '']) expect(shown(value, ['value.a'])).toEqual(shown(value, []));
  });
});

test('CSV and XML are masked in their text and their fields', () => {
  const plan = { format: 'csv' as const, columns: ['id', 'email', 'note'] };
  expect(shown('1;"a@b;""c""";"x y"\r\n2;d@e;\r\n', ['value.email'], plan)).toMatchObject({
    text: `1;${MASK};"x y"\r\n2;${MASK};\r\n`,
    fields: `[{"id":"1","email":${M},"note":"x y"},{"id":"2","email":${M},"note":""}]`,
  });
  const xml =
    '<o card="4111" id="a&amp;b"><!-- a@b --><to>a@b</to><to><![CDATA[c@d]]></to><n>1 &lt; 2</n></o>';
  expect(shown(xml, ['value.o.to[]', 'value.o.%40card'])).toMatchObject({
    text: `<o card="${MASK}" id="a&amp;b"><to>${MASK}</to><to>${MASK}</to><n>1 &lt; 2</n></o>`,
    fields: `{"o":{"@card":${M},"@id":"a&b","to":[${M},${M}],"n":"1 < 2"}}`,
  });
});

describe('what cannot be masked is withheld', () => {
  const expectWithheld = (payload: ReturnType<typeof shown>) => {
    expect(payload.note).toMatch(/^Withheld/);
    expect(payload.masked).not.toHaveLength(0);
    expect(JSON.stringify(payload)).not.toMatch(/secret|736563726574|c2VjcmV0/);
  };

  test.each<FormatChoice>(['text', 'hex', 'csv', 'xml', 'msgpack', 'protobuf', 'avro', 'int64', 'uuid'])(
    'forced to %s',
    (format) => expectWithheld(shown('{"a":"secret"}  ', ['value.a'], { format })),
  );

  test.each([
    '{"a":"secret"',
    'a=secret',
    '"{\\"a\\":\\"secret\\"}"',
    '1,secret,3',
    '\u0000\u0000\u0000\u0000\u0007secret',
  ])('%j', (value) => expectWithheld(shown(value, ['value.a'])));

  test('a preview is cut after masking, and a payload that was cut before is withheld', () => {
    const masker = openMasker({ paths: ['value.a'] });
    const { value } = viewOf(
      { value: `{"a":"secret","b":"${'x'.repeat(99)}"}` },
      { ...lensOf(), masker },
    ).toMessage(16);
    expect(value).toMatchObject({ text: `{"a":${M},"b`, truncated: true });
    expectWithheld(
      masker.mask('value', { format: 'json', text: '{"b":"secret', bytes: 99, truncated: true }, undefined),
    );
  });

  test("a schema's own tags mask its records, however they are shown", () => {
    const fields = [
      { name: 'email', type: 'string', 'confluent:tags': ['PII'] },
      { name: 'n', type: 'int' },
    ];
    const schema = {
      type: 'avro' as const,
      text: JSON.stringify({ type: 'record', name: 'R', fields }),
      references: [],
    };
    const bytes = Buffer.from('\0\0\0\0\x01\x0csecret\x02');
    expect(shown(bytes, [], {}, schema).text).toBe(`{"email":${M},"n":1}`);
    expectWithheld(shown(bytes, [], { format: 'hex' }, schema));
    expectWithheld(shown(bytes.subarray(0, -1), [], {}, schema));
  });
});

test('keys and headers have masks of their own', () => {
  const headers = ['Authorization', 'user.email', 'trace'].map((name) => ({
    key: Buffer.from(name),
    value: Buffer.from('v'),
  }));
  const masker = openMasker({ paths: ['key', 'headers.authorization', 'headers.user.email'] });
  const message = viewOf({ key: 'k', value: 'plain', headers }, { ...lensOf(), masker }).toMessage();
  expect([message.key.text, message.value.text]).toEqual([MASK, 'plain']);
  expect(message.headers.map(({ value }) => value.text)).toEqual([MASK, MASK, 'v']);
});

describe('a local schema file', () => {
  const BODY = '02 61 02 62';
  const strings = (names: string[], tagged?: string) =>
    avro({
      type: 'record',
      name: 'R',
      fields: names.map((name) => ({
        name,
        type: 'string',
        ...(name === tagged && { 'confluent:tags': ['PII'] }),
      })),
    });
  const file = (bundle: SchemaBundle) => ({ format: bundle.type, schema: { bundle, file: 'local' } });

  test("gives way to the record's own schema if that has masks", () => {
    const read = (paths: string[], local: SchemaBundle, own: SchemaBundle) =>
      shown(framed(1, BODY), paths, file(local), own);
    const [own, tagged] = [strings(['email', 'name']), strings(['email', 'name'], 'email')];
    expect(read([], strings(['x', 'y']), tagged).text).toBe(`{"email":${M},"name":"b"}`);
    expect(read(['value.email'], strings(['name', 'email']), own).text).toBe(`{"email":${M},"name":"b"}`);
    expect(read([], strings(['email', 'name'], 'name'), tagged)).toMatchObject({
      text: `{"email":${M},"name":${M}}`,
      masked: ['value.email', 'value.name'],
    });
    expect(read([], strings(['x', 'y']), own).text).toBe('{"x":"a","y":"b"}');
  });

  test('must declare the masked fields, which a record may leave out', () => {
    const read = (bytes: string, path: string, local: SchemaBundle) =>
      shown(hex(bytes), [path], file(local)).text;
    expect(read(BODY, 'value.email', strings(['email', 'name']))).toBe(`{"email":${M},"name":"b"}`);
    expect(read(BODY, 'value.email', strings(['mail', 'name']))).toBe(M);
    expect(read('0a 01 61', 'value.email', proto('message R { string name = 2; }'))).toBe(M);
    const optional = avro(avroRecord({ to: ['null', avroRecord({ email: 'string' }, 'To')] }));
    expect(read('00', 'value.to.email', optional)).toBe('{"to":null}');
    expect(read('00', 'value.to.phone', optional)).toBe(M);
    const map = avro(avroRecord({ to: { type: 'map', values: 'string' } }));
    expect(read(`02 ${BODY} 00`, 'value.to.a', map)).toBe(`{"to":{"a":${M}}}`);
  });
});
