import type { Quota } from '../../../shared/contract/catalog.ts';
import type { EffectiveQuota } from '../../../shared/contract/diagnosis.ts';
import { QUOTAS } from '../catalog/access.ts';
import { inCluster, selectRows } from '../catalog/listing.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';

/** Null is "not known". */
export interface Client {
  user: string | null;
  clientId: string | null;
}

/** Quotas name a user without the principal's type. */
export const quotaUser = (principal: string | null): string | null =>
  principal?.replace(/^User:/, '') ?? null;

const levelOf = (rule: Quota, part: 'user' | 'clientId') =>
  rule.defaults.includes(part) ? 1 : (part === 'user' ? rule.user : rule.clientId) === null ? 2 : 0;
/** The broker's order: by the user first, and for each a name before the default before nothing. */
const rankOf = (rule: Quota) => levelOf(rule, 'user') * 3 + levelOf(rule, 'clientId');

export function effectiveQuota(cluster: string, rules: Quota[], key: string, client: Client): EffectiveQuota {
  const named = (rule: Quota) => [
    ...(levelOf(rule, 'user') === 0 ? [[rule.user, client.user]] : []),
    ...(levelOf(rule, 'clientId') === 0 ? [[rule.clientId, client.clientId]] : []),
  ];
  const possible = rules
    .filter(
      (rule) =>
        key in rule.values &&
        rankOf(rule) < 8 &&
        named(rule).every(([own, given]) => given === null || own === given),
    )
    .sort((a, b) => rankOf(a) - rankOf(b));
  const [rule = null, ...overridden] = possible.filter((each) =>
    named(each).every(([, given]) => given !== null),
  );
  return {
    cluster,
    key,
    value: rule?.values[key] ?? null,
    rule,
    overridden,
    unless: rule ? possible.slice(0, possible.indexOf(rule)) : possible,
  };
}

/** Whether a rule gives two clients one allowance between them. */
export const sharesAllowance = (rule: Quota, a: Client, b: Client): boolean =>
  (levelOf(rule, 'user') === 2 || (a.user !== null && a.user === b.user)) &&
  (levelOf(rule, 'clientId') === 2 || (a.clientId !== null && a.clientId === b.clientId));

/** Null if they have never been read. */
export function quotaRules(context: Context, { key, name }: Connection): Quota[] | null {
  const [part] = readParts(context.store, key, ['quotas']);
  return part?.syncedAt
    ? selectRows(context.store, QUOTAS, inCluster(context, name), { sort: 'user' })
    : null;
}
