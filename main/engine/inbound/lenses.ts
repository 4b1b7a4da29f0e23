import { LISTED_FIELD, RUNNER_PREFIX, runnerOf } from '../../../shared/metadata/app-fields.ts';
import type { AppReceipt, LensesApp } from '../../../shared/contract/inbound-bodies.ts';
import type { Submitter } from '../../../shared/contract/intake.ts';
import { claimOf } from '../../../shared/metadata/evidence-fields.ts';
import { namedId } from '../../../shared/ids.ts';
import { fail, toProblem } from '../../../shared/problem.ts';
import { memberLists } from '../apps/members.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readFacts } from '../evidence/facts.ts';
import { refuseAt, type Draft } from '../intake/draft.ts';
import type { Intake } from '../intake/intake.ts';
import { sightOf } from '../tokens/sight.ts';
import { planLensesApp } from './lenses-plan.ts';
import { routeWriter } from './writing.ts';

const set = (subject: string, field: string, value: unknown): Draft => ({
  kind: 'set',
  subject,
  field,
  value,
});

/** As registering spells it, which leaves a login out. */
function runnerField(via: Connection, url: string, index: number): string | undefined {
  try {
    const lists = memberLists(via, { name: '', runners: [{ url }] }, () => {});
    return lists.find(({ prefix }) => prefix === RUNNER_PREFIX)?.members?.[0]?.field;
  } catch (error) {
    const { message, remedy } = toProblem(error);
    refuseAt(`runners.${index}`, 'bad-input', message, remedy);
  }
}

export function lensesApps(context: Context, intake: Intake) {
  const write = routeWriter(context, intake, 'lenses');
  /** A registration that starts an application afresh clears its past, so other replicas wait until the cache has it. */
  const starting = new Map<string, Promise<unknown>>();

  async function register(from: Submitter, app: LensesApp, lists: 'add' | 'update'): Promise<AppReceipt> {
    const via = await intake.catchUp(from.cluster);
    const { id, name, isNew, changes, warnings } = planLensesApp(context.store, via, app, lists);
    const key = `${via.workspace} ${id}`;
    const first = starting.get(key);
    if (first) return first.then(() => register(from, app, lists));
    // Adding leaves the list of the last update as it is, and that may name what this token is barred from.
    const own = lists === 'add' && !isNew ? changes.filter(({ field }) => field !== LISTED_FIELD) : changes;
    const writing = write(
      from,
      [app, lists],
      own.map(({ field, value }) => set(id, field, value)),
    );
    if (isNew) {
      const applied = writing.then(() => intake.catchUp(from.cluster)).catch(() => null);
      starting.set(
        key,
        applied.finally(() => starting.delete(key)),
      );
    }
    const outcome = (await writing) === 0 ? 'unchanged' : isNew ? 'new' : 'changed';
    return { id, name, outcome, warnings };
  }

  /** One that was removed already is still found, so that removing can be repeated. */
  async function find(from: Submitter, name: string) {
    const via = await intake.catchUp(from.cluster);
    const id = namedId('app', name.trim());
    if (!sightOf(context, { cluster: via.name, barredTags: from.barredTags }).shows(id))
      fail('barred', 'This token is barred from the application.', 'Use a token without that bar.');
    const facts = readFacts(context.store, via.workspace, { subject: id });
    if (facts.length === 0)
      fail('not-found', `No application is named ${name}.`, 'Check the spelling and the letter case.');
    const held = facts.filter(({ decided, value }) => decided && value).map(({ field }) => field);
    return { via, id, held };
  }

  return {
    register,
    async remove(from: Submitter, name: string): Promise<null> {
      const { id, held } = await find(from, name);
      // Left in place, one replica's new registration could clear what another has just given again.
      const ofReplicas = held.filter((field) => runnerOf(field) !== null || claimOf(field));
      await write(
        from,
        ['remove', id],
        [set(id, 'exists', false), ...ofReplicas.map((field) => set(id, field, null))],
      );
      return null;
    },
    async removeRunners(from: Submitter, name: string, urls: string[]): Promise<null> {
      const { via, id, held } = await find(from, name);
      const fields = new Set(urls.map((url, index) => runnerField(via, url, index)));
      await write(
        from,
        ['runners', id, urls],
        held.filter((field) => fields.has(field)).map((field) => set(id, field, null)),
      );
      return null;
    },
  };
}
