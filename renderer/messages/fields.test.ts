import { expect, test } from 'vitest';
import type { Message } from '../../shared/contract/messages.ts';
import type { Payload } from '../../shared/contract/payload.ts';
import { MASK } from '../../shared/payloads/payload.ts';
import { changesBetween } from './changes.ts';
import { both, fieldsIn, fromCatalog, pathOf, readField, type Cell } from './fields.ts';
import { changedLines } from './line-changes.ts';
import { olderFirst } from './order.ts';

const payload = (text: string, more: Partial<Payload> = {}): Payload => ({
  format: /^[[{]/.test(text) ? 'json' : 'text',
  text,
  bytes: text.length,
  truncated: false,
  ...more,
});
const record = (value: string, more: Partial<Payload> = {}, headers: [string, string][] = []) =>
  ({
    key: payload('k'),
    value: payload(value, more),
    headers: headers.map(([key, value]) => ({ key: payload(key), value: payload(value) })),
    headerCount: headers.length,
  }) as Message;

const shown = (cell: Cell) => ('text' in cell ? cell.text : cell.kind);
const at = (message: Message, ...steps: (string | number)[]) =>
  shown(readField(message, { side: 'value', steps }));
const listed = (older: Message, newer: Message) =>
  changesBetween(older, newer).changes.map(
    ({ field, before, after }) => `${pathOf(field)}: ${shown(before)} > ${shown(after)}`,
  );

test('a field is exact, missing, masked, or unknown beyond a preview', () => {
  const preview = record(`{"id":9007199254740993,"card":"${MASK}","done":{},"total":12`, { truncated: true });
  expect(at(preview, 'id')).toBe('9007199254740993');
  expect(at(preview, 'done', 'x')).toBe('missing');
  expect(at(preview, 'card', 'number')).toBe('masked');
  expect(at(preview, 'total')).toBe('unknown');
  expect(at(preview, 'later')).toBe('unknown');
  expect(at(record('plain'), 'id')).toBe('missing');
  expect(at(record('ff', { format: 'hex', error: 'No such schema.' }), 'id')).toBe('unknown');
  expect(at(record('a,b', { format: 'csv', fields: '{"first":"a"}' }), 'first')).toBe('a');
});

test('a header is its last value, and unknown if a preview left some out', () => {
  const message = record('', {}, [
    ['h', 'first'],
    ['h', 'last'],
  ]);
  expect(shown(readField(message, { side: 'headers', steps: ['h'] }))).toBe('last');
  expect(shown(readField(message, { side: 'headers', steps: ['x'] }))).toBe('missing');
  expect(shown(readField({ ...message, headerCount: 3 }, { side: 'headers', steps: ['x'] }))).toBe('unknown');
});

test('offers the fields of all the records', () => {
  const records = [
    record('{"a":{"b":1},"list":[{"x":1},{"x":2}]}'),
    record('{"odd name":1}', {}, [['content-type', 'x']]),
  ];
  expect(fieldsIn(records).map(pathOf)).toEqual([
    'value.a.b',
    'value.list[0].x',
    'value."odd name"',
    'headers."content-type"',
  ]);
});

test("reads the catalog's paths", () => {
  expect(fromCatalog('value.items[].a%2Eb')).toEqual({ side: 'value', steps: ['items', 0, 'a.b'] });
  expect(fromCatalog('value')).toBeUndefined();
});

test('adds a condition without changing what the first means', () => {
  expect(both(' ', 'c = 3')).toBe('c = 3');
  expect(both('a = 1 or b = 2', 'c = 3')).toBe('(a = 1 or b = 2) AND c = 3');
});

test('compares by field, whatever the order and spelling', () => {
  const older = record('{"id":9007199254740993,"s":"é","gone":[1],"n":1,"n":2}', {}, [['h', '1']]);
  const newer = record('{"s":"\\u00e9", "id":9007199254740992,"n":1,"n":"2","new":null}', {}, [['h', '2']]);
  expect(listed(older, newer)).toEqual([
    'value.id: 9007199254740993 > 9007199254740992',
    'value.n: 2 > 2',
    'value.new: missing > null',
    'value.gone: [1] > missing',
    'headers.h: 1 > 2',
  ]);
  expect(listed(record('{"a":1}'), record('', { format: 'absent' }))).toEqual(['value: {"a":1} > null']);
});

test('claims nothing about what is masked or cut off', () => {
  const whole = record(`{"card":"${MASK}","a":1,"b":123,"c":3}`);
  const preview = record(`{"card":"${MASK}","a":2,"b":12`, { truncated: true });
  expect(changesBetween(whole, preview)).toMatchObject({ masked: 1, partial: true });
  expect(listed(whole, preview)).toEqual(['value.a: 1 > 2']);
});

test('compares text by line, and leaves out long runs that are the same', () => {
  const lines = (last: string) => payload(`${'same\n'.repeat(10)}${last}`);
  expect(changedLines(lines('old'), lines('new'))?.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    'gap Line 8',
    ...Array(3).fill('same same'),
    'removed old',
    'added new',
  ]);
});

test('within a partition the offset says which record is older', () => {
  const [first, second] = [
    { partition: 0, offset: '9', timestampMs: '2000' },
    { partition: 0, offset: '10', timestampMs: '1000' },
  ] as [Message, Message];
  expect(olderFirst(second, first)[0]).toBe(first);
  expect(olderFirst({ ...second, partition: 1 }, first)[1]).toBe(first);
});
