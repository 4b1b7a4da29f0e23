import { kafkaId, parseId } from '../../../shared/ids.ts';
import { isUsableName } from '../apps/plan.ts';
import { logClock } from '../audit/clock.ts';
import { isTopicName } from '../audit/event.ts';
import { objectOf, objectsOf, textOf, type Json } from '../audit/parse/json.ts';
import { clusterAt, datasetId, fieldId, instanceAt, schemeOf } from '../evidence/datasets.ts';
import { MAPPED } from '../evidence/statement.ts';
import { storeFinder } from '../stores/saved.ts';
import type { Reading } from './reading.ts';

/** Their authority is a name. Any other is an address. */
const BUCKETS = new Set(['s3', 'gs', 'abfss', 'wasbs', 'dbfs']);

/** The schemes of what holds no data. A namespace must not make one of those. */
export const NO_DATASET = /^(app|team|term|policy|tag|rule|role|environment|prices|service|incident):/;
const MAX_NAME_LENGTH = 2000;

export const facet = (holder: Json, name: string) => objectOf(objectOf(holder.facets)[name]);
const kafkaAddress = ({ namespace }: Json) =>
  /^kafka(?::\/\/(.*))?$/i.exec(textOf(namespace))?.map((each) => each ?? '')[1];

/** One team, or else one owner of any kind. Of several, none is picked. */
export function ownerOf(holder: Json): string {
  const names = objectsOf(facet(holder, 'ownership').owners).map(({ name }) => textOf(name));
  const teams = names.filter((name) => /^(team|group):/i.test(name));
  const [only = '', ...others] = new Set(teams.length > 0 ? teams : names);
  return others.length > 0 ? '' : only.replace(/^(team|group|user):/i, '');
}

/** Spark's columns of a topic are a record's key and value, and the rest, such as its offset, are in neither. */
function columnId(dataset: string, column: string, job: Json): string | null {
  const isSpark = /^spark$/i.test(textOf(facet(job, 'jobType').integration));
  if (isSpark && parseId(dataset)?.kind === 'topic') {
    if (/^(key|value)$/.test(column)) return `${dataset}#${column}`;
    if (/^(topic|partition|offset|timestamp|timestampType|headers)$/.test(column)) return null;
  }
  return column ? fieldId(dataset, column) : null;
}

/** What is known of the servers that namespaces name. */
export interface Places {
  clusterIdAt(address: string): string | null;
  storeAt(scheme: string, address: string, database?: string): string | null;
  /** The cluster id for topics at an unknown address. `beside` has the addresses of the event's other topics. */
  otherwise(address: string, beside: string[]): string;
}

/** A file is ingested for one cluster, which its topics are taken to be on unless an event has others there. */
function placesOfFile({ context, subject, warn }: Reading): Places {
  const known = new Map<string, string | null>();
  function clusterIdAt(address: string): string | null {
    if (!known.has(address)) known.set(address, clusterAt(context, address)?.clusterId ?? null);
    return known.get(address) ?? null;
  }
  return {
    clusterIdAt,
    storeAt: storeFinder(context),
    otherwise(address, beside) {
      if (beside.some((other) => clusterIdAt(other) === subject.clusterId))
        return instanceAt('kafka', address);
      warn(
        `No saved cluster has the address ${address.replace(/^.*@/, '') || 'kafka'}, so its topics were taken to be on ${subject.name}.`,
        'If they are not, forget the source and ingest it for the right cluster.',
      );
      return subject.clusterId;
    },
  };
}

export function datasetNamer({ clusterIdAt, storeAt, otherwise }: Places) {
  /** `beside` are the event's other datasets. */
  return (dataset: Json, beside: Json[]): string | null => {
    const [namespace, name, address] = [
      textOf(dataset.namespace),
      textOf(dataset.name),
      kafkaAddress(dataset),
    ];
    if (!namespace || !name || name.length > MAX_NAME_LENGTH) return null;
    if (address === undefined) {
      const [, word = namespace, authority = ''] = /^([^:]+):\/\/([^/?;]*)/.exec(namespace) ?? [];
      const scheme = schemeOf(word);
      if (!authority)
        return /^(bigquery|file)$/.test(scheme)
          ? datasetId(scheme, '', name)
          : datasetId('dataset', namespace, name);
      if (NO_DATASET.test(`${scheme}:`)) return datasetId('dataset', instanceAt(scheme, authority), name);
      if (BUCKETS.has(scheme)) return datasetId(scheme, authority, name);
      const [database, , table] = name.split('.');
      const declared = storeAt(scheme, authority, table === undefined ? undefined : database);
      return datasetId(scheme, declared ?? instanceAt(scheme, authority), name);
    }
    if (!isTopicName(name)) return null;
    const others = () => beside.flatMap((other) => kafkaAddress(other) ?? []);
    return kafkaId(clusterIdAt(address) ?? otherwise(address, others()), 'topic', name);
  };
}

