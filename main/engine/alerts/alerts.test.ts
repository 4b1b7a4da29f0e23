import { expect, onTestFinished, test } from 'vitest';
import { parseSpan, spanText } from '../../../shared/wording/alert.ts';
import { MINUTE_MS } from '../../../shared/time.ts';
import { deadAddress } from '../../../tests/support/connected-cli.ts';
import { serveHttp } from '../../../tests/support/http-server.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { recordCluster, type Contents } from '../../../tests/support/recorded-cluster.ts';
import type { Connection } from '../clusters/connections.ts';
import { Store } from '../store/store.ts';
import { claimUntold } from './incidents.ts';

/** A laptop whose refreshes and clock the test makes. */
async function watchedShop() {
  let nowMs = Date.UTC(2030, 0, 1);
  const laptop = openLaptop({ clock: () => nowMs });
  const store = new Store(laptop.dataDir);
  onTestFinished(() => store.close());
  await recordCluster(laptop, 'shop', {}, new Date(nowMs));
  // A recording raises no alerts.
  const key = store.count('UPDATE connections SET recording = 0 RETURNING id');
  const pass = (minutes: number) => (nowMs += minutes * MINUTE_MS);
  async function states() {
    await laptop.call('alerts.check', {});
    const all = await laptop.call('alerts.incidents', { state: 'all' });
    return all.map(({ state, ending }) => ending ?? state).join();
  }
  async function refresh(contents: Contents, minutes = 1) {
    await recordCluster(laptop, 'shop', contents, new Date(pass(minutes)));
    return states();
  }
  const lagOf = (lag: number | undefined, minutes = 1) =>
    refresh({ topics: { orders: { records: lag } }, groups: { 'billing[eu]': { orders: 0 } } }, minutes);
  const told = () => claimUntold({ store }, { key, name: 'shop' } as Connection).map(({ title }) => title);
  return { ...laptop, store, pass, states, refresh, lagOf, told };
}

test('a lag that wavers about its limit is one incident, told once', async () => {
  const { call, lagOf, told } = await watchedShop();
  await call('alerts.add', { kind: 'lag', target: 'billing[eu]', threshold: 100 });
  expect([await lagOf(500), await lagOf(50), await lagOf(500), told()]).toEqual(['', '', '', []]);
  expect([await lagOf(500), told()]).toEqual(['firing', ['billing[eu] is behind']]);
  expect([await lagOf(50), await lagOf(50, 4), await lagOf(500)]).toEqual([
    'recovering',
    'recovering',
    'firing',
  ]);
  expect([await lagOf(50), await lagOf(100, 5), told()]).toEqual(['recovering', 'resolved', []]);
  expect([await lagOf(500), await lagOf(500), told().length]).toEqual(['resolved', 'firing,resolved', 1]);
});

test('an unknown neither opens nor closes an incident, and nor does a second look at old figures', async () => {
  const { call, lagOf, refresh, pass, states } = await watchedShop();
  await call('alerts.add', { kind: 'lag', threshold: 100 });
  expect([await lagOf(500), await lagOf(undefined), await lagOf(500)]).toEqual(['', '', '']);
  pass(2);
  expect([await states(), await lagOf(500)]).toEqual(['', 'firing']);
  expect([await lagOf(50), await lagOf(undefined, 9), await lagOf(50)]).toEqual([
    'recovering',
    'unknown',
    'recovering',
  ]);
  pass(60);
  expect([await states(), await refresh({ unreached: ['billing[eu]'] })]).toEqual(['unknown', 'unknown']);
  expect(await refresh({})).toBe('gone');
});

test('a time lag that cannot be read is said to be so', async () => {
  const { call, lagOf } = await watchedShop();
  await call('alerts.add', { kind: 'lag-time', threshold: 1000, forMs: 0 });
  expect(await lagOf(500)).toBe('');
  expect(await call('alerts.rules', {})).toMatchObject([{ coverage: { matched: 1, unknown: 1 } }]);
});

