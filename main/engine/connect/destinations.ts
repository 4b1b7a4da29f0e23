// Where the well-known sinks put a topic. Nothing here returns an address or a login.
import { childPath } from '../../../shared/metadata/field-paths.ts';
import { datasetId } from '../evidence/datasets.ts';
import { classOf, first, isOn, listOf, type Config } from './config.ts';
import { jdbcDatabase } from './jdbc.ts';
import type { Places } from './places.ts';
import type { Pair, Reshape } from './reshape.ts';
import { unwrapped, type Followed } from './transforms.ts';

export interface Destination {
  /** The server or the bucket alone, where the name within it cannot be told. */
  dataset: string;
  /** From the record, after the transforms, to the dataset's fields. */
  reshapes: Reshape[];
}

type Records = Pick<Followed, 'topic' | 'isChange'>;
type Sink = (config: Config, records: Records, places: Places) => Destination[];

/** The value's fields become the dataset's. `others` are stored too: as `columns` says, or else somewhere. */
function stored(others: string[] = [], columns: Pair[] = []): Reshape[] {
  const pairs: Pair[] = [...columns, ['value', '']];
  return [
    { kind: 'keep', within: '', paths: ['value', ...others], rest: 'dropped' },
    { kind: 'keep', within: '', paths: pairs.map(([from]) => from), rest: 'unknown' },
    { kind: 'move', pairs },
  ];
}

const somewhereIn = (dataset: string): Destination[] => [
  { dataset, reshapes: [{ kind: 'keep', within: '', paths: [], rest: 'unknown' }] },
];

/** Null where it depends on the record, or on a topic that is not known. */
function filledIn(format: string, topic: string | null): string | null {
  const parts = format.split('${topic}');
  return parts.some((part) => part.includes('${')) || (topic === null && parts.length > 1)
    ? null
    : parts.join(topic ?? '');
}

function tableRows(config: Config, { topic, isChange }: Records, isDebezium: boolean): Reshape[] {
  const mode = first(config, 'primary.key.mode', 'pk.mode')?.toLowerCase();
  const keys = listOf(first(config, 'primary.key.fields', 'pk.fields'));
  // Debezium takes `topic:field` too.
  const fields = (...lists: string[]) =>
    listOf(first(config, ...lists)).flatMap((entry) => {
      const [name = '', of] = entry.split(':').reverse();
      return of === undefined || of === topic ? childPath('value', name) : [];
    });
  const inValue = mode === 'record_value' ? keys.map((name) => childPath('value', name)) : [];
  const included = fields('field.include.list', 'fields.whitelist');
  const side = mode === 'record_key' ? 'key' : mode === 'record_header' ? 'headers' : null;
  const columns = side ? keys.map((name): Pair => [childPath(side, name), childPath('', name)]) : [];
  // A key that is no struct fills the one column.
  if (side === 'key' && columns.length === 1) columns.push(['key', columns[0]?.[1] ?? '']);
  const naming = first(config, 'column.naming.strategy')?.replace(/^.*\./, '');
  return [
    ...(isDebezium && isChange ? unwrapped(true) : []),
    { kind: 'drop', paths: fields('field.exclude.list').filter((path) => !inValue.includes(path)) },
    ...(included.length > 0
      ? [{ kind: 'keep', within: 'value', paths: [...included, ...inValue], rest: 'dropped' } as Reshape]
      : []),
    ...stored(side ? [side] : [], columns),
    ...(naming && !naming.startsWith('Default') ? [{ kind: 'unknown', name: naming } as const] : []),
  ];
}

const jdbcSink: Sink = (config, records, places) => {
  const database = jdbcDatabase(config, places);
  if (!database) return [];
  const isDebezium = classOf(config).includes('debezium');
  const format = first(config, 'collection.name.format', 'table.name.format') ?? '${topic}';
  const table = filledIn(format, isDebezium ? (records.topic?.replaceAll('.', '_') ?? null) : records.topic);
  const naming = first(config, 'collection.naming.strategy', 'table.naming.strategy');
  if (table === null || (naming && !/\.Default\w+$/.test(naming))) return somewhereIn(database.id);
  const quotes = isDebezium
    ? isOn(config, 'quote.identifiers')
    : first(config, 'quote.sql.identifiers')?.toLowerCase() !== 'never';
  const name = database.scheme === 'postgres' && !quotes ? table.toLowerCase() : table;
  return [{ dataset: database.tableId(name), reshapes: tableRows(config, records, isDebezium) }];
};

