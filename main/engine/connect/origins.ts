// What the well-known sources read outside their cluster. Nothing here returns an address or a login.
import { kafkaId } from '../../../shared/ids.ts';
import { datasetId, schemeOf } from '../evidence/datasets.ts';
import { changeRecords } from './columns.ts';
import { classOf, first, isDebezium, listOf, type Config } from './config.ts';
import { jdbcDatabase } from './jdbc.ts';
import type { Places } from './places.ts';
import type { Reshape } from './reshape.ts';

/** A dataset, with the topic and the records that it becomes before any transform. */
export interface Origin {
  dataset: string;
  topic: string;
  reshapes: Reshape[];
  /** Set where a row's key becomes the record's: the table as the config spells it. */
  keyedTable?: string;
}

const ROWS: Reshape[] = [{ kind: 'move', pairs: [['', 'value']] }];

const after = (prefix: string, topics: string[]) =>
  topics.flatMap((topic) => (topic.startsWith(prefix) && topic !== prefix ? topic.slice(prefix.length) : []));
const literals = (patterns: string | undefined) =>
  listOf(patterns)
    .map((each) => each.replaceAll('\\.', '.'))
    .filter((each) => /^[\w.-]+$/.test(each));

function debeziumOrigins(config: Config, unrouted: string[], places: Places): Origin[] {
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
  // SQL Server's column lists leave out the database.
  const spelled = (table: string) => (scheme === 'sqlserver' ? table.replace(/^[^.]*\./, '') : table);
  return [...new Set([...listed, ...after(prefix, unrouted).filter((name) => name.includes('.'))])].map(
    (table) => ({
      dataset: datasetId(
        scheme,
        places.serverAt(scheme, address, database),
        database && scheme === 'postgres' ? `${database}.${table}` : table,
      ),
      topic: prefix + table,
      ...(scheme !== 'mongodb' && { keyedTable: spelled(table) }),
      // MongoDB's documents travel as text.
      reshapes:
        scheme === 'mongodb'
          ? [{ kind: 'unknown', name: 'the MongoDB connector' }]
          : changeRecords(config, spelled(table)),
    }),
  );
}

function jdbcOrigins(config: Config, unrouted: string[], places: Places): Origin[] {
  const idOf = jdbcDatabase(config, places)?.tableId;
  const prefix = config['topic.prefix'] ?? '';
  if (!idOf) return [];
  // The text of a query may hold anything, so it is not kept.
  if (first(config, 'query'))
    return [{ dataset: idOf(`query-of-${config.name}`), topic: prefix, reshapes: ROWS }];
  const listed = literals(first(config, 'table.whitelist', 'table.include.list'));
  const bare = (table: string) => table.replace(/^.*\./, '');
  const others = after(prefix, unrouted).filter((name) => !listed.some((table) => bare(table) === name));
  return [...listed, ...others].map((table) => ({
    dataset: idOf(table),
    topic: prefix + bare(table),
    reshapes: ROWS,
  }));
}

function mirrorOrigins(config: Config, unrouted: string[], { clusterIdAt, serverAt }: Places): Origin[] {
  const alias = first(config, 'source.cluster.alias') ?? 'source';
  const policy = config['replication.policy.class'] ?? 'DefaultReplicationPolicy';
  if (!/(Default|Identity)ReplicationPolicy$/.test(policy)) return [];
  const prefix = policy.includes('Identity') ? '' : alias + (config['replication.policy.separator'] ?? '.');
  const servers = first(config, 'source.cluster.bootstrap.servers') ?? '';
  const clusterId = clusterIdAt(servers) ?? `${alias}-${serverAt('kafka', servers)}`;
  return [...new Set([...after(prefix, unrouted), ...literals(config.topics)])].map((name) => ({
    dataset: kafkaId(clusterId, 'topic', name),
    topic: prefix + name,
    reshapes: [],
  }));
}

/** `unrouted` are the topics that it has written under the names that it gave them itself. */
export function originsOf(config: Config, unrouted: string[], places: Places): Origin[] {
  const type = classOf(config);
  if (isDebezium(config)) return debeziumOrigins(config, unrouted, places);
  if (/JdbcSource/.test(type)) return jdbcOrigins(config, unrouted, places);
  if (/MirrorSource/.test(type)) return mirrorOrigins(config, unrouted, places);
  const topic = first(config, 'topic');
  return /FileStreamSource/.test(type) && topic ? [{ dataset: places.fileId(), topic, reshapes: ROWS }] : [];
}
