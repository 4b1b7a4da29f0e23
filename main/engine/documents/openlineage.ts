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

const facet = (holder: Json, name: string) => objectOf(objectOf(holder.facets)[name]);
const kafkaAddress = ({ namespace }: Json) =>
  /^kafka(?::\/\/(.*))?$/i.exec(textOf(namespace))?.map((each) => each ?? '')[1];

/** One team, or else one owner of any kind. Of several, none is picked. */
function ownerOf(holder: Json): string {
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

function datasetNamer({ context, subject, warn }: Reading) {
  const known = new Map<string, string | null>();
  const storeAt = storeFinder(context);
  function clusterIdAt(address: string): string | null {
    if (!known.has(address)) known.set(address, clusterAt(context, address)?.clusterId ?? null);
    return known.get(address) ?? null;
  }
  /** `beside` are the event's other datasets. */
  return (dataset: Json, beside: Json[]): string | null => {
    const [namespace, name, address] = [
      textOf(dataset.namespace),
      textOf(dataset.name),
      kafkaAddress(dataset),
    ];
    if (!namespace || !name) return null;
    if (address === undefined) {
      const [, word = namespace, authority = ''] = /^([^:]+):\/\/([^/?;]*)/.exec(namespace) ?? [];
      const scheme = schemeOf(word);
      if (!authority)
        return /^(bigquery|file)$/.test(scheme)
          ? datasetId(scheme, '', name)
          : datasetId('dataset', namespace, name);
      if (BUCKETS.has(scheme)) return datasetId(scheme, authority, name);
      const [database, , table] = name.split('.');
      const declared = storeAt(scheme, authority, table === undefined ? undefined : database);
      return datasetId(scheme, declared ?? instanceAt(scheme, authority), name);
    }
    if (!isTopicName(name)) return null;
    const clusterId = clusterIdAt(address);
    if (clusterId) return kafkaId(clusterId, 'topic', name);
    if (beside.some((other) => clusterIdAt(kafkaAddress(other) ?? '') === subject.clusterId))
      return kafkaId(instanceAt('kafka', address), 'topic', name);
    warn(
      `No saved cluster has the address ${address.replace(/^.*@/, '') || 'kafka'}, so its topics were taken to be on ${subject.name}.`,
      'If they are not, forget the source and ingest it for the right cluster.',
    );
    return kafkaId(subject.clusterId, 'topic', name);
  };
}

export function readOpenLineage(events: unknown[], reading: Reading): void {
  const idOf = datasetNamer(reading);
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
      `openlineage/${textOf(job.namespace).replace(/\/\/.*@/, '//')}/${name}`,
      name,
      { adds: true },
    );
    said.say('exists', true, seen).say('owner', ownerOf(job), seen);
    said.say('type', textOf(facet(job, 'jobType').integration), seen);
    said.say('description', textOf(facet(job, 'documentation').description), seen);
    const [inputs, outputs] = [objectsOf(event.inputs), objectsOf(event.outputs)];
    const named = (dataset: Json) => {
      const id = idOf(dataset, [...inputs, ...outputs]);
      if (id) said.say('owner', ownerOf(dataset), seen, id);
      else reading.skip('a dataset with no usable name');
      return id ?? [];
    };
    for (const id of inputs.flatMap(named)) said.reads(id, { ...seen, ...MAPPED });
    for (const output of outputs) {
      const to = named(output);
      if (typeof to !== 'string') continue;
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
      said.writes(to, seen);
      for (const [column, origin] of columns) {
        for (const input of objectsOf(objectOf(origin).inputFields)) {
          const from = named(input);
          if (typeof from !== 'string') continue;
          said
            .reads(from, { ...seen, ...MAPPED })
            .writes(to, { ...seen, ...MAPPED })
            .feeds(from, to, { ...seen, ...(isComplete && { detail: { fields: 'listed' } }) });
          const steps = objectsOf(input.transformations);
          // Older producers say it of the whole column.
          const isMasked =
            objectOf(origin).transformationType === 'MASKED' || steps.some(({ masking }) => masking === true);
          const detail = {
            ...(isMasked && { masked: true }),
            ...(steps.length > 0 && steps.every(({ type }) => type === 'INDIRECT') && { indirect: true }),
          };
          const [source, target] = [columnId(from, textOf(input.field), job), columnId(to, column, job)];
          if (source && target) said.feeds(source, target, { ...seen, detail });
        }
      }
    }
  }
}
