import { attempt } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { kindOf } from './address.ts';
import type { Catalog } from './catalog.ts';
import { readIndexes } from './elasticsearch/read.ts';
import { readPostgres } from './postgres/read.ts';
import { saveCatalog } from './save-catalog.ts';
import { listStores, type SavedStore } from './saved.ts';
import type { Reachable } from './secrets.ts';

export const readCatalog = (context: Context, store: Reachable, signal: AbortSignal): Promise<Catalog> =>
  (kindOf(store.url) === 'postgres' ? readPostgres : readIndexes)(context, store, signal);

const identityOf = ({ key, url, login, tls }: SavedStore) => JSON.stringify([key, url, login, tls]);

/** Reads a store's catalog into the cache. A failure is saved as its state, and leaves the last catalog as it is. */
export async function refreshStore(context: Context, name: string, signal = context.closing): Promise<void> {
  const saved = listStores(context).find((each) => each.name === name);
  if (!saved) return;
  const reply = await attempt(() => readCatalog(context, saved, signal));
  signal.throwIfAborted();
  context.store.transaction(() => {
    // It may have been edited or removed meanwhile.
    if (!listStores(context).some((each) => identityOf(each) === identityOf(saved))) return;
    if (reply.ok) return saveCatalog(context, saved, reply.value);
    context.store.run('UPDATE stores SET checked_at = @time, problem = @problem WHERE id = @key', {
      key: saved.key,
      time: context.now(),
      problem: JSON.stringify(reply.problem),
    });
  });
}
