import { expect, test } from 'vitest';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { partitionLags, totalLag } from '../discovery/lag.ts';
import { commitKey } from './count.ts';
import { follow, type Earlier } from './follow.ts';
import { judge } from './verdict.ts';

const START_MS = Date.UTC(2030, 0, 1);
const RETENTION = { 'cleanup.policy': 'delete', 'retention.bytes': '1000' };

/** The group after a refresh every two minutes, each with a commit and an end offset. */
async function after(steps: [number, number][], topic = {}) {
  const laptop = openLaptop();
  for (const [index, [committed, records]] of steps.entries()) {
    const contents = {
      topics: { orders: { records, ...topic } },
      groups: { billing: { orders: committed } },
    };
    await recordCluster(laptop, 'shop', contents, new Date(START_MS + index * 120_000));
  }
  return (await laptop.call('groups.get', { cluster: 'shop', name: 'billing' }))!.group;
}

const steps = (text: string) =>
  text.split(' ').map((step) => step.split('/').map(Number) as [number, number]);

test.each([
  ['one look', '0/500', { verdict: 'unknown', readRate: null, catchUpMs: null }],
  ['the end', '500/500', { verdict: 'caught-up', severity: null }],
  ['four minutes still', '0/500 0/500 0/500', { verdict: 'unknown' }],
  ['six minutes still', '0/500 0/500 0/500 0/500', { verdict: 'stalled', severity: 'warning' }],
  ['a record after a quiet time', '9/9 9/9 9/9 9/9 9/50', { verdict: 'unknown' }],
  ['what may be a marker', '9/10 9/10 9/10 9/10', { verdict: 'unknown', severity: null }],
  [
    'a growing backlog',
    '0/500 120/740 240/980',
    { verdict: 'falling-behind', readRate: 1, writeRate: 2, catchUpMs: null },
  ],
  ['a shrinking one', '0/600 240/720 480/840', { verdict: 'catching-up', catchUpMs: 360_000 }],
  ['a level one', '0/5000 120/5125 240/5240', { verdict: 'behind', catchUpMs: null }],
  ['steps of commits', '0/10 1150/1200 2310/2400', { verdict: 'caught-up' }],
  ['a reset', '400/500 450/500 0/500', { verdict: 'unknown', readRate: null }],
  ['a commit past the end', '9/5 9/5 9/5 9/5', { verdict: 'unknown', lag: null }],
])('%s', async (_name, text, expected) => {
  expect(await after(steps(text))).toMatchObject(expected);
});

test('a backlog near retention.bytes is in danger, unless the topic is only compacted', async () => {
  expect(await after([[10, 100]], { bytes: 1000, config: RETENTION })).toMatchObject({
    verdict: 'losing-data',
  });
  expect(await after([[50, 100]], { bytes: 1000, config: RETENTION })).toMatchObject({ verdict: 'unknown' });
  const config = { ...RETENTION, 'cleanup.policy': 'compact' };
  expect(await after([[10, 100]], { bytes: 1000, config })).toMatchObject({ verdict: 'unknown' });
});

test.each(['PreparingRebalance', 'Reconciling'])('%s needs attention only when it lasts', (state) => {
  const first = follow({ trend: null, rows: [] }, { state, rows: [], nowMs: 0 });
  const later = follow({ trend: first.trend, rows: [] }, { state, rows: [], nowMs: 90_000 });
  const scene = { members: 2, total: totalLag([]), risk: () => null };
  expect(judge({ ...scene, ...first, nowMs: 0 })).toMatchObject({ verdict: 'rebalancing', severity: null });
  expect(judge({ ...scene, ...later, nowMs: 90_000 })).toMatchObject({
    verdict: 'rebalancing',
    severity: 'warning',
  });
});

