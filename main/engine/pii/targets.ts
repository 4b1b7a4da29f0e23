import { fail, passingProblem, type Problem } from '../../../shared/problem.ts';
import { isTopicPattern } from '../../../shared/topic-pattern.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readDenied, topicsLacking } from '../kafka/authorized-operations.ts';
import { listOffsets } from '../kafka/offsets.ts';
import { catchUp } from '../masking/catch-up.ts';
import { matching } from '../messages/choose-topics.ts';

/** A topic to scan. */
export interface Target {
  topic: string;
  /** How many offsets each partition holds. Null where its leader did not say. */
  offsets: Map<number, number | null>;
  /** Known before any read. */
  problem: Problem | null;
}

/** As the brokers list them now, so that no sync is needed. */
export async function findTargets(
  context: Context,
  connection: Connection,
  patterns: string[],
): Promise<Target[]> {
  const { connections } = context;
  const client = connections.client(connection);
  const { topics: listed } = await client.metadata(null);
  // The team's reviews and findings must be known before these are compared with them.
  await catchUp(context, connection);
  const governance = new Set(connections.list().map(({ governanceTopic }) => governanceTopic));
  const usual = listed
    .filter(({ name, internal }) => !internal && !governance.has(name))
    .map(({ name }) => name);
  const chosen = new Set(
    (patterns.length > 0 ? patterns : ['*']).flatMap((pattern) => matching(context, usual, pattern)),
  );
  const visible = new Set(listed.map(({ name }) => name));
  for (const name of chosen) {
    if (governance.has(name))
      fail('bad-input', `${name} is the governance topic, which is never scanned.`, 'Name another topic.');
    if (!visible.has(name))
      fail(
        'unknown-topic',
        `No topic named ${name} is visible on ${connection.name}.`,
        'Check the spelling. Kafka also hides what this connection may not describe.',
      );
  }
  if (chosen.size === 0 && patterns.some(isTopicPattern))
    fail(
      'no-topics',
      `No topic that you can see matches ${patterns.join(', ')}.`,
      'In a pattern, * stands for any characters and ? for one.',
    );

  const topics = listed.filter(({ name }) => chosen.has(name)).sort((a, b) => (a.name < b.name ? -1 : 1));
  // Asking first spares the broker a denied Fetch for each topic, and a read of each empty one.
  const [unreadable, starts, ends] = await Promise.all([
    topicsLacking(client, [...chosen], 'READ'),
    listOffsets(client, topics, 'start'),
    listOffsets(client, topics, 'end'),
  ]);
  return topics.map(({ name, partitions }): Target => {
    const offsets = new Map(
      partitions.map(({ partition }) => {
        const [start, end] = [starts, ends].map((each) => each.offsets.get(name)?.get(partition));
        return [partition, start === undefined || end === undefined ? null : Number(end - start)];
      }),
    );
    return {
      topic: name,
      offsets,
      problem: unreadable.has(name) ? readDenied(name) : offsets.size === 0 ? unlisted(name) : null,
    };
  });
}

const unlisted = (topic: string) =>
  passingProblem('no-leader', `The brokers list no partition of ${topic}.`, 'Scan it again in a moment.');
