import { needsOf, serviceSentence, serviceTrouble, type Need } from '../../../shared/policies/wording.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { listPolicies } from './views.ts';

/** What this laptop's policies, and the service's, need of a person, from SQLite alone. */
export const waitingPolicies = (
  context: Context,
  connection: Connection,
): (Pick<Need, 'label' | 'text'> & { id: string; name: string })[] =>
  listPolicies(context, connection, 'ever').flatMap((policy) => {
    const { id, name, service } = policy;
    const trouble = service?.live && serviceTrouble(service);
    const there = trouble ? [{ label: `In the service, ${trouble}`, text: serviceSentence(service) }] : [];
    return [...needsOf(policy), ...there].map((need) => ({ id, name, ...need }));
  });