test('a partition that rests is stalled only once it is further behind than those that move', () => {
  const verdictAt = (restingLagMs: number) => {
    const figures = {
      lag: 50,
      offsetLag: 50,
      backlog: 50,
      lost: 0,
      lagUnknown: null,
      uncounted: null,
      tally: null,
    };
    const row = {
      ...figures,
      topic: 'clicks',
      committed: 0n,
      endOffset: 50n,
      clientId: 'etl',
      openTransactionAt: null,
    };
    const rows = [
      { ...row, partition: 0, lagMs: 2_700_000, waitingSinceMs: 590_000 },
      { ...row, partition: 1, lagMs: restingLagMs, waitingSinceMs: 0 },
    ];
    const trend = { samples: [], rebalancingSinceMs: null };
    return judge({ nowMs: 600_000, members: 1, total: totalLag(rows), rows, trend, risk: () => null });
  };
  expect(verdictAt(2_600_000).verdict).toBe('unknown');
  expect(verdictAt(3_000_000)).toMatchObject({ verdict: 'stalled', severity: 'critical' });
});

/** The judgement after each refresh, half a minute apart, of a member that commits this many of 900 new records. */
function watch(reads: number[], { backlog = 0, aheadMs = 0, written = 900 } = {}) {
  const place = { topic: 'orders', partition: 0 };
  let earlier: Earlier = { trend: null, rows: [] };
  let [offset, end] = [0n, BigInt(backlog + 30)];
  return [0, ...reads].map((read, index) => {
    const nowMs = START_MS + index * 30_000;
    [offset, end] = [offset + BigInt(read), end + BigInt(index && written)];
    const records = Number(end - offset);
    const first = { offset, timeMs: nowMs + aheadMs - (records / 30) * 1000 };
    const tally = { uuid: null, startedMs: nowMs, from: offset, to: end, bytes: 0, records, first, open: [] };
    const counts = new Map([[commitKey(place, offset), { tally, uncounted: null }]]);
    const measured = partitionLags(
      { commits: [{ ...place, offset }], members: [] },
      { bounds: () => ({ start: 0n, end }), counts, nowMs },
    );
    const { rows, trend } = follow(earlier, { state: 'Stable', rows: measured, nowMs });
    earlier = { trend, rows: rows.map((row) => ({ ...row, committed: `${offset}`, endOffset: `${end}` })) };
    const total = totalLag(rows);
    return { ...total, ...judge({ nowMs, members: 1, total, rows, trend, risk: () => null }) };
  });
}

const times = (count: number, ...reads: number[]) => Array.from({ length: count }, () => reads).flat();

test('a group that was cured is catching up after three refreshes, at its new pace', () => {
  expect(watch([...times(12, 300), ...times(3, 1500)]).at(-1)).toMatchObject({
    verdict: 'catching-up',
    readRate: 50,
    catchUpMs: 271_500,
  });
});

test('a group that has hung is neither catching up nor reading as fast as records come', () => {
  expect(watch([...times(12, 900), 0, 0], { backlog: 30_000, written: 0 }).at(-1)).toMatchObject({
    verdict: 'unknown',
    reason: expect.stringContaining('no commit in the last 1 min'),
    catchUpMs: null,
  });
  expect(watch([...times(20, 900), 0, 0]).at(-1)).toMatchObject({ verdict: 'falling-behind', readRate: 0 });
});

test('a backlog that grows is not caught up, and needs attention once it is a minute old', () => {
  expect(watch(times(4, 300)).slice(2)).toMatchObject([
    { verdict: 'falling-behind', severity: null },
    { verdict: 'falling-behind', severity: 'warning' },
    { verdict: 'falling-behind', severity: 'warning' },
  ]);
});

test('a job that commits every three minutes does not swing between trends', () => {
  const verdicts = watch(times(8, 0, 0, 0, 0, 0, 5400)).map(({ verdict }) => verdict);
  expect(new Set(verdicts.slice(20))).toEqual(new Set(['caught-up', 'behind']));
});

test('a timestamp in the future gives no time lag, and hides no backlog', () => {
  const seen = watch(times(2, 150), { aheadMs: 3_600_000 });
  expect(seen[0]).toMatchObject({ verdict: 'unknown', lagMs: null });
  expect(seen[2]).toMatchObject({ verdict: 'falling-behind', severity: 'warning', lagMs: null });
});
