import { expect, onTestFinished, test } from 'vitest';
import type { Verdict } from '../../../shared/contract/quality.ts';
import { kafkaId } from '../../../shared/ids.ts';
import { parseCheck } from '../../../shared/metadata/quality-checks.ts';
import { MINUTE_MS } from '../../../shared/time.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { Connections } from '../clusters/connections.ts';
import { Store } from '../store/store.ts';
import { defined, withDefaults } from './definitions.ts';
import { addToHistory } from './history.ts';
import { outcome } from './outcome.ts';
import { dueTopics } from './schedule.ts';

const START_MS = Date.UTC(2030, 0, 1);

async function shop() {
  const clock = { nowMs: START_MS };
  const laptop = openLaptop({ clock: () => clock.nowMs });
  const store = new Store(laptop.dataDir);
  onTestFinished(() => store.close());
  await recordCluster(laptop, 'shop', { topics: { orders: {}, refunds: {}, logs: {} } }, new Date(START_MS));
  for (const topic of ['orders', 'refunds'])
    await laptop.call('quality.save', { topic, check: { kind: 'freshness', within: '5m' } });
  return { ...laptop, store, clock, connection: new Connections(store).choose('shop') };
}

test('history keeps a breach through coarsening, shows gaps, and stays bounded', async () => {
  const { call, store, clock, connection } = await shop();
  const topic = { connection, id: kafkaId('shop-id', 'topic', 'orders'), name: 'orders' };
  const run = (minute: number, state: Verdict, figure: number) =>
    addToHistory(
      store,
      topic,
      'freshness',
      outcome(state, '', { figure }),
      (clock.nowMs = START_MS + minute * MINUTE_MS),
    );
  const periods = async (span: '1h' | '30d') =>
    (await call('quality.history', { topic: 'orders', span }))[0]?.periods ?? [];
  run(0, 'ok', 1);
  run(1, 'breach', 9);
  run(3, 'ok', 2);
  expect((await periods('1h')).slice(-5).map(({ state }) => state)).toEqual([
    'unobserved',
    'ok',
    'breach',
    'unobserved',
    'ok',
  ]);
  run(24 * 60, 'ok', 3);
  expect((await periods('30d')).slice(-3)).toMatchObject([
    { state: 'breach', runs: 3, breaches: 1, figure: 9 },
    { state: 'unobserved', runs: 0, figure: null },
    { state: 'ok' },
  ]);
  run(60 * 24 * 60, 'ok', 4);
  expect(store.count('SELECT count(*) FROM quality_history')).toBe(2);
});

test("only this laptop's settings make a topic due", async () => {
  const { call, store, clock, connection } = await shop();
  const ranAtMs = new Map<string, number>();
  function dueAfter(minutes: number) {
    clock.nowMs += minutes * MINUTE_MS;
    const due = dueTopics({ store, now: () => new Date(clock.nowMs).toISOString() }, connection, ranAtMs);
    for (const { id } of due) ranAtMs.set(id, clock.nowMs);
    return due
      .map(({ name }) => name)
      .sort()
      .join();
  }
  expect(dueAfter(0)).toBe('');
  await call('quality.watch', { topic: 'orders', every: '2m' });
  expect([dueAfter(0), dueAfter(1), dueAfter(1)]).toEqual(['orders', '', 'orders']);
  await call('alerts.add', { kind: 'quality', target: 'ref*' });
  expect([dueAfter(0), dueAfter(4), dueAfter(2)]).toEqual(['refunds', 'orders', 'orders,refunds']);
  await call('quality.watch', { topic: 'orders', every: null });
  expect(dueAfter(60)).toBe('refunds');
});

test("a topic's own check replaces a default, and two policies' defaults both run", () => {
  const within = (span: string) => parseCheck({ kind: 'freshness', within: span });
  const names = (all: { name: string; policy: string | null }[]) =>
    all.map(({ name, policy }) => `${name} ${policy}`);
  expect(names(withDefaults([defined('freshness', within('1h'))], 'gold', [within('5m')]))).toEqual([
    'freshness null',
  ]);
  const gold = withDefaults([], 'gold', [within('5m')]);
  expect(names(withDefaults(gold, 'silver', [within('5m')]))).toEqual(['freshness gold']);
  expect(names(withDefaults(gold, 'silver', [within('1h')]))).toEqual([
    'freshness gold',
    'freshness@silver silver',
  ]);
});
