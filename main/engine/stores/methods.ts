import type { storeMethods, StoreSchema } from '../../../shared/contract/stores.ts';
import type { Capability } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import { rejoinConnects } from '../connect/read.ts';
import { securitiesInUse } from '../endpoints/saved.ts';
import { Serial } from '../timing/serial.ts';
import { fromJson } from '../store/store.ts';
import { tidyAccess } from './address.ts';
import { datasetDetail, listDatasets } from './datasets.ts';
import { readCatalog, refreshStore } from './refresh.ts';
import { saveLineage } from './save-catalog.ts';
import { chooseStore, listStores, storeSecurity, toDataStore, type SavedStore } from './saved.ts';
import { saveStore } from './settings.ts';

const ROUND_MS = 5000;
const REFRESH_EVERY_MS = 300_000;
const RETRY_AFTER_MS = 60_000;

export const storeCapability: Capability<typeof storeMethods> = (context) => {
  const { store, connections, closing } = context;
  const readings = new Serial<string>();
  const underWay = new Set<string>();
  const refresh = (name: string, signal: AbortSignal) =>
    readings.run(name, () => {
      underWay.add(name);
      return refreshStore(context, name, signal).finally(() => underWay.delete(name));
    });

  function isDue({ name, checkedAt, problem }: SavedStore): boolean {
    if (underWay.has(name)) return false;
    if (checkedAt === null) return true;
    // A refused login is not repeated often: that can lock an account.
    const pauseMs =
      problem?.code === 'store-login'
        ? 3 * REFRESH_EVERY_MS
        : problem?.retriable
          ? RETRY_AFTER_MS
          : REFRESH_EVERY_MS;
    return Math.abs(Date.parse(context.now()) - Date.parse(checkedAt)) >= pauseMs;
  }

  async function refreshAll(stores: SavedStore[], signal: AbortSignal): Promise<void> {
    await Promise.all(stores.map(({ name }) => refresh(name, signal)));
    if (stores.length > 0) context.emit({ type: 'changed' });
  }
  const beside = (connection: Connection) => listStores(context, [connection]);

  return {
    afterSync: (connection, signal) => refreshAll(beside(connection), signal),
    keeper: (connection, signal) => () =>
      refreshAll(beside(connection).filter(isDue), signal).then(() => ROUND_MS),
    methods: {
      'stores.list': ({ cluster }) => listStores(context, connections.select(cluster)).map(toDataStore),
      'stores.add': async ({ cluster, ...settings }) =>
        toDataStore(await saveStore(context, connections.choose(cluster), settings)),
      async 'stores.update'({ cluster, name, changes }) {
        const before = chooseStore(context, name, cluster);
        const { url = before.url, login = before.login, tls = before.tls } = changes;
        const connection = connections.choose(before.cluster);
        return toDataStore(await saveStore(context, connection, { name, url, login, tls }, before));
      },
      async 'stores.remove'({ cluster, name }) {
        const saved = chooseStore(context, name, cluster);
        store.transaction(() => {
          saveLineage(context, saved, []);
          store.run('DELETE FROM stores WHERE id = @key', { key: saved.key });
        });
        await connections.vault.release(storeSecurity(saved), securitiesInUse(context));
        return null;
      },
      async 'stores.try'({ cluster, name, ...access }) {
        const tried = { ...tidyAccess(access), name, cluster: connections.choose(cluster).name };
        const { summary, gaps } = await readCatalog(context, tried, closing);
        return { summary, gaps };
      },
      async 'stores.test'({ cluster, name }) {
        await refresh(chooseStore(context, name, cluster).name, closing);
        await rejoinConnects(context, closing);
        return toDataStore(chooseStore(context, name));
      },
      'stores.schemas'({ cluster, name }) {
        const { key } = chooseStore(context, name, cluster);
        const row = store.get<{ schemas: string }>(
          'SELECT schemas FROM cache_store_schemas WHERE store = @key',
          { key },
        );
        return fromJson<StoreSchema[]>(row?.schemas ?? null) ?? [];
      },
      'datasets.list': (input) => listDatasets(context, input),
      'datasets.get': (ref) => datasetDetail(context, ref),
    },
  };
};
