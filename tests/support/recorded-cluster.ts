import { saveSurvey } from '../../main/engine/discovery/save.ts';
import type { Survey } from '../../main/engine/discovery/survey.ts';
import type { DiscoveredGroup } from '../../main/engine/kafka/groups.ts';
import { Store } from '../../main/engine/store/store.ts';
import type { Laptop } from './laptop.ts';

export interface Contents {
  /** Each has one partition. What is left out is unknown. */
  topics?: Record<string, { records?: number; bytes?: number; config?: Record<string, string> }>;
  /** The offset that each group has committed on each topic. */
  groups?: Record<string, Record<string, number>>;
  /** Cached groups whose coordinator did not answer. */
  unreached?: string[];
  acls?: Extract<Survey['acls'], { ok: true }>['value'];
  quotas?: Extract<Survey['quotas'], { ok: true }>['value'];
}

function surveyOf(clusterId: string, contents: Contents): Survey {
  const { groups = {}, unreached = [], acls = [], quotas = [] } = contents;
  const topics = Object.entries(contents.topics ?? {});
  const complete = <T>(found: T) => ({ found, problems: [] });
  const partitions = [{ partition: 0, leader: 1, replicas: [1], inSync: [1] }];
  const layouts = topics.map(([name]) => ({ name, uuid: null, internal: false, errorCode: 0, partitions }));
  const offsets = (of: (records: number) => number) =>
    new Map(
      topics.map(([name, { records }]) => [
        name,
        new Map(records === undefined ? [] : [[0, BigInt(of(records))]]),
      ]),
    );
  const listed = Object.entries(groups).map(([name, commits]): DiscoveredGroup => ({
    name,
    type: 'classic',
    protocolType: 'consumer',
    state: 'Empty',
    coordinator: 1,
    assignor: null,
    members: [],
    commits: Object.entries(commits).map(([topic, offset]) => ({
      topic,
      partition: 0,
      offset: BigInt(offset),
    })),
    problem: null,
  }));
  const entriesOf = (config: Record<string, string>) =>
    Object.entries(config).map(([name, value]) => ({
      name,
      value,
      source: 'topic' as const,
      sensitive: false,
    }));
  const sizes = topics.flatMap(([topic, { bytes }]) =>
    bytes === undefined ? [] : { topic, partition: 0, bytes },
  );
  return {
    metadata: {
      clusterId,
      controller: 1,
      brokers: [{ id: 1, host: 'kafka.invalid', port: 9092, rack: null }],
      topics: layouts,
    },
    topics: complete(layouts),
    down: new Map(),
    groups: complete({ listed, unreached, answered: 1 }),
    offsets: complete({ start: offsets(() => 0), end: offsets((records) => records) }),
    configs: complete(
      new Map(topics.flatMap(([name, { config }]) => (config ? [[name, entriesOf(config)]] : []))),
    ),
    sizes: complete(new Map([[1, sizes]])),
    acls: { ok: true, value: acls },
    quotas: { ok: true, value: quotas },
  };
}

/**
 * Fills a laptop's cache as a refresh would, for tests that need no broker. The connection is a recording, so it
 * contacts nothing, and its cluster's id is `NAME-id`. A second call with the same name is the next refresh.
 */
export async function recordCluster(laptop: Laptop, name: string, contents: Contents, time = new Date()) {
  const store = new Store(laptop.dataDir);
  const clusterId = `${name}-id`;
  const keyOf = () => store.count('SELECT id FROM connections WHERE name = @name', { name });
  if (!keyOf()) {
    const { governanceTopic } = await laptop.call('clusters.add', {
      name,
      bootstrap: ['kafka.invalid:9092'],
    });
    const place = { name, clusterId, governanceTopic };
    store.run('INSERT INTO workspaces (cluster_id, topic) VALUES (@clusterId, @governanceTopic)', place);
    store.run(
      'UPDATE connections SET recording = 1, cluster_id = @clusterId, workspace = last_insert_rowid() WHERE name = @name',
      place,
    );
  }
  const target = { store, connection: keyOf(), clusterId, time: time.toISOString() };
  await saveSurvey(target, surveyOf(clusterId, contents));
  store.close();
}
