import { expect, onTestFinished, test } from 'vitest';
import { dutyRoll } from '../../../shared/wording/duty.ts';
import { ServiceConfig } from '../../../shared/service/config.ts';
import { openInstance } from '../../../tests/support/instance.ts';
import { filesHolding, scratchDir } from '../../../tests/support/scratch.ts';
import type { Context } from '../context.ts';
import { parseEvent } from '../governance/events.ts';
import { writeLedger } from '../governance/ledger.ts';
import { Store } from '../store/store.ts';
import { openingOf } from './alert-events.ts';
import { listInstances, wordFinder } from './instances.ts';
import { useOwnTables } from './own-tables.ts';
import { statusOf, type Posting } from './post.ts';
import { statusId } from './status.ts';
import { sweepings } from './sweep.ts';

const NOW_MS = Date.parse('2026-05-01T12:00:00Z');
const minutesAgo = (minutes: number) => new Date(NOW_MS - minutes * 60_000).toISOString();

/** A workspace to which records are written as if they came from the topic. */
function board() {
  const store = new Store(scratchDir());
  onTestFinished(() => store.close());
  store.run("INSERT INTO workspaces (id, cluster_id, topic) VALUES (1, 'c', 't')");
  const at = (minutes: number, instance = 'a') =>
    ({ store, now: () => minutesAgo(minutes), serving: { instance } }) as Context;
  const put = ({ key, value }: Posting) =>
    writeLedger(store, 1, (ledger) => {
      const event = parseEvent(Buffer.from(value ?? ''));
      if (event.kind !== 'bad') ledger.receive(event, Buffer.from(key), null);
    });
  function announce(name: string, minutes: number, held: Record<string, number[]> = {}, more = {}) {
    const duties = Object.entries(held).map(([group, partitions]) => ({
      group,
      label: group,
      shared: true,
      partitions,
      failing: false,
    }));
    const said = {
      name,
      version: '1',
      startedAt: minutesAgo(5000),
      stopped: false,
      everyMs: 60_000,
      duties,
      problems: [],
    };
    put(statusOf(at(minutes), statusId('instance', name), { ...said, ...more }));
  }
  return { at, put, announce };
}

test('tells running from silent and stopped, gives a partition to its latest claimant, and ignores rubbish', () => {
  const { at, put, announce } = board();
  announce('killed', 2, { audit: [0, 1], checks: [0] });
  announce('heir', 0.1, { audit: [0, 1, 2], checks: [] });
  announce('quiet', 4, { scans: [0] });
  announce('done', 1, { policies: [0] }, { stopped: true });
  announce('future', -600);
  announce('immortal', 9000, {}, { everyMs: 1e15 });
  put(statusOf(at(0), statusId('instance', 'rubbish'), { name: ['x'] }));

  const instances = listInstances(at(0), 1);
  expect(instances.map(({ name, state }) => `${name} ${state}`)).toEqual([
    'heir running',
    'killed running',
    'future silent',
    'quiet silent',
    'done stopped',
  ]);
  const roll = dutyRoll(
    instances.map((each) => ({ ...each, cluster: 'test' })),
    [{ group: 'audit', state: 'failing' }],
  );
  expect(roll.map(({ state }) => state)).toEqual(['failing', 'running']);
  expect(roll.map(({ label, holders }) => [label, holders.map(({ instance }) => instance)])).toEqual([
    ['audit', ['heir']],
    ['checks', ['killed']],
  ]);
  const isLive = (instance: string, group: string) => wordFinder(at(0), 1)({ instance, group }).live;
  expect([
    isLive('heir', 'audit'),
    isLive('heir', 'checks'),
    isLive('quiet', 'scans'),
    isLive('nobody', 'audit'),
  ]).toEqual([true, false, false, false]);
});