const searchSink: Sink = (config, { topic }, { serverAt }) => {
  const urls = listOf(config['connection.url']?.replace(/\/\/[^/]*@/g, '//')).join(',');
  const server = serverAt('elasticsearch', urls);
  const mapped = listOf(config['topic.to.external.resource.mapping'])
    .map((pair) => pair.split(':'))
    .find(([from]) => from?.trim() === topic)?.[1];
  const isStream =
    first(config, 'data.stream.dataset', 'data.stream.prefix') ?? isOn(config, 'data.stream.enabled');
  const index = mapped?.trim() ?? (isStream ? undefined : topic?.toLowerCase());
  if (!index) return somewhereIn(datasetId('elasticsearch', server, ''));
  // Unless it is ignored, the key is the document's id.
  return [
    {
      dataset: datasetId('elasticsearch', server, index),
      reshapes: stored(isOn(config, 'key.ignore') ? [] : ['key']),
    },
  ];
};

function aivenFolder(config: Config, topic: string | null): string {
  const template = first(config, 'file.name.template');
  const name =
    (first(config, 'file.name.prefix') ?? (template ? '' : (config['aws.s3.prefix'] ?? ''))) +
    (template ?? '');
  return name
    .replace(/\{\{\s*topic\s*\}\}/g, (variable) => topic ?? variable)
    .replace(/\{\{.*/s, '')
    .replace(/(?<![^/])[^/]*$/, '');
}

const bucketSink: Sink = (config, { topic }) => {
  const [s3, gcs] = [first(config, 's3.bucket.name', 'aws.s3.bucket.name'), first(config, 'gcs.bucket.name')];
  if (!s3 && !gcs) return [];
  const isAiven = classOf(config).startsWith('io.aiven');
  const folder = isAiven ? aivenFolder(config, topic) : `${config['topics.dir'] ?? 'topics'}/${topic ?? ''}`;
  const others = ['key', 'headers'].filter((side) =>
    isAiven
      ? listOf(config['format.output.fields']).includes(side)
      : isOn(config, `store.kafka.${side.replace(/y$/, 'ys')}`),
  );
  return [{ dataset: datasetId(s3 ? 's3' : 'gs', s3 ?? gcs ?? '', folder), reshapes: stored(others) }];
};

/** A catalog keeps a table in its usual folder of the warehouse. A REST catalog chooses for itself. */
const icebergSink: Sink = (config, _records, { serverAt }) => {
  const catalog = (key: string) => first(config, `iceberg.catalog.${key}`) ?? '';
  const kind = /jdbc|hadoop|glue|hive/i.exec(catalog('type') || catalog('catalog-impl'))?.[0].toLowerCase();
  const [, bucket, root = ''] = /^s3[an]?:\/\/([^/@]+)(\/.*)?$/.exec(catalog('warehouse')) ?? [];
  function idOf(table: string): string {
    if (!bucket)
      return datasetId('iceberg', serverAt('iceberg', catalog('uri') || catalog('warehouse')), table);
    const folder =
      kind === 'glue' || kind === 'hive' ? table.replace('.', '.db/') : table.replaceAll('.', '/');
    return datasetId('s3', bucket, `${root}/${kind ? folder : ''}`);
  }
  const tables = listOf(config['iceberg.tables']);
  return (tables.length > 0 ? tables : ['']).map((table) => ({ dataset: idOf(table), reshapes: stored() }));
};

const SINKS: [RegExp, Sink][] = [
  [/JdbcSink/, jdbcSink],
  [/FileStreamSink/, (_config, _records, { fileId }) => [{ dataset: fileId(), reshapes: stored() }]],
  [/(Elastic|Open)search\w*Sink/i, searchSink],
  [/IcebergSink/, icebergSink],
  [/./, bucketSink],
];

/** None for a connector that is not known. */
export const destinationsOf: Sink = (config, records, places) =>
  SINKS.find(([plugin]) => plugin.test(classOf(config)))?.[1](config, records, places) ?? [];
