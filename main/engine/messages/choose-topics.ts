import type { SearchQuery } from '../../../shared/contract/messages.ts';
import { fail } from '../../../shared/problem.ts';
import { isTopicPattern } from '../../../shared/topic-pattern.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { KafkaClient } from '../kafka/client.ts';
import type { TopicMetadata } from '../kafka/metadata.ts';
import { listOffsets } from '../kafka/offsets.ts';
import { catchUp } from '../masking/catch-up.ts';

export function matching({ store }: Context, names: string[], pattern: string): string[] {
  if (!isTopicPattern(pattern)) return [pattern];
  // By custom, a leading underscore marks a topic that a tool keeps for itself.
  const visible = pattern.startsWith('_') ? names : names.filter((name) => !name.startsWith('_'));
  return store
    .all<{ value: string }>('SELECT value FROM json_each(@names) WHERE value GLOB @pattern', {
      names: JSON.stringify(visible),
      pattern,
    })
    .map(({ value }) => value);
}

function taggedWith(
  { store }: Context,
  { workspace }: Connection,
  clusterId: string,
  tag: string,
): Set<string> {
  const rows = store.all<{ name: string }>(
    `SELECT name FROM annotations WHERE workspace = @workspace AND cluster_id = @clusterId AND kind = 'topic'
     AND EXISTS (SELECT 1 FROM json_each(metadata, '$.tags') WHERE value = @tag COLLATE NOCASE)`,
    { workspace, clusterId, tag },
  );
  return new Set(rows.map(({ name }) => name));
}

/** How many offsets each topic has to read, to weigh progress by. What does not answer counts as none. */
async function countOffsets(client: KafkaClient, topics: TopicMetadata[], sinceMs: number | undefined) {
  const starts = await listOffsets(client, topics, sinceMs === undefined ? 'start' : { timeMs: sinceMs });
  const ends = await listOffsets(client, topics, 'end');
  return (topic: string) =>
    [...(ends.offsets.get(topic) ?? [])].reduce((sum, [partition, end]) => {
      const start = starts.offsets.get(topic)?.get(partition) ?? -1n;
      return start < 0n || start > end ? sum : sum + Number(end - start);
    }, 0);
}

/** The topics that a search covers, as the brokers list them now. One that is named is kept even if unlisted. */
export async function chooseTopics(
  context: Context,
  connection: Connection,
  { topics, tags, sinceMs }: SearchQuery,
): Promise<{ topic: string; offsets: number }[]> {
  const client = context.connections.client(connection);
  const { clusterId, topics: listed } = await client.metadata(null);
  const names = listed.map(({ name }) => name);
  const patterns = topics.length > 0 ? topics : ['*'];
  // So that a teammate's tag counts without a sync.
  const current = tags.length > 0 ? (await catchUp(context, connection)).connection : connection;
  const tagged = tags.map((tag) => taggedWith(context, current, clusterId, tag));
  const chosen = [...new Set(patterns.flatMap((pattern) => matching(context, names, pattern)))]
    .filter((name) => tagged.every((each) => each.has(name)))
    .sort();
  if (chosen.length === 0)
    fail(
      'no-topics',
      `No topic that you can see matches ${patterns.join(', ')}${tags.length > 0 ? ` and is tagged ${tags.join(' and ')}` : ''}.`,
      'Check the pattern and the tags. In a pattern, * stands for any characters and ? for one.',
    );
  const wanted = new Set(chosen);
  const offsetsOf = await countOffsets(
    client,
    listed.filter(({ name }) => wanted.has(name)),
    sinceMs,
  );
  return chosen.map((topic) => ({ topic, offsets: offsetsOf(topic) }));
}
