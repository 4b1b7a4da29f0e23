import type { PolicyRef, RangerStatus } from '../contract/ranger.ts';
import { formatSome, plural } from '../format.ts';

/** As in: tag policy 20 “PII”. Ranger's own pages and its audit log go by the number. */
export const describePolicy = ({ id, name, kind, zone, overrides }: PolicyRef): string =>
  `${overrides ? 'override ' : ''}${kind === 'tag' ? 'tag ' : ''}policy ${id} “${name}”${zone ? ` of the zone ${zone}` : ''}`;

export const describePolicies = (policies: PolicyRef[]): string => formatSome(policies.map(describePolicy));

export function describeRead({ read }: Pick<RangerStatus, 'read'>): string {
  if (!read) return 'Not read yet';
  const some = (count: number | null, one: string) => (count === null ? [] : plural(count, one));
  const parts = [
    plural(read.policies, 'policy', 'policies'),
    plural(read.tagPolicies, 'tag policy', 'tag policies'),
    some(read.tagged, 'tagged resource'),
    some(read.users, 'user'),
    some(read.groups, 'group'),
    some(read.roles, 'role'),
  ];
  return `${read.service} has ${parts.flat().join(', ')}`;
}
