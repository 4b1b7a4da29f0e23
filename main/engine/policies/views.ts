import type { Policy, PolicyDetail } from '../../../shared/contract/policies.ts';
import { namedId } from '../../../shared/ids.ts';
import { sentenceOf } from '../../../shared/policies/definition.ts';
import { targetOf, type PseudonymiseSettings } from '../../../shared/policies/pseudonymise.ts';
import { isReached } from '../audit/subject.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { loadProgress } from '../copies/progress.ts';
import { policyWords } from '../duties/policy-word.ts';
import { countMade, madeBy } from './made.ts';
import { digest, noSuchPolicy, Roster, type Mandate } from './roster.ts';
import { entitiesOf, statesOf } from './states.ts';
import { definitionOf } from './team.ts';
import { runnersOf } from './whereabouts.ts';

export const offerFingerprint = ({ connection, text, targets }: Mandate): string =>
  digest([connection.clusterId, text, targets.map(({ id }) => id)]);

function view(
  context: Context,
  roster: Roster,
  name: string,
  inService = policyWords(context, roster.connection),
) {
  const { store } = context;
  const { connection } = roster;
  const [team, approval, runs] = [roster.team.get(name), roster.approvals.get(name), roster.runs(name)];
  const live = runs ? approval : undefined;
  const teams = team && definitionOf(name, team.text);
  const shown = definitionOf(name, (live ?? team ?? approval ?? noSuchPolicy(name)).text);
  const mandate = shown.ok ? roster.mandate(name, roster.usualBasis(name)) : null;
  const made = approval ? madeBy(store, approval.id) : [];
  const entities = entitiesOf(
    mandate ?? { connection, targets: [], outside: [] },
    made,
    live?.pending ?? [],
    live ? statesOf(store, live.id) : new Map<never, never>(),
  );
  const unreadable = [shown, teams].find((reply) => reply?.ok === false);
  const service = inService(name, team?.text);
  const summary: Policy = {
    cluster: connection.name,
    id: namedId('policy', name),
    name,
    description: mandate?.definition.description || null,
    tag: mandate?.definition.when.tag ?? null,
    action: mandate?.definition.do ?? null,
    sentence: mandate && sentenceOf(mandate.definition),
    status: !team ? 'removed' : !live ? 'unapproved' : live.text === team.text ? 'approved' : 'edited',
    problem: live?.problem ?? unreadable?.problem ?? null,
    automatic: live?.automatic ?? false,
    runners: runnersOf(context, roster, name),
    tagged: entities.filter(({ tagged }) => tagged).length,
    outside: mandate?.outside.length ?? 0,
    failing: entities.filter(({ state }) => state === 'failed').length,
    pending: live?.pending.map(({ title }) => title) ?? [],
    made: made.length,
    ...(service && { service }),
  };
  return { summary, entities, made, mandate, isReadable: Boolean(teams?.ok) };
}

/** `ever` leaves out those that were never approved here or in the service. */
export function listPolicies(
  context: Context,
  connection: Connection,
  which: 'all' | 'ever' = 'all',
): Policy[] {
  if (!isReached(connection)) return [];
  const roster = new Roster(context.store, connection);
  const inService = policyWords(context, connection);
  const leftovers = [...roster.approvals.values()].filter(({ id }) => countMade(context.store, id) > 0);
  return [...new Set([...roster.team.keys(), ...leftovers.map(({ name }) => name)])]
    .filter((name) => which === 'all' || roster.approvals.has(name) || inService(name, undefined))
    .sort((a, b) => a.localeCompare(b))
    .map((name) => view(context, roster, name, inService).summary);
}

function copiesOf({ store }: Context, { connection, definition, targets }: Mandate): PolicyDetail['copies'] {
  if (definition.do !== 'pseudonymise' || !isReached(connection)) return [];
  return targets
    .map(({ id, name }) => ({ entity: id, topic: targetOf(definition.with as PseudonymiseSettings, name) }))
    .filter(({ topic }) => loadProgress(store, connection, topic));
}

export function policyDetail(context: Context, roster: Roster, name: string): PolicyDetail {
  const { summary, entities, made, mandate, isReadable } = view(context, roster, name);
  const [team, approval] = [roster.team.get(name), roster.approvals.get(name)];
  const offer = isReadable ? roster.mandate(name, 'latest') : null;
  return {
    ...summary,
    entities,
    text: team?.text ?? null,
    conflict: team?.conflict ?? false,
    approval:
      approval?.active && team ? { text: approval.text, scope: approval.scope, time: approval.time } : null,
    offer: offer && {
      fingerprint: offerFingerprint(offer),
      entities: offer.targets.map(({ id, name }) => ({ id, name })),
    },
    owned: made.map(({ entity, label }) => ({ entity, label })),
    copies: mandate ? copiesOf(context, mandate) : [],
  };
}
