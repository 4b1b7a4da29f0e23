import type { Followed } from '../../../shared/contract/audit.ts';
import { attempt, type Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { fromJson, toJson } from '../store/store.ts';
import { Auditor } from './auditor.ts';
import { readLogTopic } from './read-topic.ts';
import type { Subject } from './subject.ts';

interface Row {
  topic: string;
  origin: number;
  timeZone: string | null;
  service: string | null;
  checkedAt: string | null;
  problem: string | null;
}

const rowsOf = ({ store }: Context, { key }: Connection) =>
  store.all<Row>(
    `SELECT topic, origin, time_zone AS timeZone, service, checked_at AS checkedAt, problem
     FROM log_follows WHERE connection = @key ORDER BY topic`,
    { key },
  );

export const listFollowed = (context: Context, connection: Connection): Followed[] =>
  rowsOf(context, connection).map(({ topic, origin, checkedAt, problem }) => ({
    cluster: connection.name,
    topic,
    from: (context.connections.byKey(origin) ?? connection).name,
    checkedAt,
    problem: fromJson<Problem>(problem),
  }));

/** Catches up with each followed topic. A failure is kept beside the topic. */
export async function readFollowed(context: Context, subject: Subject, signal: AbortSignal): Promise<void> {
  const { store, connections, now, emit } = context;
  for (const { topic, origin, timeZone, service, ...before } of rowsOf(context, subject)) {
    const auditor = new Auditor(context, subject, topic, { timeZone, service, again: false });
    const reply = await attempt(async () => {
      const client = connections.client(connections.byKey(origin) ?? subject);
      for await (const { report } of readLogTopic(auditor, client, topic, signal))
        if (report.events > 0) emit({ type: 'changed' });
    });
    if (signal.aborted) return;
    const problem = reply.ok ? null : toJson(reply.problem);
    store.run(
      'UPDATE log_follows SET checked_at = @now, problem = @problem WHERE connection = @key AND topic = @topic',
      {
        now: now(),
        problem,
        key: subject.key,
        topic,
      },
    );
    if (problem !== before.problem || before.checkedAt === null) emit({ type: 'changed' });
  }
}
