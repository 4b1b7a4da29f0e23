import { needsOf, type Need } from '../../../shared/policies/wording.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { listPolicies } from './views.ts';

/** What this laptop's policies need of a person, from SQLite alone. */
export const waitingPolicies = (
  context: Context,
  connection: Connection,
): (Need & { id: string; name: string })[] =>
  listPolicies(context, connection, 'ever').flatMap((policy) =>
    needsOf(policy).map((need) => ({ id: policy.id, name: policy.name, ...need })),
  );
