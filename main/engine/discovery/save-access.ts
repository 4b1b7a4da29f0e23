import type { Rule } from '../../../shared/contract/access.ts';
import { toJson } from '../store/store.ts';
import { planEntities, type CacheTarget } from './entities.ts';
import type { Survey } from './survey.ts';

/** Adds and deletes only the difference, since ACLs are many and seldom change. */
function saveAcls({ store, connection }: CacheTarget, acls: Rule[]): void {
  const saved = store.all<{ id: number; key: string }>(
    `SELECT rowid AS id, concat_ws(char(0), principal, permission, operation, resource_type, pattern_type, resource_name, host) AS key
     FROM cache_acls WHERE connection = @connection`,
    { connection },
  );
  const added = new Map(
    acls.map((acl) => {
      const { principal, permission, operation, resourceType, patternType, resourceName, host } = acl;
      return [
        [principal, permission, operation, resourceType, patternType, resourceName, host].join('\0'),
        acl,
      ];
    }),
  );
  for (const { id, key } of saved)
    if (!added.delete(key)) store.run('DELETE FROM cache_acls WHERE rowid = @id', { id });
  for (const acl of added.values()) {
    store.run(
      `INSERT INTO cache_acls
       VALUES (@connection, @principal, @permission, @operation, @resourceType, @patternType, @resourceName, @host)`,
      { connection, ...acl },
    );
  }
}

/** Saves ACLs and quotas, and the principals that they name. What could not be read keeps its last rows. */
export function saveAccess(target: CacheTarget, { acls, quotas }: Pick<Survey, 'acls' | 'quotas'>): void {
  const { store, connection } = target;
  if (acls.ok || acls.problem.code === 'acls-off') saveAcls(target, acls.ok ? acls.value : []);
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
  planEntities(
    target,
    'principal',
    principals.map(({ name }) => name),
  ).write();
}
