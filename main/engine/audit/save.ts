import { edgeField } from '../../../shared/metadata/evidence-fields.ts';
import { kafkaId } from '../../../shared/ids.ts';
import type { Context } from '../context.ts';
import { recordSightings, type Sighting } from '../evidence/sightings.ts';
import type { Store } from '../store/store.ts';
import type { AccessSpan, Batch, DenialSpan, Span } from './batch.ts';
import type { Subject } from './subject.ts';

const MAX_APPENDS_PER_TOPIC = 2000;
const RELATIONS = new Map<string, 'reads' | 'writes'>([
  ['READ', 'reads'],
  ['WRITE', 'writes'],
]);

const iso = (ms: number) => new Date(ms).toISOString();
const timesOf = ({ firstMs, lastMs }: Span) => ({ firstSeen: iso(firstMs), lastSeen: iso(lastMs) });

function saveDenial(store: Store, clusterId: string, span: DenialSpan, resource: string): void {
  const { event, access, checks } = span;
  const { id } = store.get<{ id: number }>(
    `INSERT INTO log_denials VALUES (NULL, @clusterId, @principal, @operation, @resourceType, @resource, @source, @host,
       @clientId, 0, @firstSeen, @lastSeen)
     ON CONFLICT DO UPDATE SET host = iif(@lastSeen >= last_seen, @host, host),
       client_id = iif(@lastSeen >= last_seen, @clientId, client_id),
       first_seen = min(first_seen, @firstSeen), last_seen = max(last_seen, @lastSeen)
     RETURNING id`,
    {
      clusterId,
      resource,
      principal: event.principal,
      operation: access.operation,
      resourceType: access.resourceType,
      source: event.kind,
      host: event.host,
      clientId: event.clientId || null,
      ...timesOf(span),
    },
  ) as { id: number };
  let added = 0;
  for (const [mark, count] of checks)
    added += count * store.run('INSERT OR IGNORE INTO log_denial_events VALUES (@id, @mark)', { id, mark });
  store.run('UPDATE log_denials SET count = count + @added WHERE id = @id', { id, added });
}

const clientOf = ({ principal, clientId = '', transactionalId = '' }: Span['event']) => ({
  principal,
  clientId,
  transactionalId,
});

function saveWriter(store: Store, clusterId: string, span: AccessSpan, topic: string): void {
  const { event, zoneKnown } = span;
  store.run(
    `INSERT INTO log_writers VALUES (@clusterId, @topic, @principal, @clientId, @transactionalId, @source, @host,
       @software, @firstSeen, @lastSeen, @zoneKnown)
     ON CONFLICT DO UPDATE SET host = iif(@lastSeen >= last_seen, @host, host), software = coalesce(@software, software),
       zone_known = iif(@lastSeen >= last_seen, @zoneKnown, zone_known),
       first_seen = min(first_seen, @firstSeen), last_seen = max(last_seen, @lastSeen)`,
    {
      clusterId,
      topic,
      ...clientOf(event),
      ...timesOf(span),
      source: event.kind,
      host: event.host,
      software: event.software || null,
      zoneKnown: Number(zoneKnown),
    },
  );
}

function saveTies(store: Store, clusterId: string, { producerIds, appends }: Batch, nameOf: NameOf): void {
  for (const { event, lastMs } of producerIds.values()) {
    store.run(
      `INSERT INTO log_producer_ids VALUES (@clusterId, @producerId, @principal, @clientId, @transactionalId, @time)
       ON CONFLICT DO UPDATE SET time = max(time, @time)`,
      { clusterId, producerId: event.producerId ?? '', ...clientOf(event), time: iso(lastMs) },
    );
  }
  for (const [topic, own] of Map.groupBy([...appends.values()].flat(), (each) => nameOf(each.topic))) {
    if (topic === null) continue;
    for (const { event, partition, offset, bytes, ms } of own) {
      store.run(
        `INSERT OR REPLACE INTO log_appends VALUES (@clusterId, @topic, @partition, @offset, @bytes, @principal,
           @clientId, @connectionId, @throttleMs, @time)`,
        {
          clusterId,
          topic,
          partition,
          offset,
          bytes,
          ...clientOf(event),
          connectionId: event.connectionId ?? '',
          throttleMs: event.throttleMs ?? null,
          time: iso(ms),
        },
      );
    }
    store.run(
      `DELETE FROM log_appends WHERE cluster_id = @clusterId AND topic = @topic AND time < (
         SELECT time FROM log_appends WHERE cluster_id = @clusterId AND topic = @topic
         ORDER BY time DESC LIMIT 1 OFFSET ${MAX_APPENDS_PER_TOPIC})`,
      { clusterId, topic },
    );
  }
}

const wasRefused = (store: Store, clusterId: string, principal: string, topic: string) =>
  store.count(
    `SELECT count(*) FROM log_denials WHERE cluster_id = @clusterId AND principal = @principal
       AND operation = 'WRITE' AND resource_type = 'TOPIC' AND resource = @topic`,
    { clusterId, principal, topic },
  ) > 0;

/** Null for a topic's id that nothing names. */
type NameOf = (resource: string) => string | null;

export const deniedResource = ({ access: { resourceType, resource } }: DenialSpan, nameOf: NameOf): string =>
  (resourceType === 'TOPIC' && nameOf(resource)) || resource;

/** Saves a batch, within the caller's transaction. Saving it again changes nothing. */
export function saveBatch(
  context: Context,
  { workspace, clusterId }: Subject,
  batch: Batch,
  nameOf: NameOf,
): Sighting[] {
  const { store } = context;
  const sightings = new Map<string, Sighting & { source: string; firstSeen: string; lastSeen: string }>();
  function see(span: Span, subject: string, field: string): void {
    const { kind: source } = span.event;
    const isSure = (span as Partial<AccessSpan>).access?.outcome !== 'sent';
    const seen = {
      source,
      subject,
      field,
      grade: isSure ? ('observed' as const) : ('inferred' as const),
      ...timesOf(span),
    };
    const key = `${source} ${subject} ${field}`;
    const kept = sightings.get(key) ?? seen;
    if (seen.firstSeen < kept.firstSeen) kept.firstSeen = seen.firstSeen;
    if (seen.lastSeen > kept.lastSeen) kept.lastSeen = seen.lastSeen;
    if (isSure) kept.grade = 'observed';
    sightings.set(key, kept);
  }
  const principalOf = ({ event }: Span) => kafkaId(clusterId, 'principal', event.principal);

  for (const span of batch.denials.values()) saveDenial(store, clusterId, span, deniedResource(span, nameOf));
  for (const span of batch.principals.values()) see(span, principalOf(span), 'exists');
  for (const span of batch.uses.values()) {
    const { operation, resource, outcome } = span.access;
    const topic = nameOf(resource);
    if (topic === null || (outcome === 'sent' && wasRefused(store, clusterId, span.event.principal, topic)))
      continue;
    const id = kafkaId(clusterId, 'topic', topic);
    const relation = RELATIONS.get(operation);
    if (operation === 'DELETE')
      store.run('INSERT OR IGNORE INTO log_deletions VALUES (@clusterId, @topic)', { clusterId, topic });
    else see(span, id, 'exists');
    if (relation) see(span, principalOf(span), edgeField(relation, id));
    if (relation === 'writes') saveWriter(store, clusterId, span, topic);
  }
  saveTies(store, clusterId, batch, nameOf);
  for (const [name, own] of Map.groupBy(sightings.values(), ({ source }) => source))
    recordSightings(context, { workspace, name, shared: true }, own);
  return [...sightings.values()];
}
