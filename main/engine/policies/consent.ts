// Approving and revoking. Both are local, whatever the topic says.
import { formatSome, plural } from '../../../shared/format.ts';
import { fail } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { endApproval, saveApproval } from './approvals.ts';
import { logOf } from './log.ts';
import { countMade } from './made.ts';
import type { Roster } from './roster.ts';
import { releaseOthers, replacePlanStates } from './states.ts';
import { definitionOf } from './team.ts';
import { offerFingerprint } from './views.ts';
import { announce, retract } from './whereabouts.ts';

export interface Terms {
  fingerprint: string;
  patterns: string[];
  automatic: boolean;
}

/** Clears what the approved text left on this laptop, but not the list of what it made. */
function standDown(context: Context, roster: Roster, name: string): void {
  const approval = roster.approvals.get(name);
  if (!approval) return;
  if (definitionOf(name, approval.text).ok)
    releaseOthers(context, { ...roster.offer(name, approval.text), targets: [] });
  replacePlanStates(context.store, approval.id, []);
}

export function approve(
  context: Context,
  roster: Roster,
  name: string,
  { fingerprint, patterns, automatic }: Terms,
): void {
  const { store } = context;
  const offer = roster.mandate(name, 'latest');
  const { connection, text, definition, targets, approval: earlier } = offer;
  if (offerFingerprint(offer) !== fingerprint)
    fail(
      'changed-since-plan',
      `Nothing was approved, since the text of ${name} or what has its tag has changed meanwhile.`,
      'Read it again.',
    );
  const pinned = earlier && definitionOf(name, earlier.text);
  const isOtherAction = earlier && !(pinned?.ok && pinned.value.do === definition.do);
  if (isOtherAction && countMade(store, earlier.id) > 0)
    fail(
      'has-leftovers',
      `${name} now has another action, and what it made under the earlier one is still there.`,
      `Withdraw that first: headwater policy revoke ${name} --withdraw`,
    );
  store.transaction(() => {
    if (isOtherAction) standDown(context, roster, name);
    saveApproval(context, connection, {
      name,
      text,
      automatic,
      scope: { entities: targets.map(({ id }) => id), patterns },
    });
    announce(context, connection, name, text, earlier?.lastRun ?? null);
    const more = patterns.length > 0 ? ` and whatever fits ${formatSome(patterns)}` : '';
    const changes = automatic ? 'Changes may apply by themselves.' : 'Changes wait for a person.';
    logOf(
      context,
      connection,
      name,
    )({ text: `Approved for ${plural(targets.length, 'entity', 'entities')}${more}. ${changes}` });
  });
}

export function revoke(
  context: Context,
  roster: Roster,
  name: string,
  text = 'The approval was revoked.',
): void {
  const approval = roster.approvals.get(name);
  if (!approval?.active) return;
  context.store.transaction(() => {
    endApproval(context.store, approval.id);
    standDown(context, roster, name);
    retract(context, roster.connection, name);
    logOf(context, roster.connection, name)({ text });
  });
}

/** Or a later policy of the same name would wake the old text. */
export function revokeRemoved(context: Context, roster: Roster): void {
  for (const name of roster.approvals.keys())
    if (!roster.team.has(name))
      revoke(context, roster, name, 'The team removed it, which ends its approval.');
}
