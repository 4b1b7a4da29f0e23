import { expect, test, vi } from 'vitest';
import type { Message, ReadStatus, ReadUpdate } from '../../shared/contract/messages.ts';
import { fail } from '../../shared/problem.ts';
import { createTail } from './tail.ts';

const rowsAt = (offsets: number[], text = '') =>
  offsets.map(
    (offset) =>
      ({ offset: String(offset), key: { text: '' }, value: { text }, headers: [] }) as unknown as Message,
  );

const update = (fields: Partial<ReadUpdate>, status: Partial<ReadStatus> = {}): ReadUpdate => ({
  messages: [],
  early: [],
  gaps: [],
  settled: [],
  status: { phase: 'reading', ...status } as ReadStatus,
  ...fields,
});

/** Runs a tail on these updates to its end, and gives the offsets of each set of rows that it showed. */
async function shownFor(stream: () => AsyncIterable<ReadUpdate>) {
  const tail = createTail({ stream: stream as never }, () => ({
    topic: 't',
    start: { kind: 'last', count: 9 },
  }));
  const shown = new Set<string>();
  tail.store.subscribe(({ rows }) => rows.length > 0 && shown.add(rows.map(({ offset }) => offset).join()));
  tail.start();
  await vi.waitUntil(() => tail.store.getState().activity === 'ended', 30_000);
  return { shown: [...shown], state: tail.store.getState() };
}

test("shows matches as they are found, and then the search's result in their place", async () => {
  const { shown } = await shownFor(async function* () {
    yield update({ early: rowsAt([9]) });
    yield update({});
    yield update({ early: rowsAt([7, 4]) });
    yield update({ messages: rowsAt([1, 4, 7]) });
    yield update({ messages: rowsAt([9]) }, { phase: 'done' });
  });
  expect(shown).toEqual(['9', '4,7,9', '1,4,7', '1,4,7,9']);
});

test('holds fewer rows when they are large', async () => {
  const { shown, state } = await shownFor(async function* () {
    yield update({ messages: rowsAt([1, 2, 3, 4], 'x'.repeat(6_000_000)) }, { phase: 'done' });
  });
  expect(shown).toEqual(['3,4']);
  expect(state.dropped).toBe(2);
});

test('keeps what arrived just before a failure', async () => {
  const { shown, state } = await shownFor(async function* () {
    for (const offset of [1, 2, 3])
      yield update({ messages: rowsAt([offset]) }, { phase: 'live', behind: 5 });
    fail('topic-deleted', 'It was deleted.', 'Read it again.');
  });
  expect(shown.at(-1)).toBe('1,2,3');
  expect(state.problem?.code).toBe('topic-deleted');
});
