import type { Acl, Quota } from '../../../shared/contract/catalog.ts';
import type { Context } from '../context.ts';
import { inCluster, selectRows } from './listing.ts';

export const ACLS = {
  columns: `c.name AS cluster, principal, permission, operation, resource_type AS resourceType,
    pattern_type AS patternType, resource_name AS resourceName, host`,
  from: 'cache_acls JOIN connections c ON c.id = connection',
  sorts: {
    principal: 'principal COLLATE NOCASE',
    cluster: 'c.name',
    permission: 'permission',
    operation: 'operation',
    resourceType: 'resource_type',
    resourceName: 'resource_name COLLATE NOCASE',
    host: 'host',
  },
  tieBreak: 'principal, resource_type DESC, resource_name, operation, pattern_type, permission, host, c.id',
  toResult: (row: Acl) => row,
  text: "concat_ws(' ', principal, permission, operation, resource_type, pattern_type, resource_name, host)",
};

export const QUOTAS = {
  columns: 'c.name AS cluster, user, client_id AS clientId, ip, defaults, limits',
  from: 'cache_quotas JOIN connections c ON c.id = connection',
  sorts: {
    user: 'user COLLATE NOCASE',
    clientId: 'client_id COLLATE NOCASE',
    cluster: 'c.name',
    producer_byte_rate: "limits ->> 'producer_byte_rate'",
    consumer_byte_rate: "limits ->> 'consumer_byte_rate'",
    request_percentage: "limits ->> 'request_percentage'",
  },
  tieBreak: 'user, client_id, ip, defaults, c.id',
  toResult: ({
    defaults,
    limits,
    ...row
  }: Omit<Quota, 'defaults' | 'values'> & { defaults: string; limits: string }): Quota => ({
    ...row,
    defaults: JSON.parse(defaults) as string[],
    values: JSON.parse(limits) as Quota['values'],
  }),
  text: "concat_ws(' ', user, client_id, ip, limits)",
};

/** As Kafka matches: the exact name, the literal `*`, or a prefix. Case matters and nothing else is a wildcard. */
export function aclsCovering(
  context: Context,
  cluster: string,
  resourceType: string,
  resourceName: string,
): Acl[] {
  const where = inCluster(context, cluster);
  const name = where.bind(resourceName);
  where.add(`resource_type = ${where.bind(resourceType)}`);
  where.add(
    `iif(pattern_type = 'PREFIXED', instr(${name}, resource_name) = 1, resource_name IN (${name}, '*'))`,
  );
  return selectRows(context.store, ACLS, where, { sort: 'principal' });
}

/** The ACLs that name a principal or everyone, and the quotas that name it. */
export function principalDetail(context: Context, cluster: string, principal: string) {
  const acls = inCluster(context, cluster);
  acls.add(`principal IN (${acls.bind(principal)}, 'User:*')`);
  const quotas = inCluster(context, cluster);
  quotas.add(`'User:' || user = ${quotas.bind(principal)}`);
  return {
    acls: selectRows(context.store, ACLS, acls, { sort: 'resourceType', descending: true }),
    quotas: selectRows(context.store, QUOTAS, quotas, { sort: 'user' }),
  };
}
