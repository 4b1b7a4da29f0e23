import type { Quota } from './contract/catalog.ts';
import type { EffectiveQuota } from './contract/diagnosis.ts';
import { formatQuota } from './format.ts';

/** As in "user billing with any client id". */
export function describeRule({ user, clientId, defaults }: Quota): string {
  const parts = [
    defaults.includes('user') ? 'the default user' : user !== null && `user ${user}`,
    defaults.includes('client-id') ? 'the default client id' : clientId !== null && `client id ${clientId}`,
  ];
  return parts.filter(Boolean).join(' with ');
}

export function describeQuota({ key, value, rule, unless }: EffectiveQuota): string {
  const settled =
    value === null || !rule
      ? 'no limit'
      : `${formatQuota(key, value)} on each broker, by the rule for ${describeRule(rule)}`;
  const [other] = unless;
  if (!other) return settled;
  return `${settled}, unless ${unless.length > 1 ? `one of ${unless.length} other rules` : `the rule for ${describeRule(other)}`} applies`;
}
