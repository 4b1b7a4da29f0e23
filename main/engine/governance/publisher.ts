import type { EditResult } from '../../../shared/contract/governance.ts';
import { storageProblem } from '../../../shared/storage-problems.ts';
import type { ResolvedEntity } from '../catalog/entities.ts';
import type { Context } from '../context.ts';
import type { Courier } from './courier.ts';
import { loadDecisions } from './decisions.ts';
import { commitEdits, type Edit } from './edits.ts';
import { sortableTime } from './events.ts';
import { markAllFailed } from './outbox.ts';
import { readProblemOf, undelivered } from './views.ts';

export const plain = ({ connection, ...entity }: ResolvedEntity) => entity;

const distinct = (entities: ResolvedEntity[]) => [
  ...new Map(entities.map(({ connection }) => [connection.key, connection])).values(),
];

/** Commits edits, sends them, and says how far they got. */
export function publisher(context: Context, courier: Courier) {
  const { store, connections } = context;

  async function deliver(entities: ResolvedEntity[], wait: boolean): Promise<void> {
    const hosts = new Set(distinct(entities).map((connection) => connections.governanceHost(connection).key));
    const sending = Promise.all([...hosts].map((key) => courier.exchange(key)));
    if (wait) await sending;
    else sending.catch((error: unknown) => context.closing.aborted || context.logError('governance', error));
  }

  function outcome(entities: ResolvedEntity[], events: string[]): EditResult {
    const waiting = new Map(
      distinct(entities).flatMap((connection) => [...undelivered(context, connection)]),
    );
    const byState = Object.groupBy(
      events.flatMap((id) => waiting.get(id) ?? []),
      ({ state }) => state,
    );
    const [worst] = byState.blocked ?? byState.queued ?? byState.local ?? [];
    return {
      entities: entities.map(plain),
      events,
      state: worst?.state ?? 'published',
      problem: worst?.problem ?? null,
    };
  }

  async function apply(entities: ResolvedEntity[], edits: Edit[], wait: boolean): Promise<EditResult> {
    const askedAt = sortableTime(context.now());
    const { written, unchanged } = commitEdits(context, edits);
    try {
      await deliver(entities, wait);
    } catch (error) {
      // The edits are saved, so a disk that has filled up or been locked since must not make them look lost.
      const problem = storageProblem(error);
      if (!problem?.retriable || unchanged.length > 0) throw error;
      const result = outcome(entities, written);
      return result.state === 'queued' ? { ...result, problem } : result;
    }
    const editedSince = ({ entity, field }: Edit) =>
      loadDecisions(
        store,
        entity.connection.workspace,
        'subject = @id AND field = @field AND live AND source = @author AND time >= @askedAt',
        { id: entity.id, field, author: context.author, askedAt },
      ).length > 0;
    const readProblems = new Map(distinct(entities).map((each) => [each.key, readProblemOf(context, each)]));
    const isBlind = ({ entity }: Edit) => Boolean(readProblems.get(entity.connection.key));
    // What looked like no change may be one after all, now that the topic has been read, or could not be.
    const late = wait
      ? commitEdits(
          context,
          unchanged.filter((edit) => !editedSince(edit)).map((edit) => ({ ...edit, blind: isBlind(edit) })),
        )
      : { written: [], unchanged };
    if (late.written.length > 0) {
      // A broker that has just failed to answer is not waited for twice.
      for (const connection of distinct(entities)) {
        const [{ key, workspace }, host] = [connection, connections.governanceHost(connection)];
        const problem = readProblems.get(key);
        if (problem?.retriable && workspace !== null) markAllFailed(store, { workspace, host }, problem);
      }
      const reachable = entities.filter(({ connection }) => !readProblems.get(connection.key)?.retriable);
      await deliver(reachable, wait);
    }
    // Repeating an edit that is still waiting must report its state, not success.
    const standing = late.unchanged.flatMap(({ entity, field }) =>
      loadDecisions(store, entity.connection.workspace, 'subject = @id AND field = @field AND live', {
        id: entity.id,
        field,
      }),
    );
    const events = [...written, ...late.written];
    return { ...outcome(entities, [...events, ...standing.map(({ id }) => id)]), events };
  }

  return { deliver, outcome, apply };
}
