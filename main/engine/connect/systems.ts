// What the well-known connectors read and write outside their cluster. Nothing here returns an address or a login.
import { kafkaId } from '../../../shared/ids.ts';
import { datasetId, instanceAt, schemeOf } from '../evidence/datasets.ts';
import { listOf, type Config } from './transforms.ts';

/** Connect passes on keys that it does not know, so a connector can say what its server is called. */
export const INSTANCE_KEY = 'headwater.instance';

/** A source: each dataset with the topic that it goes to before any transform. */
export type Origin = { dataset: string; topic: string };

const classOf = (config: Config) => config['connector.class'] ?? '';
export const isDebezium = (config: Config): boolean =>
  /^io\.debezium\.connector\.(?!jdbc)/.test(classOf(config));
const first = (config: Config, ...keys: string[]) => keys.map((key) => config[key]?.trim()).find(Boolean);
const serverOf = (config: Config, scheme: string, address: string) =>
  first(config, INSTANCE_KEY) ?? instanceAt(scheme, address);

function jdbcTables(config: Config): ((table: string) => string) | null {
  const url = first(config, 'connection.url') ?? '';
  const [, word, rest = ''] = /^jdbc:(\w+):(.*)$/s.exec(url) ?? [];
  // A config provider may hide the whole URL.
  if (!word)
    return url || config[INSTANCE_KEY]
      ? (table) => datasetId('jdbc', serverOf(config, 'jdbc', url), table)
      : null;
  const scheme = schemeOf(word);
  const [, address = '', path = ''] =
    /^(?:\/\/)?([^/;]*)\/?([\w$-]*)/.exec(rest.replace(/\?.*/s, '').replace(/^[^;]*@/s, '')) ?? [];
  const database = /;\s*databaseName=([\w$-]+)/i.exec(rest)?.[1] ?? (address ? path : '');
  const [steps, schema] =
    scheme === 'postgres' ? [3, 'public'] : scheme === 'sqlserver' ? [3, 'dbo'] : [2, ''];
  return (table) => {
    const given = table.replace(/["`[\]]/g, '').split('.');
    const full = [
      ...[database, first(config, 'schema.pattern') ?? schema].slice(0, Math.max(0, steps - given.length)),
      ...given,
    ];
    return datasetId(
      scheme,
      serverOf(config, scheme, address || rest.replace(/[?;].*/s, '')),
      full.filter(Boolean).join('.'),
    );
  };
}

const after = (prefix: string, topics: string[]) =>
  topics.flatMap((topic) => (topic.startsWith(prefix) && topic !== prefix ? topic.slice(prefix.length) : []));
const literals = (patterns: string | undefined) =>
  listOf(patterns)
    .map((each) => each.replaceAll('\\.', '.'))
    .filter((each) => /^[\w.-]+$/.test(each));

function debeziumOrigins(config: Config, unrouted: string[]): Origin[] {
  const scheme = schemeOf(classOf(config).split('.')[3] ?? '');
  const prefix = `${first(config, 'topic.prefix', 'database.server.name')}.`;
  const port = first(config, 'database.port');
  const address =
    /\/\/(?:.*@)?([^/?]*)/.exec(config['mongodb.connection.string'] ?? '')?.[1] ??
    `${first(config, 'database.hostname')}${port ? `:${port}` : ''}`;
  const databases =
    scheme === 'sqlserver' ? listOf(config['database.names']).map((name) => `${name}.`) : [''];
  const listed = literals(first(config, 'table.include.list', 'collection.include.list')).flatMap((table) =>
    databases.map((each) => each + table),
  );
  const database = first(config, 'database.dbname');
  return [...new Set([...listed, ...after(prefix, unrouted).filter((name) => name.includes('.'))])].map(
    (table) => ({
      dataset: datasetId(
        scheme,
        serverOf(config, scheme, address),
        database && scheme === 'postgres' ? `${database}.${table}` : table,
      ),
      topic: prefix + table,
    }),
  );
}

function jdbcOrigins(config: Config, unrouted: string[]): Origin[] {
  const idOf = jdbcTables(config);
  const prefix = config['topic.prefix'] ?? '';
  if (!idOf) return [];
  // The text of a query may hold anything, so it is not kept.
  if (first(config, 'query')) return [{ dataset: idOf(`query-of-${config.name}`), topic: prefix }];
  const listed = literals(first(config, 'table.whitelist', 'table.include.list'));
  const bare = (table: string) => table.replace(/^.*\./, '');
  const others = after(prefix, unrouted).filter((name) => !listed.some((table) => bare(table) === name));
  return [...listed, ...others].map((table) => ({ dataset: idOf(table), topic: prefix + bare(table) }));
}

function mirrorOrigins(config: Config, unrouted: string[], clusterIdAt: ClusterFinder): Origin[] {
  const alias = first(config, 'source.cluster.alias') ?? 'source';
  const policy = config['replication.policy.class'] ?? 'DefaultReplicationPolicy';
  if (!/(Default|Identity)ReplicationPolicy$/.test(policy)) return [];
  const prefix = policy.includes('Identity') ? '' : alias + (config['replication.policy.separator'] ?? '.');
  const servers = first(config, 'source.cluster.bootstrap.servers') ?? '';
  const clusterId = clusterIdAt(servers) ?? `${alias}-${serverOf(config, 'kafka', servers)}`;
  return [...new Set([...after(prefix, unrouted), ...literals(config.topics)])].map((name) => ({
    dataset: kafkaId(clusterId, 'topic', name),
    topic: prefix + name,
  }));
}

export type ClusterFinder = (addresses: string) => string | null;
/** A path is on the workers of one Connect, which `worker` names. */
const fileOf = (config: Config, worker: string) =>
  datasetId('file', first(config, INSTANCE_KEY) ?? worker, config.file ?? 'console');

/** `unrouted` are the topics that it has written under the names that it gave them itself. */
export function originsOf(
  config: Config,
  unrouted: string[],
  worker: string,
  clusterIdAt: ClusterFinder,
): Origin[] {
  const type = classOf(config);
  if (isDebezium(config)) return debeziumOrigins(config, unrouted);
  if (/JdbcSource/.test(type)) return jdbcOrigins(config, unrouted);
  if (/MirrorSource/.test(type)) return mirrorOrigins(config, unrouted, clusterIdAt);
  const topic = first(config, 'topic');
  return /FileStreamSource/.test(type) && topic ? [{ dataset: fileOf(config, worker), topic }] : [];
}

/** Where a sink puts a topic, by its name after the transforms. Null for a connector that is not known. */
export function destinationOf(config: Config, topic: string, worker: string): string | null {
  const type = classOf(config);
  if (/JdbcSink/.test(type)) {
    const format = first(config, 'table.name.format', 'collection.name.format') ?? '${topic}';
    const name = type.includes('debezium') ? topic.replaceAll('.', '_') : topic;
    return /\$\{(?!topic\})/.test(format)
      ? null
      : (jdbcTables(config)?.(format.split('${topic}').join(name)) ?? null);
  }
  if (/FileStreamSink/.test(type)) return fileOf(config, worker);
  const search = /(Elastic|Open)search\w*Sink/i.exec(type)?.[1];
  if (search) {
    const scheme = `${search.toLowerCase()}search`;
    const mapped = listOf(config['topic.to.external.resource.mapping'])
      .map((pair) => pair.split(':'))
      .find(([from]) => from?.trim() === topic)?.[1];
    const address = /^(?:\w+:\/\/)?(?:.*@)?([^/,]*)/.exec(config['connection.url'] ?? '')?.[1] ?? '';
    return datasetId(scheme, serverOf(config, scheme, address), mapped?.trim() ?? topic.toLowerCase());
  }
  const [s3, gcs] = [first(config, 's3.bucket.name', 'aws.s3.bucket.name'), first(config, 'gcs.bucket.name')];
  const path = type.startsWith('io.aiven') ? '' : `${config['topics.dir'] ?? 'topics'}/${topic}`;
  return s3 || gcs ? datasetId(s3 ? 's3' : 'gs', s3 ?? gcs ?? '', path) : null;
}