/** What a dataset's column lineage says, as edges from datasets and from their columns. */
export function* lineageOf(output: Json, to: string, job: Json, idOf: (dataset: Json) => string | null) {
  const lineage = facet(output, 'columnLineage');
  // What only filters or sorts the whole output is listed under `dataset`.
  const columns = [
    ...Object.entries(objectOf(lineage.fields)),
    ['', { inputFields: lineage.dataset }] as const,
  ];
  // A column of the schema that the lineage leaves out could come from anywhere.
  const traced = Object.keys(objectOf(lineage.fields));
  const isComplete =
    traced.length > 0 &&
    objectsOf(facet(output, 'schema').fields).every((column) => traced.includes(textOf(column.name)));
  for (const [column, origin] of columns) {
    for (const input of objectsOf(objectOf(origin).inputFields)) {
      const from = idOf(input);
      if (from === null) continue;
      const steps = objectsOf(input.transformations);
      // Older producers say it of the whole column.
      const isMasked =
        objectOf(origin).transformationType === 'MASKED' || steps.some(({ masking }) => masking === true);
      const detail = {
        ...(isMasked && { masked: true }),
        ...(steps.length > 0 && steps.every(({ type }) => type === 'INDIRECT') && { indirect: true }),
      };
      const [source, target] = [columnId(from, textOf(input.field), job), columnId(to, column, job)];
      yield {
        from,
        extra: isComplete ? { detail: { fields: 'listed' } } : {},
        column: source && target ? { source, target, detail } : null,
      };
    }
  }
}

export const readOpenLineage = (events: unknown[], reading: Reading): void =>
  readJobEvents(events, reading, datasetNamer(placesOfFile(reading)));

export function readJobEvents(
  events: unknown[],
  reading: Pick<Reading, 'context' | 'statement' | 'count' | 'skip'>,
  idOf: ReturnType<typeof datasetNamer>,
): void {
  const clock = logClock('UTC');
  const now = reading.context.now();
  // A batch, or a page of Marquez's, holds its events in a list.
  const all = events.map(objectOf).flatMap((each) => objectsOf(each.events ?? [each]));
  for (const event of all) {
    const job = objectOf(event.job);
    const name = textOf(job.name).trim();
    if (!name) {
      reading.skip(
        event.dataset ? 'a dataset event, which names no job' : 'not an OpenLineage event with a job',
      );
      continue;
    }
    if (!isUsableName(name)) {
      // One job that is named after its SQL must not cost the rest.
      reading.skip('a job whose name is too long, or not one line');
      continue;
    }
    reading.count();
    const time = new Date(clock(textOf(event.eventTime))?.ms ?? now).toISOString();
    const seen = { lastSeen: time < now ? time : now };
    const said = reading.statement(
      `openlineage/${textOf(job.namespace).replace(/^((?:(?!\/\/).)*\/\/).*@/s, '$1')}/${name}`,
      name,
      { adds: true },
    );
    said.say('exists', true, seen).say('owner', ownerOf(job), seen);
    said.say('type', textOf(facet(job, 'jobType').integration), seen);
    said.say('description', textOf(facet(job, 'documentation').description), seen);
    const [inputs, outputs] = [objectsOf(event.inputs), objectsOf(event.outputs)];
    const datasets = [...inputs, ...outputs];
    const named = (dataset: Json) => {
      const id = idOf(dataset, datasets);
      if (id) said.say('owner', ownerOf(dataset), seen, id);
      else reading.skip('a dataset with no usable name');
      return id;
    };
    for (const id of inputs.map(named)) if (id) said.reads(id, { ...seen, ...MAPPED });
    for (const output of outputs) {
      const to = named(output);
      if (to === null) continue;
      said.writes(to, seen);
      for (const { from, extra, column } of lineageOf(output, to, job, named)) {
        said
          .reads(from, { ...seen, ...MAPPED })
          .writes(to, { ...seen, ...MAPPED })
          .feeds(from, to, { ...seen, ...extra });
        if (column) said.feeds(column.source, column.target, { ...seen, detail: column.detail });
      }
    }
  }
}
