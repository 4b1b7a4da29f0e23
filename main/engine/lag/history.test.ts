import { expect, onTestFinished, test } from 'vitest';
import { kafkaId } from '../../../shared/ids.ts';
import { DAY_MS, MINUTE_MS } from '../../../shared/time.ts';
import { serveHttp } from '../../../tests/support/http-server.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { totalLag } from '../discovery/lag.ts';
import { Store } from '../store/store.ts';
import { recordHistory } from './history.ts';

const NOW_MS = Date.UTC(2030, 2, 1);
const iso = (minutesAgo: number) => new Date(NOW_MS - minutesAgo * MINUTE_MS).toISOString();

async function laptopWith(samples: [minutesAgo: number, lag: number | null, group?: string][]) {
  const laptop = openLaptop({ clock: () => NOW_MS });
  await laptop.call('clusters.add', { name: 'shop', bootstrap: ['kafka.invalid:9092'] });
  const store = new Store(laptop.dataDir);
  onTestFinished(() => store.close());
  const connection = store.count("UPDATE connections SET cluster_id = 'id' RETURNING id");
  store.transaction(() => {
    for (const [minutesAgo, lag, group = 'billing'] of samples) {
      const total = totalLag(
        lag === null ? [] : [{ lag, offsetLag: lag, lagMs: lag, lagUnknown: null, uncounted: null }],
      );
      const lags = new Map([[kafkaId('id', 'group', group), total]]);
      recordHistory({ store, connection, clusterId: 'id', time: iso(minutesAgo) }, lags);
    }
  });
  return {
    ...laptop,
    store,
    history: (spanMs: number) => laptop.call('groups.history', { name: 'billing', spanMs }),
  };
}

test('old history is thinned and then dropped, and keeps its peaks', async () => {
  const hourly = Array.from({ length: 40 * 24 }, (_, hour): [number, number] => [
    (40 * 24 - hour) * 60,
    hour === 500 ? 9999 : 1,
  ]);
  const { history, store } = await laptopWith([[41 * 1440, 5, 'gone'], ...hourly]);
  const { points } = await history(60 * DAY_MS);
  expect(points.length).toBeLessThan(7 * 24 + 23 * 4 + 5);
  expect(points[0]!.time >= iso(30 * 1440 + 60)).toBe(true);
  expect(points.filter(({ lag }) => lag > 1)).toMatchObject([{ lag: 9999, lagMs: 9999 }]);
  expect(store.count('SELECT count(*) FROM lag_series')).toBe(1);
});

test('a sleep, and a lag that was unknown, are gaps and not zero', async () => {
  const { history } = await laptopWith([
    [59, 1],
    [58, 2],
    [20, 3],
    [16, null],
    [12, null],
    [8, 4],
    [4, 5],
  ]);
  expect(await history(60 * MINUTE_MS)).toMatchObject({
    points: [1, 2, 3, 4, 5].map((lag) => ({ lag })),
    gaps: [
      { from: iso(58), until: iso(20) },
      { from: iso(20), until: iso(8) },
    ],
    prometheus: null,
  });
});

test('a Prometheus that fails leaves the gap, and says why', async () => {
  const { call, history } = await laptopWith([[1, 7]]);
  const { url } = await serveHttp((_request, response) => response.writeHead(503).end());
  await call('endpoints.add', { name: 'metrics', kind: 'prometheus', url });
  expect(await history(60 * MINUTE_MS)).toMatchObject({
    points: [{ lag: 7 }],
    gaps: [{ until: iso(1) }],
    prometheus: { problem: { code: 'endpoint-busy' } },
  });
});
