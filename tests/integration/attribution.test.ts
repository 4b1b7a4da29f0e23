import { expect, test } from 'vitest';
import { describeLine, measureAttribution, shareRight } from '../../scripts/bench/attribution/measure.ts';
import { scratchDir } from '../support/scratch.ts';

test('no level of evidence names a wrong writer, and the request log names nearly all', async () => {
  const outcomes = await measureAttribution(scratchDir());
  expect(
    outcomes.flatMap(({ lines }) => lines.filter(({ verdict }) => verdict === 'wrong').map(describeLine)),
  ).toEqual([]);
  for (const outcome of outcomes)
    expect(shareRight(outcome), outcome.level.name).toBeGreaterThanOrEqual(outcome.level.target ?? 0);
}, 900_000);
