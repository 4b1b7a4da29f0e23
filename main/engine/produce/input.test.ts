import { expect, test } from 'vitest';
import { splitInput } from './input.ts';
import { parseRecord } from './typed-record.ts';

function split(text: string | Buffer, chosen: Parameters<typeof splitInput>[1] = 'auto') {
  const { format, items } = splitInput(Buffer.from(text), chosen);
  return [format, ...[...items].map((item) => item.text)];
}

test.each([
  ['a\r\n\r\n[INFO] b', ['lines', 'a', '[INFO] b']],
  ['\ufeff{"id":1,"value":2}\n', ['lines', '{"id":1,"value":2}']],
  ['{"value":1}\n{"key":"a","value":2}', ['records', '{"value":1}', '{"key":"a","value":2}']],
  ['[\n {"n": 1.0},\n {"n": 9007199254740993}\n]', ['array', '{"n":1.0}', '{"n":9007199254740993}']],
  ['[{"key":"a", "value":null}]', ['records', '{"key":"a","value":null}']],
  ['[INFO] a\n[WARN] b', ['lines', '[INFO] a', '[WARN] b']],
  ['{\r\n "a": [1.0, "}"]\r\n}\r\n', ['objects', '{"a":[1.0,"}"]}']],
  [
    '{\n"key":"a","value":1\n}\n{"key":"b",\n"value":2}',
    ['records', '{"key":"a","value":1}', '{"key":"b","value":2}'],
  ],
  ['[1]\n[2]', ['lines', '[1]', '[2]']],
  [Buffer.from('\ufeffé\r\nb\r\n', 'utf16le'), ['lines', 'é', 'b']],
])('detects %j', (text, expected) => expect(split(text)).toEqual(expected));

test.each([
  ['{"value":21.5}', /Line 1 could be a record/],
  ['{"key":"a","value":1,"unit":"kg"}', /Line 1 could be a record/],
  ['{"key":"a","value":1}\nplain', /Line 1 and line 2 are in different formats/],
  ['{"a":1}\n\n{"a":', /Line 3 starts like JSON/],
  ['{"a":\n{"a":1}\n', /Line 1 starts like JSON/],
  ['{\n "a": 1\n}\n{\n "a": 1,\n}\n', /Line 6 is where/],
  ['{\n "a": 1\n}\nplain', /Line 4 is where/],
  ['[\n{"a":1},\n', /Line 2 is where/],
  ['```json\n[{"a":1}]\n```', /Line 1 is a comment or a code fence/],
  ['[1,2]', /one value or many/],
  ['partition,offset,timestamp,key\r\n', /CSV export/],
  [Buffer.from('ok\ncaf\xe9', 'latin1'), /Line 2 is not UTF-8/],
])('will not guess at %j', (text, message) => expect(() => split(text)).toThrow(message));

test('a chosen format settles the doubt', () => {
  expect(split('{"value":21.5}', 'lines')).toEqual(['lines', '{"value":21.5}']);
  expect(split('[1,"a"]', 'array')).toEqual(['array', '1', '"a"']);
});

test('a record keeps its numbers, and its headers in order', () => {
  const { key, value, headers } = parseRecord(
    '{"key":"","value":{"n":1.10},"headers":{"2":"a","1":null,"2":7}}',
  );
  expect([key?.text, value?.text]).toEqual(['', '{"n":1.10}']);
  expect(headers.map((each) => `${each.key}=${each.value}`)).toEqual(['2=a', '1=null', '2=7']);
});

test.each([
  ['{"key":"a"}', /no value/],
  ['{"value":"x","valueTruncated":true}', /cut short/],
  ['{"value":{},"valueMasked":["value.a"]}', /mask/],
  ['{"value":1,"headers":[{"key":"a","value":"••••••"}]}', /mask/],
  ['{"value":"\ufffd","valueFormat":"text","valueNote":"Not valid UTF-8"}', /lost bytes/],
  ['{"value":1,"headers":[{"name":"a"}]}', /headers/],
  ['{"value":1,"partition":-1}', /partition/],
])('refuses %s', (line, message) => expect(() => parseRecord(line)).toThrow(message));
