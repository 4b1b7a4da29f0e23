import { expect, test } from 'vitest';
import { paceOf, type Pace } from './pace.ts';

/** Surveys of a producer that makes 60 batches of 1,000 bytes a second, of which `through` a second arrive. */
function surveyed(through: number, seconds: number[], mostRead = Infinity): Pace {
  let pace: Pace | undefined;
  for (const second of seconds) {
    const writes = Array.from({ length: second * through }, (_, at) => ({
      partition: 0,
      bytes: 1000,
      records: 1,
      timeMs: (at * 1000) / 60,
      batch: { firstOffset: BigInt(at) } as never,
    })).slice(-mostRead);
    pace = paceOf(writes, { fromMs: writes[0]!.timeMs, toMs: second * 1000 }, second * 1000, pace);
  }
  return pace!;
}

test('a producer that keeps up is measured by its timestamps', () => {
  const { bytesPerSecond, behindMs } = surveyed(60, [300]);
  expect([Math.round(bytesPerSecond! / 1000), behindMs]).toEqual([60, null]);
});

test.each([Infinity, 100])(
  'a backlog is measured by what arrives, also from %d batches a survey',
  (mostRead) => {
    expect(surveyed(20, [300, 360], mostRead)).toMatchObject({
      bytesPerSecond: 20_000,
      behindMs: expect.closeTo(180_000, -2),
    });
  },
);
