import type { RangerOptions } from '../../shared/contract/ranger.ts';
import { RANGER_PASSWORD, type RangerContents } from './ranger.ts';

/** As in `item('ana @analysts #auditors', 'consume describe')`: a user, a group and a role. */
export function item(who: string, accesses: string, more: object = {}) {
  const named = (mark: RegExp) => who.split(' ').flatMap((each) => mark.exec(each)?.[1] ?? []);
  return {
    users: named(/^([^@#].*)/),
    groups: named(/^@(.*)/),
    roles: named(/^#(.*)/),
    accesses: accesses.split(' ').map((type) => ({ type, isAllowed: true })),
    ...more,
  };
}

/** `on` is as in `topic orders pay*`. */
export function policy(id: number, name: string, on: string, rest: object) {
  const [key = '', ...values] = on.split(' ');
  return { id, name, isEnabled: true, resources: { [key]: { values } }, ...rest };
}

export const shopRanger = (): Partial<RangerContents> => ({
  policies: {
    prod_kafka: [
      policy(1, 'all - topic', 'topic *', { policyItems: [item('kafka', 'kafka_admin')] }),
      policy(2, 'Orders', 'topic orders', {
        policyItems: [item('billing', 'consume'), item('checkout clerk', 'publish', { delegateAdmin: true })],
      }),
      policy(3, 'Analytics', 'topic orders customers clicks*', {
        policyItems: [item('@analysts', 'consume')],
      }),
      policy(4, 'Billing’s groups', 'consumergroup billing*', { policyItems: [item('billing', 'consume')] }),
      policy(5, 'Office hosts', 'topic customers', {
        policyItems: [item('support', 'consume', { conditions: [{ type: 'ip-range', values: ['10.1.*'] }] })],
      }),
    ],
    tags: [
      policy(20, 'Personal data', 'tag PII', {
        policyItems: [item('#privacy', 'kafka:consume hive:select')],
        denyPolicyItems: [item('@analysts', 'kafka:consume')],
      }),
      policy(21, 'Open data', 'tag Open', { policyItems: [item('@public', 'kafka:consume')] }),
    ],
  },
  users: [
    { name: 'ana', groups: ['analysts'] },
    { name: 'bo', groups: ['analysts', 'Payments'] },
    { name: 'cy', groups: ['Payments'] },
  ],
  groups: [{ name: 'analysts', description: 'Reporting and forecasts' }, { name: 'Payments' }],
  roles: [{ name: 'privacy', users: [{ name: 'dpo' }] }],
});

/** The input of `endpoints.add`. The password is in RANGER_TEST_PASSWORD. */
export function rangerEndpoint(url: string, ranger: Partial<RangerOptions> = {}, username = 'admin') {
  process.env.RANGER_TEST_PASSWORD = RANGER_PASSWORD;
  const password = { from: 'env', variable: 'RANGER_TEST_PASSWORD' } as const;
  return { kind: 'ranger', name: 'prod', url, ranger, login: { type: 'basic', username, password } } as const;
}
