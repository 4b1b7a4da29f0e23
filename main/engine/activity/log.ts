import { v7 as uuidV7 } from 'uuid';
import type { Activity } from '../../../shared/contract/activity.ts';
import { authorOf } from '../../../shared/ids.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';

type Ending = Pick<Activity, 'detail' | 'outcome'>;
export type Entry = Ending & Pick<Activity, 'action' | 'topic'> & { fields?: string[] };

/** Call it before the act, so that nothing happens that cannot be recorded. Returns how to enter its end. */
export function recordActivity(context: Context, connection: Connection, entry: Entry, id = uuidV7()) {
  const { store, connections, author, now, emit, closing } = context;
  store.run(
    `INSERT INTO activity (id, time, user, cluster, cluster_id, action, topic, fields, detail, outcome)
     VALUES (@id, @time, @user, @cluster, @clusterId, @action, @topic, @fields, @detail, @outcome)`,
    {
      ...entry,
      id,
      time: now(),
      user: authorOf({ source: author }),
      cluster: connection.name,
      clusterId: connections.byKey(connection.key)?.clusterId ?? null,
      fields: JSON.stringify(entry.fields ?? []),
    },
  );
  emit({ type: 'changed' });
  return (ending: Ending): void => {
    if (closing.aborted) return;
    store.run('UPDATE activity SET detail = @detail, outcome = @outcome WHERE id = @id', { ...ending, id });
    emit({ type: 'changed' });
  };
}