test('one instance sweeps away old instances, and ends the incidents of a duty that no config has', () => {
  const { at, put, announce } = board();
  announce('a', 0, { kept: [] });
  announce('b', 0);
  announce('restarting', 5, { paused: [0] }, { stopped: true });
  announce('earlier', 60, { dropped: [0] }, { stopped: true });
  announce('ancient', 2000);
  for (const group of ['kept', 'paused', 'dropped']) {
    const about = {
      incident: group,
      rule: 'offline *',
      kind: 'offline' as const,
      name: '*',
      entity: null,
      title: 't',
      detail: 'd',
      since: minutesAgo(90),
    };
    put(openingOf(at(90), { ...about, clusterId: 'c', cluster: 'prod', closedAt: null, ending: null }));
    const state = { instance: 'earlier', group, openedAt: minutesAgo(90), state: 'firing', unknownWhy: null };
    put(statusOf(at(90), statusId('incident', 'c', group), { ...about, ...state }));
  }
  expect(sweepings(at(0, 'b'), 1)).toEqual([]);
  expect(
    sweepings(at(0, 'a'), 1).map(({ key, value }) => [String(key), value && JSON.parse(value).data.ending]),
  ).toEqual([
    ['alert-dropped-resolved', 'rule-changed'],
    ['service/instance/ancient', null],
    ['service/incident/c/dropped', null],
  ]);
});

test.each([
  [{ health: { hosts: ['a b.invalid'] } }, 'health.hosts.0', 'is not a host'],
  [{ alerts: [{ kind: 'lag' }] }, 'alerts.0.over', 'needs this limit'],
  [{ alerts: [{ kind: 'lag-time', over: 500 }] }, 'alerts.0.over', 'not a length of time'],
  [{ alerts: [{ kind: 'offline' }, { kind: 'offline' }] }, 'alerts.1', 'twice'],
  [{ audit: [{ topic: 'logs', timeZone: 'Mars' }] }, 'audit.0.timeZone', 'Europe/Berlin'],
  [{ policies: [{ name: 'p', digest: 'abc' }] }, 'policies.0.digest', '--for-service'],
  [{ personalData: { topics: [] } }, 'personalData.topics', '1'],
  [{ stores: [{ name: 's', url: 'postgres://me:secret@db.invalid/shop' }] }, 'stores.0.url', 'under `login`'],
])('the config refuses %j', (duty, path, words) => {
  const [issue] = ServiceConfig.safeParse({ duties: [duty] }).error?.issues ?? [];
  expect([issue?.path.join('.'), issue?.message]).toEqual([
    `duties.0.${path}`,
    expect.stringContaining(words),
  ]);
});

test('a declared store goes when it leaves the config, and one that was added by hand stays', async () => {
  const url = 'postgres://db.invalid/shop';
  const login = { username: 'headwater', password: { env: 'SHOP_PASSWORD' } };
  const first = await openInstance('a', {
    background: false,
    clusters: [{ name: 'test', bootstrap: ['kafka.invalid:9092'] }],
    config: { duties: [{ stores: [{ name: 'shop', url, login }] }] },
  });
  await first.call('stores.add', { name: 'mine', url: 'postgres://me@db.invalid/mine' });
  await expect
    .poll(() => first.call('stores.list', {}))
    .toMatchObject([
      { name: 'mine' },
      { name: 'shop', login: { password: { from: 'env', variable: 'SHOP_PASSWORD' } } },
    ]);
  await first.engine.close();
  const second = await openInstance('a', {
    background: false,
    dataDir: first.dataDir,
    clusters: [],
    config: {},
  });
  expect(await second.call('stores.list', {})).toMatchObject([{ name: 'mine' }]);
});

test("a service's own tables neither keep an erased value in the file nor are lost with it", () => {
  const dataDir = scratchDir();
  const store = new Store(dataDir);
  onTestFinished(() => store.close());
  useOwnTables(store);
  store.run("INSERT INTO quality_watches VALUES (1, 'orders', '5m')");
  store.run("INSERT INTO workspaces (id, cluster_id, topic) VALUES (1, 'c', 'hunter2')");
  store.run('DELETE FROM workspaces');
  expect(filesHolding(dataDir, 'hunter2')).not.toEqual([]);
  expect([store.scrub(), filesHolding(dataDir, 'hunter2')]).toEqual([true, []]);
  expect(store.count('SELECT count(*) FROM quality_watches')).toBe(1);
});
