import { toJson } from '../store/store.ts';
import { replaceEntities, type CacheTarget } from './entities.ts';
import type { Survey } from './survey.ts';

/** Saves ACLs and quotas, and the principals that they name. What could not be read keeps its last rows. */
export function saveAccess(target: CacheTarget, { acls, quotas }: Pick<Survey, 'acls' | 'quotas'>): void {
  const { store, connection } = target;
  if (acls.ok || acls.problem.code === 'acls-off') {
    store.run('DELETE FROM cache_acls WHERE connection = @connection', { connection });
  }
  for (const acl of acls.ok ? acls.value : []) {
    store.run(
      `INSERT INTO cache_acls
       VALUES (@connection, @principal, @permission, @operation, @resourceType, @patternType, @resourceName, @host)`,
      { connection, ...acl },
    );
  }
  if (quotas.ok) {
    store.run('DELETE FROM cache_quotas WHERE connection = @connection', { connection });
    for (const { defaults, values, ...entity } of quotas.value) {
      store.run('INSERT INTO cache_quotas VALUES (@connection, @user, @clientId, @ip, @defaults, @limits)', {
        connection,
        ...entity,
        defaults: toJson(defaults),
        limits: toJson(values),
      });
    }
  }
  const principals = store.all<{ name: string }>(
    `SELECT principal AS name FROM cache_acls WHERE connection = @connection
     UNION SELECT 'User:' || user FROM cache_quotas
       WHERE connection = @connection AND user NOT NULL AND NOT instr(defaults, '"user"')`,
    { connection },
  );
  replaceEntities(
    target,
    'principal',
    principals.map(({ name }) => name),
  );
}