test('a topic is silent once its ends have stood still, also through a sleep', async () => {
  const { call, refresh } = await watchedShop();
  await call('alerts.add', { kind: 'silence', threshold: 10 * MINUTE_MS, clearMs: 0 });
  const ends = (records: number | undefined, minutes: number) =>
    refresh({ topics: { orders: { records }, _schemas: { records: 1 } } }, minutes);
  expect([await ends(5, 1), await ends(6, 600), await ends(6, 9), await ends(undefined, 9)]).toEqual([
    '',
    '',
    '',
    '',
  ]);
  expect([await ends(6, 600), await ends(undefined, 1), await ends(7, 1)]).toEqual([
    'firing',
    'unknown',
    'resolved',
  ]);
});

test('partitions short of replicas are one incident for the cluster', async () => {
  const { call, refresh, store, states, told } = await watchedShop();
  await call('alerts.add', { kind: 'under-replicated', forMs: 0, clearMs: 0 });
  await call('alerts.add', { kind: 'offline', forMs: 0 });
  const contents = { topics: { a: {}, b: {} } };
  expect(await refresh(contents)).toBe('');
  store.run('UPDATE cache_topics SET under_replicated = 1');
  expect([await states(), told(), await refresh(contents)]).toEqual([
    'firing',
    ['2 partitions are under-replicated'],
    'resolved',
  ]);
});

test('an application that fails its check opens an incident, and one that is silent closes none', async () => {
  const { call, states, store } = await watchedShop();
  const runner = await serveHttp((_request, response) => response.writeHead(503).end());
  store.run('UPDATE connections SET recording = 1');
  await call('apps.register', { apps: [{ name: 'billing', runners: [{ url: runner.url }] }] });
  store.run('UPDATE connections SET recording = 0');
  await call('runners.allow', { hosts: [new URL(runner.url).host] });
  await call('alerts.add', { kind: 'app-health', forMs: 0, clearMs: 0 });
  await call('runners.check', {});
  expect(await states()).toBe('firing');
  runner.stop();
  await call('runners.check', {});
  expect(await states()).toBe('unknown');
});

test('a cluster that cannot be reached is an incident, which outlives a restart', async () => {
  const { call, dataDir } = openLaptop();
  await call('clusters.add', { name: 'away', bootstrap: [await deadAddress()] });
  await call('alerts.add', { kind: 'unreachable', forMs: 0 });
  await call('sync.run', {});
  const again = openLaptop({ dataDir });
  await again.call('sync.run', {});
  expect(await again.call('alerts.incidents', { state: 'all' })).toMatchObject([
    { title: 'away cannot be reached', state: 'firing', entity: null },
  ]);
});

test('tuning a rule keeps its incident; turning it off or removing it closes that', async () => {
  const { call, refusal, lagOf, states } = await watchedShop();
  const { id } = await call('alerts.add', { kind: 'lag', threshold: 100, forMs: 0 });
  await lagOf(500);
  expect(await call('alerts.edit', { id, threshold: 200 })).toMatchObject({ forMs: 0, target: '*' });
  expect(await states()).toBe('firing');
  expect(await refusal('alerts.add', { kind: 'lag', threshold: 200 })).toMatchObject({ code: 'rule-exists' });
  expect(await refusal('alerts.add', { kind: 'silence' })).toMatchObject({ code: 'bad-input' });
  await call('alerts.edit', { id, enabled: false });
  await call('alerts.remove', { id });
  expect(await states()).toBe('rule-changed');
  expect(await refusal('alerts.remove', { id })).toMatchObject({ code: 'unknown-rule' });
});

test('a length of time reads back as it was, and needs a unit', () => {
  for (const ms of [0, 1, 1500, 90_000, 3_600_000, 90_000_000]) expect(parseSpan(spanText(ms))).toBe(ms);
  expect(() => parseSpan('5')).toThrow('not a length of time');
});
