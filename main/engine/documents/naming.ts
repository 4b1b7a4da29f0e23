// Applications that nobody declared, but whose framework shows in their names.
import type { App } from '../../../shared/contract/apps.ts';
import type { Member } from '../../../shared/contract/catalog.ts';
import { claimIndex } from '../apps/claims.ts';
import { loadApps } from '../apps/load.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { topicsOf } from '../evidence/datasets.ts';
import { recordSightings } from '../evidence/sightings.ts';
import { Statement } from '../evidence/statement.ts';
import { fromJson } from '../store/store.ts';
import { INTERNAL_TOPIC } from './streams.ts';

const NAMING = 'naming/';
const STREAM_THREAD = /-StreamThread-\d+-consumer$/;
export const SPARK_GROUP =
  /^(.+)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?:--?\d+)?-(?:driver-\d+|executor)$/;
export const isSparkDefault = (stem: string): boolean => /^spark-kafka-(source|relation)$/.test(stem);

export interface NamedGroup {
  name: string;
  type: string;
  /** Null if they could not be read. */
  clientIds: string[] | null;
  topics: string[];
}

interface Names {
  groups: NamedGroup[];
  topics: string[];
  transactionalIds: string[];
}

interface Guess {
  app: string;
  type: string;
  group: string;
  why: string;
  internal: string[];
}

export function guessApps({ groups, topics, transactionalIds }: Names): Guess[] {
  const known = new Set(groups.map(({ name }) => name));
  // The longest, since orders-eu's topics also start with orders.
  const groupOf = (topic: string) =>
    [...topic.matchAll(/-/g)]
      .map(({ index }) => topic.slice(0, index))
      .findLast((prefix) => known.has(prefix));
  const internalOf = Map.groupBy(
    topics.filter((topic) => INTERNAL_TOPIC.test(topic)),
    groupOf,
  );
  const flinkPrefixes = new Set(transactionalIds.map((id) => /^(.+)-\d+-\d+$/.exec(id)?.[1]));
  return groups.flatMap(({ name: group, type, clientIds, topics: read }): Guess | [] => {
    const internal = internalOf.get(group) ?? [];
    const isThreads =
      type.toLowerCase() === 'streams' || Boolean(clientIds?.some((id) => STREAM_THREAD.test(id)));
    // Members that are no stream threads show that the topics are another's, whose group is gone or hidden.
    const hasOwnTopics =
      !clientIds?.length && internal.some((topic) => topic.endsWith('-changelog') || read.includes(topic));
    if (isThreads || hasOwnTopics) {
      const why = isThreads ? 'its members are stream threads' : 'internal topics carry its name';
      return {
        app: group,
        type: 'Kafka Streams',
        group,
        why,
        internal: internal.filter((topic) => topic.endsWith('-changelog') || read.includes(topic)),
      };
    }
    const stem = SPARK_GROUP.exec(group)?.[1];
    if (stem && !isSparkDefault(stem))
      return { app: stem, type: 'Spark', group, why: 'its group is named as Spark names them', internal: [] };
    if (clientIds?.length === 0 && flinkPrefixes.has(group))
      return {
        app: group,
        type: 'Flink',
        group,
        why: 'its group commits with no members, and transactional ids are numbered as Flink numbers them',
        internal: [],
      };
    return [];
  });
}

export const namedGroups = ({ store }: Context, key: number): NamedGroup[] =>
  store
    .all<{ name: string; type: string; members: string | null; topics: string }>(
      'SELECT name, type, members, topics FROM cache_groups g JOIN cache_entities e ON e.id = g.entity WHERE connection = @key ORDER BY name',
      { key },
    )
    .map(({ name, type, members, topics }) => ({
      name,
      type,
      clientIds: fromJson<Member[]>(members)?.map(({ clientId }) => clientId) ?? null,
      topics: JSON.parse(topics) as string[],
    }));

const withoutGuesses = (app: App): App => ({
  ...app,
  claims: app.claims.filter(({ evidence }) =>
    evidence.some(({ source, current }) => current && !source.startsWith(NAMING)),
  ),
});

/** Every laptop works this out for itself, so it is not shared. */
export function recordNaming(context: Context, subject: Subject): void {
  const { store } = context;
  const { key, workspace, clusterId } = subject;
  const topics = topicsOf(context, subject);
  const transactionalIds = store
    .all<{ id: string }>(
      "SELECT DISTINCT writing ->> 'transactionalId' AS id FROM cache_producers WHERE connection = @key AND id NOT NULL",
      { key },
    )
    .map(({ id }) => id);
  const claimants = claimIndex(loadApps(store, subject).map(withoutGuesses));
  const guesses = guessApps({
    groups: namedGroups(context, key),
    topics: [...topics.names],
    transactionalIds,
  });
  const sightings = guesses.flatMap(({ app, type, group, why, internal }) => {
    // A group that someone claims belongs to their application, whatever that is called.
    const [claimant, rival] = claimants('group', group);
    if (rival) return [];
    const said = new Statement(claimant?.app.name ?? app, 'inferred');
    if (!claimant) said.say('exists', true, { detail: { why } }).claim('group', group, { detail: { why } });
    if (!claimant?.app.type || claimant.app.type === type) said.say('type', type);
    for (const topic of internal)
      said.writes(topics.idOf(topic), { detail: { why: 'it is an internal topic' } });
    return said.sightings;
  });
  recordSightings(context, { workspace, name: NAMING + clusterId, shared: false }, sightings, () => true);
}
