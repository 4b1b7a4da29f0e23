// Every topic, table and index, with what is known of it and who reads it.
import type { Entity } from '../../../../shared/contract/common.ts';
import type { Grade } from '../../../../shared/contract/lineage.ts';
import { describeType } from '../../../../shared/wording/store.ts';
import type { Subject } from '../../audit/subject.ts';
import { toEntity } from '../../catalog/entities.ts';
import type { Context } from '../../context.ts';
import { readParts } from '../../discovery/parts.ts';
import { isCurrent, loadLandscape } from '../../lineage/landscape.ts';
import { internalTest } from '../../produce/internal.ts';
import { cachedDatasets } from '../../stores/cached.ts';
import { datasetEntity, metadataLookup } from '../metadata.ts';

export interface Dataset {
  entity: Entity;
  kind: string;
  owner: string | null;
  hasDescription: boolean;
  /** Null where no registry can be asked. */
  hasSchema: boolean | null;
  readers: { entity: Entity; team: string | null; grade: Grade }[];
}

export function loadDatasets(context: Context, connection: Subject) {
  const { store } = context;
  const { key, name: cluster } = connection;
  const metadataOf = metadataLookup(store, connection);
  const { uses, apps } = loadLandscape(context, [connection]);
  const reads = Map.groupBy(
    uses.filter((edge) => edge.relation === 'reads' && edge.grade !== 'permitted' && isCurrent(edge)),
    ({ from }) => from,
  );
  const [registry] = readParts(store, key, ['schemas']);
  const knowsSchemas = connection.registryUrl !== null && registry?.state === 'ok';

  function describe(
    id: string,
    kind: string,
    hasSchema: boolean | null,
    comment: string | null = null,
  ): Dataset {
    const { owner, description } = metadataOf(id);
    return {
      entity: datasetEntity(id, cluster),
      kind,
      owner,
      hasDescription: Boolean((description ?? comment)?.trim()),
      hasSchema,
      readers: (reads.get(id) ?? []).map(({ to, grade }) => ({
        entity: toEntity(to, cluster),
        team: apps.get(to)?.owner ?? metadataOf(to).owner,
        grade,
      })),
    };
  }

  const all = store.all<{ id: string; name: string; internal: number; hasSchema: number }>(
    `SELECT e.subject AS id, e.name, t.internal,
       EXISTS (SELECT 1 FROM cache_subject_links l WHERE l.topic = e.id AND l.side = 'value')
       OR EXISTS (SELECT 1 FROM decodings d WHERE d.connection = @key AND d.topic = e.name AND d.side = 'value'
         AND d.settings ->> 'schemaFile' NOT NULL) AS hasSchema
     FROM cache_entities e JOIN cache_topics t ON t.entity = e.id WHERE e.connection = @key AND e.kind = 'topic' ORDER BY e.name`,
    { key },
  );
  const isInternal = internalTest(context);
  const topics = all.filter(({ name, internal }) => !internal && !isInternal(name));
  return {
    internalTopics: all.length - topics.length,
    registryProblem: registry?.problem ?? null,
    datasets: [
      ...topics.map(({ id, hasSchema }) =>
        describe(id, 'topic', hasSchema === 1 || (knowsSchemas ? false : null)),
      ),
      ...cachedDatasets(context, [connection]).map(({ id, type, fields, comment }) =>
        describe(id, describeType(type), fields.length > 0, comment),
      ),
    ],
  };
}
