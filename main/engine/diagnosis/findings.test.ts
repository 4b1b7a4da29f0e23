import { expect, test } from 'vitest';
import { findingsOf, type Case } from './findings.ts';
import { effectiveQuota, PRODUCE_QUOTA } from './quota.ts';

const NOW_MS = Date.UTC(2026, 0, 5, 12);
const ago = (minutes: number) => new Date(NOW_MS - minutes * 60_000).toISOString();

/** A star is the default entry. */
const rule = (user: string | null, clientId: string | null, value: number): any => ({
  user: user === '*' ? null : user,
  clientId: clientId === '*' ? null : clientId,
  defaults: [user === '*' && 'user', clientId === '*' && 'clientId'].filter(Boolean),
  values: { [PRODUCE_QUOTA]: value },
});
const quotaOf = (rules: any[], user: string | null, clientId: string | null) =>
  effectiveQuota('shop', rules, PRODUCE_QUOTA, { user, clientId });

test("quota rules win in the broker's order", () => {
  const rules = [
    ['ana', 'app'],
    ['ana', '*'],
    ['ana', null],
    ['*', 'app'],
    ['*', '*'],
    ['*', null],
    [null, 'app'],
    [null, '*'],
  ].map(([user, clientId], at) => rule(user!, clientId!, at));
  expect(rules.map((_, at) => quotaOf(rules.slice(at).reverse(), 'ana', 'app').value)).toEqual([
    0, 1, 2, 3, 4, 5, 6, 7,
  ]);
  expect(quotaOf(rules, 'ben', 'other').value).toBe(4);
  expect(quotaOf([rules[0], rules[5]], 'ana', null)).toMatchObject({ value: 5, unless: [rules[0]] });
});

const HEALTHY: Case = {
  writing: {
    bytes: 1e6,
    records: 1000,
    recordsPerBatch: 10,
    bytesPerBatch: 1e4,
    openTransactions: [],
    firstWrite: ago(15),
    lastWrite: ago(0),
    partitions: [0, 1].map((partition) => ({ partition, records: 500, bytes: 5e5 })),
  } as any,
  pace: { bytesPerSecond: 20_000, recordsPerSecond: 20, gapMs: 500, behindMs: null, surveyedMs: NOW_MS },
  usual: 20_000,
  silentMs: 100,
  isReplaced: false,
  partitions: [0, 1].map((partition) => ({ partition, leader: 1, replicas: 3, inSync: 3 })),
  quota: quotaOf([rule('ana', null, 100_000)], 'ana', 'app'),
  load: { bytesPerSecond: 20_000, producers: 1 },
  throttle: null,
};
const silent = { silentMs: 600_000, pace: { ...HEALTHY.pace, bytesPerSecond: 0 } };
const full = { load: { bytesPerSecond: 95_000, producers: 2 } };
const open = (minutes: number) => ({
  writing: {
    ...HEALTHY.writing,
    openTransactions: [{ partition: 0, startOffset: '7', lastWrite: ago(minutes) }] as any,
  },
});

test.each<[string, Partial<Case>, string[]]>([
  ['a healthy producer', {}, []],
  ['near its quota', full, ['At its quota']],
  [
    'near its quota, which the broker says does not hold it',
    { ...full, throttle: { ms: 0, source: 'Prometheus' } },
    [],
  ],
  ['far above its usual rate', { usual: 2000 }, ['Flooding']],
  ['fast with no history', { usual: null }, []],
  ['silent', silent, ['Stopped']],
  ['silent since another took over', { ...silent, isReplaced: true }, []],
  ['silent, as it often is', { ...silent, pace: { ...silent.pace, gapMs: 300_000 } }, []],
  ['in a fresh transaction', open(0.1), []],
  ['in a transaction older than any timeout', open(20), ['Hanging transaction']],
])('%s', (_, change, titles) =>
  expect(findingsOf({ ...HEALTHY, ...change }).map(({ title }) => title)).toEqual(titles),
);
