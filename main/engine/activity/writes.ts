// Every write to a cluster is entered here: in this laptop's log, and for the governance topic.
import { v7 as uuidV7 } from 'uuid';
import type { Change, ChangeRecord } from '../../../shared/contract/changes.ts';
import { encodeName, kafkaId } from '../../../shared/ids.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { toJson } from '../store/store.ts';
import { activityRecord } from './event.ts';
import { recordActivity, type Entry } from './log.ts';

export interface Write
  extends Entry, Partial<Pick<ChangeRecord, 'id' | 'steps' | 'problem' | 'noUndo' | 'undoes'>> {
  /** The id of what it changes. By default its topic, or else the cluster. */
  subject?: string;
  undo?: Change | null;
  /** The team learns which settings changed, and not to what. */
  keepsValues?: boolean;
}

/** After this, work that has not ended is published as started: its process may have died. */
const AWAIT_END_MS = 5 * 60_000;

/** Call it before the write. Returns how to enter its end. */
export function recordWrite(context: Context, connection: Connection, first: Write) {
  const { store, connections, author, now, closing } = context;
  const { id = uuidV7(), action, topic, fields } = first;
  const { clusterId = null, workspace = null } = connections.byKey(connection.key) ?? {};
  const time = now();

  function save({
    steps = [],
    problem = null,
    undo = null,
    noUndo = null,
    undoes = null,
    ...write
  }: Write): void {
    store.run('INSERT OR REPLACE INTO changes VALUES (@id, @steps, @problem, @undo, @noUndo, @undoes)', {
      id,
      noUndo,
      undoes,
      steps: JSON.stringify(steps),
      problem: toJson(problem),
      undo: toJson(undo),
    });
    if (clusterId === null || workspace === null) return;
    const subject =
      write.subject ?? (topic ? kafkaId(clusterId, 'topic', topic) : `kafka://${encodeName(clusterId)}`);
    const data = { action, clusterId, topic, detail: write.detail, outcome: write.outcome, undoes, steps };
    store.run('INSERT OR REPLACE INTO activity_outbox VALUES (@id, @workspace, @record, @dueAt, NULL)', {
      id,
      workspace,
      record: activityRecord({ id, source: author, time, subject }, data, write.keepsValues ?? false),
      dueAt: write.outcome === 'started' ? new Date(Date.parse(time) + AWAIT_END_MS).toISOString() : '',
    });
  }

  const end = store.transaction(() => {
    const finish = recordActivity(
      context,
      connection,
      { action, topic, fields, detail: first.detail, outcome: first.outcome },
      id,
    );
    save(first);
    return finish;
  });
  return (ending: Partial<Write>): void => {
    if (closing.aborted) return;
    const whole = { ...first, ...ending };
    store.transaction(() => {
      save(whole);
      end({ detail: whole.detail, outcome: whole.outcome });
    });
  };
}
