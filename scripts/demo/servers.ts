import type { StoreLogin } from '../../shared/contract/stores.ts';
import type { Sandbox } from '../sandbox/index.ts';
import { STEWARD } from '../sandbox/stores.ts';
import type { Call } from './engine.ts';

/** Adds the sandbox's stores and its Connect, or points them at where they are now. One that is not running is left alone. */
export async function addServers(
  call: Call,
  cluster: string,
  { postgres, opensearch, connect }: Sandbox,
): Promise<void> {
  const stores = await call('stores.list', { cluster });
  async function saveStore(name: string, url: string, login: StoreLogin | null) {
    if (stores.some((each) => each.name === name))
      await call('stores.update', { cluster, name, changes: { url, login } });
    else await call('stores.add', { cluster, name, url, login });
  }
  if (postgres)
    await saveStore('shop', postgres.url, {
      type: 'basic',
      username: STEWARD,
      password: { from: 'file', path: postgres.passwordFile },
    });
  if (opensearch) await saveStore('search', opensearch.url, null);
  if (!connect) return;
  const [name, { url }] = ['connect', connect];
  if ((await call('endpoints.list', { cluster })).some((each) => each.name === name))
    await call('endpoints.update', { cluster, name, changes: { url } });
  else await call('endpoints.add', { cluster, name, kind: 'connect', url });
}
