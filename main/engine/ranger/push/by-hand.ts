// One push from a laptop, which is planned, confirmed and recorded like any other change.
import type { PushPlan } from '../../../../shared/contract/ranger.ts';
import { plural } from '../../../../shared/format.ts';
import { attempt, fail, ProblemError, unwrap } from '../../../../shared/problem.ts';
import { recordWrite } from '../../activity/writes.ts';
import type { Connection } from '../../clusters/connections.ts';
import type { Context } from '../../context.ts';
import type { Courier } from '../../governance/courier.ts';
import { readProblemOf } from '../../governance/views.ts';
import { endpointClient } from '../client.ts';
import { savedRanger } from '../saved.ts';
import { applyPush, planPush, readTarget, type PushScope } from './push.ts';

export async function planByHand(context: Context, courier: Courier, chosen: Connection, scope: PushScope) {
  const { store, connections, closing } = context;
  const { endpoint, options } = savedRanger(context, chosen) ?? {};
  if (!endpoint)
    fail('no-ranger', `No Ranger server is saved for ${chosen.name}.`, 'Add it: headwater ranger add URL');
  // A tag that this laptop has not heard of would be taken off its topic.
  if (!chosen.recording) await courier.exchange(connections.governanceHost(chosen).key);
  const connection = connections.choose(chosen.name);
  if (connection.workspace === null)
    fail('not-synced', `${connection.name} has not been reached yet.`, 'Sync it first.');
  const unread = readProblemOf(context, connection);
  if (unread)
    throw new ProblemError({ ...unread, message: `The team's tags could not be read. ${unread.message}` });
  const client = endpointClient(context, endpoint, closing);
  const target = await readTarget(client, options?.service);
  return { client, connection, push: await planPush(store, connection, client, target, scope) };
}

export async function pushByHand(
  context: Context,
  { client, connection, push }: Awaited<ReturnType<typeof planByHand>>,
  fingerprint: string,
): Promise<PushPlan> {
  const { plan } = push;
  if (plan.fingerprint !== fingerprint)
    fail(
      'changed-since-plan',
      `Nothing was pushed, since the plan is now ${plan.fingerprint}, and not ${fingerprint}.`,
      'Read the new plan.',
    );
  if (plan.changes.length === 0) return plan;
  const steps = (confirmed: boolean) =>
    plan.changes.map(({ topic, tag, action }) => ({
      what: `Tag ${tag} on ${topic}`,
      before: action === 'add' ? null : 'present',
      after: action === 'add' ? 'present' : null,
      beforeText: null,
      afterText: null,
      note: null,
      confirmed,
    }));
  const end = recordWrite(context, connection, {
    action: 'ranger-tags',
    topic: null,
    fields: [],
    detail: `Push ${plural(plan.changes.length, 'change')} of tags to ${plan.service} in Ranger`,
    outcome: 'started',
    steps: steps(false),
    noUndo: 'Change the tags in the catalog, and push again.',
  });
  const reply = await attempt(() => applyPush(client, push));
  end(reply.ok ? { outcome: 'done', steps: steps(true) } : { outcome: 'failed', problem: reply.problem });
  unwrap(reply);
  return plan;
}
