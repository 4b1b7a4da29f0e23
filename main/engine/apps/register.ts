import type { ListMode, Registered, Registration } from '../../../shared/contract/apps.ts';
import { edgeOf } from '../../../shared/metadata/evidence-fields.ts';
import { plural } from '../../../shared/format.ts';
import { parseId } from '../../../shared/ids.ts';
import { fail, problem, ProblemError, type Problem } from '../../../shared/problem.ts';
import { entityVia } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { Courier } from '../governance/courier.ts';
import { placeOf } from '../governance/edits.ts';
import { publisher } from '../governance/publisher.ts';
import { collisionsOf } from './claims.ts';
import { loadApps } from './load.ts';
import type { Warn } from './members.ts';
import { planRegistration, type Plan } from './plan.ts';

/** One application of a file. `read` throws a problem if it is unusable. */
export interface Entry {
  /** Names it in a message, as in "billing (line 4)". */
  label: string;
  read: (warn: Warn) => Registration;
}

const MAX_NAMES_SHOWN = 8;

/** A misspelt topic would draw an edge to nothing, and nothing else would say so. */
function unseenTopics({ store }: Context, via: Connection, plans: Plan[]): Problem[] {
  const rows = store.all<{ subject: string }>(
    "SELECT subject FROM cache_entities WHERE connection = @key AND kind = 'topic'",
    { key: via.key },
  );
  const visible = new Set(rows.map(({ subject }) => subject));
  const used = plans.flatMap(({ id, changes }) =>
    changes.flatMap(({ field, value }) => {
      const edge = value ? edgeOf(id, field) : null;
      return edge ? [edge.from, edge.to] : [];
    }),
  );
  const names = [...new Set(used)].flatMap((id) => {
    const topic = visible.has(id) ? null : parseId(id);
    return topic?.clusterId === via.clusterId ? topic.name : [];
  });
  if (names.length === 0 || visible.size === 0) return [];
  const shown = names.slice(0, MAX_NAMES_SHOWN).join(', ') + (names.length > MAX_NAMES_SHOWN ? ', …' : '');
  const message = `The last refresh of ${via.name} did not see ${plural(names.length, 'topic')}: ${shown}.`;
  return [problem('not-visible', message, 'They are registered all the same. Check their spelling.')];
}

/** Registers every usable entry in one transaction. If there is none, it fails and writes nothing. */
export async function registerApps(
  context: Context,
  courier: Courier,
  { cluster, lists, wait }: { cluster?: string | undefined; lists: ListMode; wait: boolean },
  entries: Entry[],
): Promise<Registered> {
  const { store, connections } = context;
  const { apply, deliver } = publisher(context, courier);
  const anyApp = () => entityVia([connections.choose(cluster)], 'app://any');
  // What a list removes depends on what the team has written, so a file reads that first.
  if (anyApp().connection.workspace === null || (wait && lists === 'update')) await deliver([anyApp()], true);
  const via = connections.choose(cluster);
  placeOf(context, anyApp());

  const [rejected, warnings, plans] = [[] as Problem[], [] as Problem[], new Map<string, Plan>()];
  for (const { label, read } of entries) {
    const about = (message: string) => (label ? `${label}: ${message}` : message);
    const warn: Warn = (message, remedy) => warnings.push(problem('registration', about(message), remedy));
    try {
      const plan = planRegistration(store, via, read(warn), lists, warn);
      if (plans.has(plan.id))
        fail(
          'bad-input',
          'An earlier entry has the same name.',
          'Merge the two, or give each a name of its own.',
        );
      plans.set(plan.id, plan);
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      rejected.push({ ...error.problem, code: 'bad-entry', message: about(error.problem.message) });
    }
  }
  const [first, ...others] = rejected;
  if (first && plans.size === 0) {
    const more =
      others.length > 0
        ? ` The other ${plural(others.length, 'entry', 'entries')} cannot be used either.`
        : '';
    throw new ProblemError({ ...first, message: first.message + more });
  }

  const planned = [...plans.values()].map((plan) => ({ ...plan, entity: entityVia([via], plan.id) }));
  const edits = planned.flatMap(({ entity, changes }) => changes.map((change) => ({ ...change, entity })));
  const result = await apply(
    planned.map(({ entity }) => entity),
    edits,
    wait,
  );
  const written = store.all<{ subject: string }>(
    `SELECT DISTINCT subject FROM json_each(@events) e CROSS JOIN decisions d ON d.workspace = @workspace AND d.id = e.value`,
    { workspace: via.workspace, events: JSON.stringify(result.events) },
  );
  const changed = new Set(written.map(({ subject }) => subject));
  return {
    ...result,
    apps: planned.map(({ id, name, isNew }) => ({
      name,
      outcome: isNew ? 'new' : changed.has(id) ? 'changed' : 'unchanged',
    })),
    rejected,
    warnings: [...warnings, ...unseenTopics(context, via, planned)],
    collisions: collisionsOf(loadApps(store, via), new Set(planned.map(({ name }) => name))),
  };
}
