// How each entity of a policy stands, by its last plan and by what its work reported.
import type { EntityState, PolicyEntity } from '../../../shared/contract/policies.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store/store.ts';
import type { Made, Standing } from './action.ts';
import { actionOf } from './actions/index.ts';
import type { Pending } from './approvals.ts';
import type { Mandate } from './roster.ts';
import { entityName, toTarget } from './targets.ts';

export type States = Map<string, { state: EntityState; detail: string | null }>;
type Source = 'plan' | 'work';

/** Without a source, the work's word counts, unless the plan failed. */
export const statesOf = (store: Store, approval: number, source: Source | null = null): States =>
  new Map(
    store
      .all<{ entity: string; state: EntityState; detail: string | null }>(
        `SELECT entity, state, detail FROM policy_states WHERE approval = @approval AND source = coalesce(@source, source)
         ORDER BY source = 'plan' AND state = 'failed', source = 'work' AND detail NOT NULL`,
        { approval, source },
      )
      .map(({ entity, ...standing }) => [entity, standing]),
  );

export function setState(
  store: Store,
  approval: number,
  source: Source,
  { entity, state, detail }: Standing,
): void {
  store.run('INSERT OR REPLACE INTO policy_states VALUES (@approval, @entity, @source, @state, @detail)', {
    approval,
    source,
    entity,
    state,
    detail,
  });
}

export function replacePlanStates(store: Store, approval: number, states: Standing[]): void {
  store.run("DELETE FROM policy_states WHERE approval = @approval AND source = 'plan'", { approval });
  for (const standing of states) setState(store, approval, 'plan', standing);
}

/** Notes that work has these entities, so that each is released when it leaves. */
export function enlist(store: Store, approval: number, entities: string[]): void {
  store.run(
    `INSERT OR IGNORE INTO policy_states SELECT @approval, value, 'work', 'idle', NULL FROM json_each(@entities)`,
    { approval, entities: JSON.stringify(entities) },
  );
}

export function markStopped(store: Store, approval: number): void {
  store.run(
    "UPDATE policy_states SET state = 'idle' WHERE approval = @approval AND source = 'work' AND state = 'working'",
    { approval },
  );
}

/** Lets the action clear up after each entity that its work had and that is no target now. */
export function releaseOthers(
  context: Context,
  { connection, name, definition, approval, targets }: Mandate,
): void {
  if (!approval) return;
  const released = context.store.all<{ entity: string }>(
    `DELETE FROM policy_states WHERE approval = @approval AND source = 'work'
       AND entity NOT IN (SELECT value FROM json_each(@kept)) RETURNING entity`,
    { approval: approval.id, kept: JSON.stringify(targets.map(({ id }) => id)) },
  );
  for (const { entity } of released)
    actionOf(definition.do).release?.({ context, connection, policy: name }, entity);
}

const URGENCY: EntityState[] = ['failed', 'outside', 'pending', 'working', 'idle', 'ok'];

/** What needs a person comes first. */
export function entitiesOf(
  { connection, targets, outside }: Pick<Mandate, 'connection' | 'targets' | 'outside'>,
  made: Made[],
  pending: Pending[],
  states: States,
): PolicyEntity[] {
  const waiting = new Map(pending.flatMap(({ title, entities }) => entities.map((id) => [id, title])));
  const tagged = new Set([...targets, ...outside].map(({ id }) => id));
  const barred = new Set(outside.map(({ id }) => id));
  function standing(id: string): Pick<PolicyEntity, 'state' | 'detail'> {
    const [known, title] = [states.get(id), waiting.get(id)];
    if (barred.has(id))
      return { state: 'outside', detail: 'It has the tag, but is outside the approved scope.' };
    if (title !== undefined && known?.state !== 'failed') return { state: 'pending', detail: title };
    return (
      known ?? {
        state: 'idle',
        detail: tagged.has(id) ? null : 'What the policy made for it is still there.',
      }
    );
  }
  const served = made.flatMap(({ entity }) => toTarget(entity, connection.clusterId)?.id ?? []);
  return [...new Set([...tagged, ...served])]
    .map((id) => ({
      id,
      kind: toTarget(id, connection.clusterId)?.kind ?? 'unknown',
      name: entityName(id),
      tagged: tagged.has(id),
      ...standing(id),
    }))
    .sort((a, b) => URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state));
}
