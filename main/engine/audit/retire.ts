import { LOG_KINDS } from '../../../shared/contract/audit.ts';
import { edgeField } from '../../../shared/metadata/evidence-fields.ts';
import { kafkaId } from '../../../shared/ids.ts';
import type { Context } from '../context.ts';
import { endSightings, forgetSource } from '../evidence/sightings.ts';
import { ErrorCode } from '../kafka/codes.ts';
import type { Subject } from './subject.ts';

/**
 * Ends what the logs showed of topics that they saw deleted, if the cluster says that there is no such topic.
 * One that this login may not describe is not confirmed.
 */
export async function retireDeleted(context: Context, subject: Subject): Promise<string[]> {
  const { store, connections } = context;
  const { workspace, clusterId } = subject;
  const sources = JSON.stringify(LOG_KINDS);
  const standing = `workspace = @workspace AND ended_at IS NULL AND source IN (SELECT value FROM json_each(@sources))`;
  const waiting = store
    .all<{ topic: string }>('SELECT topic FROM log_deletions WHERE cluster_id = @clusterId', { clusterId })
    .map(({ topic }) => topic)
    .filter((topic) =>
      store.count(`SELECT count(*) FROM sightings WHERE ${standing} AND subject = @id`, {
        workspace,
        sources,
        id: kafkaId(clusterId, 'topic', topic),
      }),
    );
  if (waiting.length === 0) return [];
  const { topics } = await connections.client(subject).metadata(waiting);
  const gone = topics
    .filter(({ errorCode }) => errorCode === ErrorCode.UNKNOWN_TOPIC_OR_PARTITION)
    .map(({ name }) => name);
  store.transaction(() => {
    for (const topic of gone) {
      const id = kafkaId(clusterId, 'topic', topic);
      const places = store.all<{ subject: string; field: string }>(
        `SELECT subject, field FROM sightings WHERE ${standing} AND (subject = @id OR field IN (@reads, @writes))`,
        { workspace, sources, id, reads: edgeField('reads', id), writes: edgeField('writes', id) },
      );
      for (const name of LOG_KINDS) endSightings(context, { workspace, name }, places);
      for (const table of ['log_writers', 'log_appends'])
        store.run(`DELETE FROM ${table} WHERE cluster_id = @clusterId AND topic = @topic`, {
          clusterId,
          topic,
        });
    }
  });
  return gone.sort();
}

/** Takes back a source. For a kind of log, its denials and positions go too, on every cluster of the workspace. */
export function forget(context: Context, { workspace }: Subject, source: string): void {
  const here = 'cluster_id IN (SELECT cluster_id FROM connections WHERE workspace = @workspace)';
  const remove = (table: string, condition: string) =>
    context.store.run(`DELETE FROM ${table} WHERE ${here} AND ${condition}`, { workspace, source });
  context.store.transaction(() => {
    forgetSource(context, { workspace, name: source });
    for (const table of ['log_writers', 'log_denials']) remove(table, 'source = @source');
    for (const table of ['log_appends', 'log_producer_ids']) remove(table, "@source = 'request-log'");
    remove('log_reads', '@source IN (SELECT value FROM json_each(kinds))');
  });
}
