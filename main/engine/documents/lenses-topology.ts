// The compacted topic on which Lenses' topology client announces an application.
import { unwrap } from '../../../shared/problem.ts';
import { isTopicName } from '../audit/event.ts';
import { objectOf, objectsOf, textOf } from '../audit/parse/json.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { topicsOf, type Topics } from '../evidence/datasets.ts';
import { recordSightings } from '../evidence/sightings.ts';
import { MAPPED, Statement } from '../evidence/statement.ts';
import { parseJson } from '../formats/parse-json.ts';
import { fetchRecords } from '../kafka/records/read-partition.ts';
import { Topic } from '../kafka/records/topic.ts';
import { reachable } from '../lineage/reach.ts';

export const LENSES_TOPIC = '__topology';

export function stateLensesTopology(key: string, value: unknown, topics: Topics): Statement | null {
  const { appName, appType, nodes: given } = objectOf(value);
  const name = (textOf(appName) || key).trim();
  if (!name || name.length > 250 || !Array.isArray(given)) return null;
  const said = new Statement(name, 'declared').say('exists').say('type', textOf(appType));
  const nodes = objectsOf(given).map((node) => ({
    name: textOf(node.name),
    isTopic: textOf(node.type).toUpperCase() === 'TOPIC' && isTopicName(textOf(node.name)),
    parents: [node.parents].flat().map(textOf).filter(Boolean),
  }));
  const topicNames = new Set(nodes.filter(({ isTopic }) => isTopic).map((node) => node.name));
  const parentsOf = (child: string) => nodes.flatMap((node) => (node.name === child ? node.parents : []));
  for (const { name: topic, parents } of nodes.filter(({ isTopic }) => isTopic)) {
    const id = topics.idOf(topic);
    if (parents.length === 0 || nodes.some((node) => node.parents.includes(topic))) said.reads(id, MAPPED);
    if (parents.length > 0) said.writes(id, MAPPED);
    for (const from of reachable(parents, parentsOf))
      if (topicNames.has(from)) said.feeds(topics.idOf(from), id);
  }
  return said;
}

export async function readLensesTopology(
  context: Context,
  subject: Subject,
  signal: AbortSignal,
): Promise<void> {
  const topics = topicsOf(context, subject);
  const latest = new Map<string, { said: Statement | null; timeMs: number }>();
  if (topics.names.has(LENSES_TOPIC)) {
    const client = context.connections.client(subject);
    const topic = await Topic.open(client, LENSES_TOPIC);
    for (const [partition, start] of await topic.offsets(topic.partitions, 'start')) {
      for (let offset = unwrap(start), isDone = false; !isDone;) {
        signal.throwIfAborted();
        const fetched = await fetchRecords(client, {
          topic: LENSES_TOPIC,
          partition,
          leader: topic.leaderOf(partition) ?? -1,
          offset,
        });
        for (const { key, value, timestampMs } of fetched.records) {
          const name = key?.toString() ?? '';
          const said = value && stateLensesTopology(name, parseJson(value.toString()), topics);
          if (said || !value) latest.set(name || (said?.app ?? ''), { said, timeMs: Number(timestampMs) });
        }
        isDone = fetched.nextOffset <= offset || fetched.nextOffset >= fetched.endOffset;
        offset = fetched.nextOffset;
      }
    }
  }
  const sightings = [...latest.values()].flatMap(({ said, timeMs }) => {
    const firstSeen = new Date(
      Math.min(timeMs > 0 ? timeMs : Infinity, Date.parse(context.now())),
    ).toISOString();
    return said?.sightings.map((each) => ({ ...each, firstSeen })) ?? [];
  });
  recordSightings(
    context,
    { workspace: subject.workspace, name: `lenses-topology/${subject.clusterId}`, shared: false },
    sightings,
    () => true,
  );
}
