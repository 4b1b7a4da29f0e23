import { attempt, ProblemError, type Problem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { noLeader } from '../kafka/offsets.ts';
import { produceBatch, type Message } from '../kafka/produce.ts';
import { toJson, type Store } from '../store/store.ts';
import { MAX_RECORD_BYTES } from './events.ts';
import { trackTopic } from './reader.ts';
import { assertCompactOnly, createTopic, type Channel } from './topic.ts';

interface Waiting {
  seq: number;
  id: string;
  /** An erasure must go under the key that the record really has, whoever wrote it. */
  key: Buffer | null;
  record: string;
}

type Route = Pick<Channel, 'workspace' | 'host'>;

const MINE = 'o.workspace = @workspace AND (o.via = @via OR o.via IS NULL)';
const paramsOf = ({ workspace, host }: Route) => ({ workspace, via: host.key });

/** How many rows wait for this connection, and how many of them have not been refused. */
export function countWaiting(store: Store, route: Route): { all: number; hopeful: number } {
  const counts = store.get<{ all: number; hopeful: number }>(
    `SELECT count(*) AS "all", count(*) FILTER (WHERE problem IS NULL OR problem ->> 'retriable') AS hopeful FROM outbox o WHERE ${MINE}`,
    paramsOf(route),
  );
  return counts ?? { all: 0, hopeful: 0 };
}

export function markAllFailed(store: Store, route: Route, problem: Problem): void {
  // Being offline says nothing new about an edit that was refused.
  store.run(
    `UPDATE outbox AS o SET problem = @problem
     WHERE ${MINE} AND (NOT @problem ->> 'retriable' OR coalesce(problem ->> 'retriable', TRUE))`,
    { ...paramsOf(route), problem: toJson(problem) },
  );
}

/** The oldest rows after `afterSeq` that fit in one batch. */
function nextBatch(store: Store, route: Route, afterSeq: number, maxRows: number): Waiting[] {
  const rows = store.all<Waiting>(
    `SELECT o.seq, d.id, d.record_key AS key, d.record FROM outbox o
     JOIN decisions d ON d.workspace = o.workspace AND d.id = o.decision
     WHERE ${MINE} AND o.seq > @afterSeq ORDER BY o.seq LIMIT @maxRows`,
    { ...paramsOf(route), afterSeq, maxRows },
  );
  let bytes = 0;
  return rows.filter(
    ({ record }, index) => (bytes += Buffer.byteLength(record)) <= MAX_RECORD_BYTES || index === 0,
  );
}

function acknowledge(store: Store, workspace: number, batch: Waiting[]): void {
  store.transaction(() => {
    for (const { seq, id } of batch) {
      // The row is gone if the decision was erased meanwhile, and the erasure has yet to be sent.
      if (store.run('DELETE FROM outbox WHERE seq = @seq', { seq }) === 0) continue;
      store.run('UPDATE decisions SET on_topic = 1 WHERE workspace = @workspace AND id = @id', {
        workspace,
        id,
      });
    }
  });
}

/** Creates the topic the first time, and gives the way to write one batch to it. */
export async function openTopic(context: Context, channel: Channel) {
  let topic = await trackTopic(context, channel);
  if (!topic) {
    await createTopic(channel);
    topic = await trackTopic(context, channel);
  }
  const leader = topic?.partitions[0]?.leader;
  if (leader == null) throw new ProblemError(noLeader(channel.topic, 0));
  await assertCompactOnly(channel);

  const headers = { 'content-type': 'application/cloudevents+json; charset=UTF-8' };
  return (records: Message[]) =>
    produceBatch(channel.client, { topic: channel.topic, partition: 0, leader }, records, headers);
}

/** Sends the outbox in order. A row goes only when the broker has acknowledged it. */
export async function sendOutbox(context: Context, channel: Channel): Promise<void> {
  const { store } = context;
  const send = await openTopic(context, channel);
  let maxRows = 500;
  let afterSeq = 0;
  for (let batch; (batch = nextBatch(store, channel, afterSeq, maxRows)).length > 0;) {
    const messages = batch.map(({ id, key, record }) => ({
      key: key?.length ? key : id,
      value: record,
    }));
    const sent = await attempt(() => send(messages));
    if (!sent.ok && sent.problem.code !== 'too-large') throw new ProblemError(sent.problem);
    if (!sent.ok && batch.length > 1) {
      maxRows = Math.ceil(batch.length / 2);
      continue;
    }
    afterSeq = batch.at(-1)?.seq ?? afterSeq;
    if (sent.ok) acknowledge(store, channel.workspace, batch);
    // One record that the topic cannot take holds up no other.
    else
      store.run('UPDATE outbox SET problem = @problem WHERE seq = @afterSeq', {
        afterSeq,
        problem: toJson(sent.problem),
      });
  }
}
