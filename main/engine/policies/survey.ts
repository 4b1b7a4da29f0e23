// The dry run of a mandate: what its action wants, and the plan of each change.
import { Change, type Plan } from '../../../shared/contract/changes.ts';
import { formatSome } from '../../../shared/format.ts';
import { uniqueBy } from '../../../shared/lists.ts';
import { attempt, fail } from '../../../shared/problem.ts';
import { subjectOf } from '../audit/subject.ts';
import type { Services } from '../capability.ts';
import type { Planned } from '../changes/plan.ts';
import type { Context } from '../context.ts';
import { failing, inWords, type Intent, type PolicyScene, type Proposal, type Standing } from './action.ts';
import { actionOf } from './actions/index.ts';
import { approvalsOf, setPending, type Pending } from './approvals.ts';
import type { Log } from './log.ts';
import { claimMade, forgetMade, handOverMade, madeBy } from './made.ts';
import { Roster, type Mandate } from './roster.ts';
import { definitionOf } from './team.ts';

export interface Wanted extends Pending {
  proposal: Proposal;
  planned: Planned;
  /** As it is shown. It has no id until it is kept. */
  plan: Plan;
}

export interface Survey {
  scene: PolicyScene<unknown>;
  wanted: Wanted[];
  work: NonNullable<Intent['work']>;
  states: Standing[];
}

export function inBrief(title: string, { steps }: Plan): string {
  const lines = steps.map(
    ({ what, before, after }) => `${after === null ? 'remove' : before === null ? 'add' : 'change'} ${what}`,
  );
  return `${title} (${formatSome(lines)})`;
}

function sceneOf(
  context: Context,
  services: Services,
  roster: Roster,
  mandate: Mandate,
): PolicyScene<unknown> {
  const { store } = context;
  const { of, connection, name, definition, approval, targets } = mandate;
  const lookedAt = context.now();
  const pinned = approval && definitionOf(name, approval.text);
  const owner = approval && pinned?.ok && pinned.value.do === definition.do ? approval.id : null;
  // A text that is not approved gives nothing up.
  const keeper = of === 'latest' ? null : owner;
  return {
    context,
    services,
    connection,
    targets,
    policy: { name, tag: definition.when.tag, automatic: of === 'approved' && Boolean(approval?.automatic) },
    settings: definition.with,
    made: owner === null ? [] : madeBy(store, owner),
    forget(key) {
      if (keeper !== null) forgetMade(store, keeper, key, lookedAt);
    },
    handOver(key, peer) {
      const heir = roster.approvals.get(peer);
      if (keeper !== null && heir) handOverMade(store, keeper, key, heir.id);
    },
    peers: () =>
      roster
        .running()
        .filter((peer) => peer.name !== name && peer.definition.do === definition.do)
        .map((peer) => ({
          name: peer.name,
          tag: peer.definition.when.tag,
          settings: peer.definition.with,
          targets: peer.targets,
        })),
  };
}

/** Refuses a plan that the policy may no longer want, and enters what the change makes. */
function witnessOf(
  context: Context,
  mandate: Mandate,
  signature: string,
  wanted: Wanted,
  log: Log,
): Planned['witness'] {
  const { store } = context;
  const { of, name, connection } = mandate;
  return (change) => {
    const roster = new Roster(store, subjectOf(context, connection.name));
    const approval = roster.approvals.get(name);
    if (
      !approval ||
      roster.runs(name) !== (of === 'approved') ||
      roster.signature(roster.mandate(name, of)) !== signature
    )
      fail(
        'changed-since-plan',
        `Nothing was changed, since the tags or the approval of ${name} are no longer as the plan found them.`,
        'Make a new plan, and check it again.',
      );
    const settle = claimMade(context, approval.id, change, wanted.proposal, wanted.plan.steps);
    return (ending) => {
      const { title, fingerprint, entities } = wanted;
      const entity = entities.length === 1 ? entities[0] : null;
      settle(ending);
      if (ending.problem)
        return log({ level: 'error', entity, change, text: `${title}: ${inWords(ending.problem)}` });
      log({ level: 'change', entity, change, text: inBrief(title, wanted.plan) });
      const { pending = [] } = approvalsOf(store, connection).get(name) ?? {};
      setPending(
        store,
        approval.id,
        pending.filter((each) => each.fingerprint !== fingerprint),
      );
    };
  };
}

/** It changes no server. A change that cannot be planned fails its own entities, and no others. */
export async function survey(
  context: Context,
  services: Services,
  { roster, mandate, log, signal }: { roster: Roster; mandate: Mandate; log: Log; signal: AbortSignal },
): Promise<Survey> {
  const { planChange, toPlan } = await import('../changes/plan.ts');
  const scene = sceneOf(context, services, roster, mandate);
  const signature = roster.signature(mandate);
  const {
    proposals = [],
    work = [],
    states = [],
  } = await actionOf(mandate.definition.do).plan(scene, signal);
  const found: Survey = { scene, work, states: [...states], wanted: [] };
  const queue = [...proposals];
  for (const proposal of queue) {
    signal.throwIfAborted();
    const { entities } = proposal;
    const reply = await attempt(() => {
      const { data, error } = Change.safeParse(proposal.change);
      if (!data) fail('bad-policy', `${error.issues[0]?.message}.`, "Correct the policy's settings.");
      return planChange(context, mandate.connection.name, data);
    });
    if (!reply.ok) {
      found.states.push(...failing(entities, reply.problem));
      continue;
    }
    const planned = reply.value;
    if (planned.draft.steps.length === 0) continue;
    const { title } = planned.draft;
    planned.draft.title = `${title} (policy ${mandate.name})`;
    const plan = toPlan('', planned);
    if (scene.policy.automatic && plan.confirm !== null && proposal.parts) {
      queue.push(...proposal.parts);
      continue;
    }
    const wanted = { title, fingerprint: plan.fingerprint, entities, proposal, planned, plan };
    planned.witness = witnessOf(context, mandate, signature, wanted, log);
    found.wanted.push(wanted);
  }
  // The last word on an entity counts.
  return { ...found, states: uniqueBy(found.states, (each) => each.entity) };
}
