import type { ChangeRecord } from '../../../shared/contract/changes.ts';
import { authorOf } from '../../../shared/ids.ts';
import { uniqueBy } from '../../../shared/lists.ts';
import type { Problem } from '../../../shared/problem.ts';
import { ACTIVITY_TYPE, parseActivity } from '../activity/event.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { fromJson } from '../store/store.ts';

type Json = string | null;
type Row = Omit<ChangeRecord, 'steps' | 'problem' | 'sharing' | 'sharingProblem' | 'cluster' | 'undoneBy'> & {
  steps: string;
  problem: Json;
  sharingProblem: Json;
  canUndo: number;
  waiting: number;
};

const ELSEWHERE = 'It was made on another computer, which alone has the way back.';

/** A change, its undos, and theirs. */
const UNDO_CHAIN = `WITH RECURSIVE chain (id) AS (
  SELECT @id UNION SELECT later.id FROM chain JOIN changes later ON later.undoes = chain.id) SELECT id FROM chain`;

function ownRecords(
  { store }: Context,
  { name: cluster, clusterId, workspace }: Connection,
  id?: string,
): ChangeRecord[] {
  return store
    .all<Row>(
      `SELECT a.id, time, user, cluster_id AS clusterId, action, topic, detail, outcome, steps, c.problem, undoes,
         no_undo AS noUndo, undo NOT NULL AS canUndo, o.id NOT NULL AS waiting, o.problem AS sharingProblem
       FROM changes c JOIN activity a USING (id) LEFT JOIN activity_outbox o USING (id)
       WHERE cluster_id = @clusterId ${id === undefined ? '' : `AND a.id IN (${UNDO_CHAIN})`}`,
      { clusterId, id: id ?? null },
    )
    .map(({ canUndo, waiting, ...row }) => {
      const sharingProblem = fromJson<Problem>(row.sharingProblem);
      const noUndo =
        row.outcome === 'failed'
          ? 'It changed nothing.'
          : canUndo
            ? null
            : (row.noUndo ?? 'Kafka cannot take it back.');
      return {
        ...row,
        cluster,
        noUndo,
        sharingProblem,
        steps: JSON.parse(row.steps) as ChangeRecord['steps'],
        problem: fromJson<Problem>(row.problem),
        undoneBy: null,
        sharing: !waiting
          ? workspace === null
            ? 'local'
            : 'published'
          : sharingProblem?.retriable === false
            ? 'blocked'
            : 'queued',
      };
    });
}

/** The topic is untrusted, so what it tells of is shown and never acted on. */
const teamRecords = (
  { store }: Context,
  { name: cluster, clusterId, workspace }: Connection,
): ChangeRecord[] =>
  store
    .all<{ record: string }>(
      'SELECT record FROM other_events WHERE workspace = @workspace AND type = @type AND id NOT IN (SELECT id FROM changes)',
      { workspace, type: ACTIVITY_TYPE },
    )
    .flatMap(({ record }) => {
      const event = parseActivity(record);
      if (!event || (event.data.clusterId ?? clusterId) !== clusterId) return [];
      const { id, time, data } = event;
      const steps = data.steps.map((step) => ({
        ...step,
        beforeText: step.before,
        afterText: step.after,
        note: null,
      }));
      return {
        ...data,
        id,
        time,
        cluster,
        steps,
        user: authorOf(event),
        problem: null,
        undoneBy: null,
        noUndo: ELSEWHERE,
        sharing: 'published',
        sharingProblem: null,
      };
    });

function withUndos(all: ChangeRecord[]): ChangeRecord[] {
  // Two connections may lead to one cluster.
  const records = uniqueBy(all.toReversed(), (record) => record.id).sort(
    (a, b) => b.time.localeCompare(a.time) || b.id.localeCompare(a.id),
  );
  const undoers = new Map<string, ChangeRecord>();
  return records.map((record) => {
    const undoer = undoers.get(record.id);
    // Only the computer that made a change can undo it, whatever the topic says.
    const isUndone = undoer && (undoer.noUndo !== ELSEWHERE || record.noUndo === ELSEWHERE);
    // An undo that was undone in turn leaves the change in force.
    if (record.undoes && record.outcome === 'done' && !isUndone) undoers.set(record.undoes, record);
    return { ...record, undoneBy: isUndone ? undoer.id : null };
  });
}

/** Newest first. */
export const listChanges = (context: Context, connections: Connection[]): ChangeRecord[] =>
  withUndos(connections.flatMap((each) => [...ownRecords(context, each), ...teamRecords(context, each)]));

/** One that was made here is found without reading the others. */
export function findChange(
  context: Context,
  connections: Connection[],
  id: string,
): ChangeRecord | undefined {
  const own = withUndos(connections.flatMap((each) => ownRecords(context, each, id)));
  return (own.length > 0 ? own : listChanges(context, connections)).find((record) => record.id === id);
}
