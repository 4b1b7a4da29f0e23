// What needs attention among stores, personal data, quality and policies.
import type { Attention } from '../../../shared/contract/diagnosis.ts';
import { plural } from '../../../shared/format.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { listFindings } from '../pii/findings.ts';
import { waitingPolicies } from '../policies/waiting.ts';
import { listStores } from '../stores/saved.ts';

export const stores = (context: Context, connection: Connection): Attention[] =>
  listStores(context, [connection]).flatMap(({ name, problem }) =>
    problem
      ? {
          cluster: connection.name,
          severity: 'warning',
          title: `Store cannot be read: ${name}`,
          text: problem.message,
          owner: null,
          about: { kind: 'store', name },
        }
      : [],
  );

export const policies = (context: Context, connection: Connection): Attention[] =>
  waitingPolicies(context, connection).map(({ name, label, text }) => ({
    cluster: connection.name,
    severity: 'warning',
    title: `${label}: policy ${name}`,
    text,
    owner: null,
    about: { kind: 'policy', name },
  }));

export function reviews({ store }: Context, connection: Connection): Attention[] {
  const open = listFindings(store, connection).filter(({ state }) => state === 'open');
  if (open.length === 0) return [];
  const topics = new Set(open.map(({ topic }) => topic));
  return [
    {
      cluster: connection.name,
      severity: 'info',
      title: `Personal data to review: ${plural(open.length, 'finding')}`,
      text: `In ${plural(topics.size, 'topic')}. A field is masked once its finding is accepted.`,
      owner: null,
      about: { kind: 'review', name: '' },
    },
  ];
}
