import type { Security } from '../../../shared/contract/clusters.ts';
import type { StoreSettings } from '../../../shared/contract/stores.ts';
import { namedId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { securitiesInUse } from '../endpoints/saved.ts';
import { kindOf, tidyAccess } from './address.ts';
import { chooseStore, listStores, storeSecurity, type SavedStore, type StoreAccess } from './saved.ts';

const withSecrets = ({ url, login }: StoreAccess, sealed: Security): StoreAccess => ({
  url,
  login:
    login?.type === 'basic'
      ? { ...login, password: sealed.registry?.password ?? null }
      : login && { ...login, token: sealed.registryBearer?.token ?? login.token },
  tls: sealed.registryTls ?? null,
});

/** Inserts, or replaces `before`, whose catalog stays until the next is read. */
export async function saveStore(
  context: Context,
  connection: Connection,
  { name, ...given }: StoreSettings,
  before?: SavedStore,
): Promise<SavedStore> {
  const { store, connections } = context;
  const access = tidyAccess(given);
  const kind = kindOf(access.url);
  if (before && before.kind !== kind)
    fail('bad-input', `The address is of another kind of server than ${name}.`, 'Add it as a new store.');
  const sealed = await connections.vault.seal(storeSecurity(access));
  try {
    return store.transaction(() => {
      const rival = !before && listStores(context).find((each) => each.name === name);
      if (rival)
        fail(
          'name-taken',
          `${rival.cluster} already has a store named ${name}.`,
          'Choose another name, or remove that one.',
        );
      store.run(
        `INSERT INTO stores (connection, name, kind, subject, settings) VALUES (@connection, @name, @kind, @subject, @settings)
         ON CONFLICT DO UPDATE SET settings = @settings, checked_at = NULL, problem = NULL`,
        {
          connection: connection.key,
          name,
          kind,
          subject: namedId(kind, name),
          settings: JSON.stringify(withSecrets(access, sealed)),
        },
      );
      return chooseStore(context, name);
    });
  } finally {
    // Drops the old secrets if the save succeeded, and the new ones if it did not.
    for (const security of before ? [sealed, storeSecurity(before)] : [sealed])
      await connections.vault.release(security, securitiesInUse(context));
  }
}
