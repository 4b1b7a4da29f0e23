// The endpoints and stores that the config declares. Every instance reads them, for its own cache.
import { attempt, fail } from '../../../shared/problem.ts';
import type { Duties } from '../../../shared/service/duties.ts';
import { EndpointSettings } from '../../../shared/contract/endpoints.ts';
import { StoreSettings } from '../../../shared/contract/stores.ts';
import type { Connection } from '../clusters/connections.ts';
import { sourceOf } from '../clusters/secrets/place.ts';
import { endConnect } from '../connect/read.ts';
import type { Context } from '../context.ts';
import { listEndpoints } from '../endpoints/saved.ts';
import { saveEndpoint } from '../endpoints/settings.ts';
import { saveLineage } from '../stores/save-catalog.ts';
import { listStores } from '../stores/saved.ts';
import { saveStore } from '../stores/settings.ts';
import { noteProblem } from './holdings.ts';

function accessOf({ login, tls }: Pick<Duties['stores'][number], 'login' | 'tls'>) {
  const files = Object.entries(tls ?? {}).map(([slot, path]) => [slot, { from: 'file', path }]);
  return {
    tls: tls && Object.fromEntries(files),
    login:
      login &&
      ('token' in login
        ? { type: 'bearer', token: sourceOf(login.token) }
        : { type: 'basic', username: login.username, password: sourceOf(login.password) }),
  };
}

interface Kind<Saved, Wanted> {
  kind: 'endpoint' | 'store';
  saved: Saved[];
  wanted: Wanted[];
  save: (wanted: Wanted, before: Saved | undefined) => Promise<Saved>;
  /** Ends what it showed. */
  end: (saved: Saved) => void;
}

/** One that was added to the data folder by hand is neither replaced nor removed. */
async function declare<Saved extends { key: number; name: string }, Wanted extends { name: string }>(
  context: Context,
  connection: Connection,
  { kind, saved, wanted, save, end }: Kind<Saved, Wanted>,
): Promise<void> {
  const { store } = context;
  const isDeclared = ({ key }: Saved) =>
    store.count(`SELECT count(*) FROM declared_${kind}s WHERE ${kind} = @key`, { key }) > 0;
  for (const each of saved.filter(isDeclared)) {
    if (wanted.some(({ name }) => name === each.name)) continue;
    end(each);
    store.run(`DELETE FROM ${kind}s WHERE id = @key`, { key: each.key });
  }
  for (const each of wanted) {
    const reply = await attempt(async () => {
      const before = saved.find(({ name }) => name === each.name);
      if (before && !isDeclared(before))
        fail(
          'name-taken',
          `The data folder has its own ${kind} named ${each.name}, which is used instead.`,
          `Take one of them out: headwater ${kind} remove ${each.name}`,
        );
      const { key } = await save(each, before);
      store.run(`INSERT OR IGNORE INTO declared_${kind}s VALUES (@key)`, { key });
    });
    noteProblem(context, connection, `The ${kind} ${each.name}`, reply.ok ? null : reply.problem);
  }
}

export async function declareServers(context: Context, connection: Connection, duties: Duties | undefined) {
  await Promise.all([
    declare(context, connection, {
      kind: 'endpoint',
      saved: listEndpoints(context, connection),
      wanted: duties?.endpoints ?? [],
      save: (each, before) =>
        saveEndpoint(context, connection, EndpointSettings.parse({ ...each, ...accessOf(each) }), before),
      end: (each) => endConnect(context, connection, each),
    }),
    declare(context, connection, {
      kind: 'store',
      saved: listStores(context, [connection]),
      wanted: duties?.stores ?? [],
      save: (each, before) =>
        saveStore(context, connection, StoreSettings.parse({ ...each, ...accessOf(each) }), before),
      end: (each) => saveLineage(context, each, []),
    }),
  ]);
}
