import { expect, test } from 'vitest';
import type { Survey } from '../../discovery/survey.ts';
import { atOnce } from '../../timing/slices.ts';
import { advance, Doubt, type Mark } from './advance.ts';
import { readingsOf, type TopicReading } from './reading.ts';

function at(
  start: number,
  end: number,
  bytes: number | null,
  more: Partial<TopicReading> = {},
): TopicReading {
  return {
    uuid: 'a',
    shrinks: false,
    logs: [[start, end, bytes, 1]],
    stored: bytes,
    storedGuessed: false,
    commits: [],
    ...more,
  };
}
const reading = (offset: number): Partial<TopicReading> => ({ commits: [['g', { 0: offset }]] });

/** What came between the last two readings. An undefined one did not list the topic. */
function after(first: Mark | undefined, ...rest: (TopicReading | undefined)[]) {
  const before = rest.slice(0, -1).reduce((mark, next) => advance(mark, next, false).mark, first);
  const { written, read } = advance(before, rest.at(-1), false);
  return { in: [written.bytes, written.doubts], out: read.get('g')?.records ?? 0 };
}

const GUESSED = Doubt.BYTES_GUESSED;

test.each([
  ['growth is exact', [at(0, 10, 1000), at(0, 15, 1700)], [700, 0]],
  ['retention hides the growth', [at(0, 10, 9000), at(0, 20, 10_000), at(20, 50, 3100)], [3000, GUESSED]],
  [
    'compaction hides the growth',
    [at(0, 0, 0), at(0, 10, 1000), at(0, 30, 1100, { shrinks: true })],
    [2000, GUESSED],
  ],
  ['deletion alone is no traffic', [at(0, 10, 1000), at(10, 10, 0)], [0, 0]],
  ['a recreated topic starts at nothing', [at(0, 10, 1000), at(0, 12, 60, { uuid: 'b' })], [60, 0]],
  ['a truncated log is no traffic', [at(0, 10, 1000), at(0, 8, 800)], [0, 0]],
  ['an old topic that becomes visible is none', [undefined, at(500, 900, 4000)], [0, 0]],
  ['a topic that was hidden goes on', [at(0, 10, 1000), undefined, at(0, 11, 1100)], [100, GUESSED]],
  [
    'an offline partition catches up',
    [at(0, 10, 1000), at(0, 0, 1000, { logs: [null] }), at(0, 30, 3000)],
    [2000, 0],
  ],
  [
    'without sizes the bytes are unknown',
    [at(0, 10, null), at(0, 20, null)],
    [0, Doubt.BYTES_UNKNOWN | Doubt.STORAGE_UNKNOWN],
  ],
])('traffic in: %s', (_name, [first, ...rest], expected) => {
  expect(after(first, ...rest).in).toEqual(expected);
});

test.each([
  ['a reset backwards is none', [at(0, 90, 900, reading(80)), at(0, 90, 900, reading(10))], 0],
  [
    'reading again counts again',
    [at(0, 90, 900, reading(80)), at(0, 90, 900, reading(10)), at(0, 90, 900, reading(90))],
    80,
  ],
  ['what retention took was not read', [at(50, 90, 400, reading(5)), at(50, 90, 400, reading(60))], 10],
  ['a new group is not charged the whole log', [at(0, 90, 900), at(0, 100, 1000, reading(100))], 10],
  [
    'a commit left from before a recreation stops at the end',
    [at(0, 90, 900, reading(90)), at(0, 4, 40, { ...reading(90), uuid: 'b' })],
    4,
  ],
  [
    'a group that did not answer catches up',
    [at(0, 90, 900, reading(10)), at(0, 90, 900), at(0, 90, 900, reading(70))],
    60,
  ],
])('traffic out: %s', (_name, [first, ...rest], expected) => {
  expect(after(first, ...rest).out).toBe(expected);
});

test('storage counts every replica, and says when one had to be guessed', () => {
  const partitions = [{ partition: 0, leader: 1, replicas: [1, 2, 3], inSync: [1, 2, 3] }];
  const storedWith = (...sizes: number[]) => {
    const survey = {
      topics: { found: [{ name: 't', uuid: 'a', partitions }] },
      groups: { found: { listed: [] } },
      offsets: { found: { start: new Map(), end: new Map() } },
      configs: { found: new Map() },
      sizes: { found: new Map(sizes.map((bytes, at) => [at + 1, [{ topic: 't', partition: 0, bytes }]])) },
    };
    return atOnce(readingsOf(survey as unknown as Survey)).get('t');
  };
  expect(storedWith(100, 100, 70)).toMatchObject({ stored: 270, storedGuessed: false });
  expect(storedWith(100, 90)).toMatchObject({ stored: 290, storedGuessed: true });
  expect(storedWith()).toMatchObject({ stored: null });
});
