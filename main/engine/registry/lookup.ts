import { attempt, ProblemError, type Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { openRegistry, registryUrlOf } from './open.ts';
import { stopsEverything } from './problems.ts';
import {
  isSameSchema,
  readCached,
  readSynced,
  refOfId,
  writeCached,
  type CachedSchema,
} from './schema-cache.ts';
import { withoutContext } from './subjects.ts';
import type { SchemaBundle, SchemaRef } from './types.ts';

/** A registry that was wiped gives its ids out again, so a saved schema passes unasked for only this long. */
const TRUST_MS = 5000;
const OUTAGE_MS = 10_000;
/** How long to wait for the registry when a saved schema could stand in. */
const PATIENCE_MS = 3000;
const SLOW = { message: 'The registry is slow to answer.' };

/** The topic's subject, in the one context that has it if the default context does not. */
function subjectOf({ store }: Context, { key }: Connection, { topic, side }: SchemaRef): string {
  const plain = `${topic}-${side}`;
  const names = store
    .all<{ name: string }>(
      `SELECT name FROM cache_subjects WHERE connection = @key AND (name = @plain OR name >= ':.' AND name < ':/')`,
      { key, plain },
    )
    .filter(({ name }) => withoutContext(name) === plain);
  return (names.length === 1 && names[0]?.name) || plain;
}

function refKey(ref: SchemaRef, subject: string): string {
  if ('id' in ref) return refOfId(ref.id, subject);
  if ('guid' in ref) return `guid ${ref.guid}`;
  return 'globalId' in ref ? `globalId ${ref.globalId}` : `contentId ${ref.contentId}`;
}

const minuteOf = (time: string) => `${time.slice(0, 16).replace('T', ' ')} UTC`;

function withCaveats(
  { bundle, confirmedAt, reusedAt }: CachedSchema,
  failure?: Pick<Problem, 'message'>,
): SchemaBundle {
  const caveat = [
    failure && `${failure.message} This is the schema that it had under this id on ${minuteOf(confirmedAt)}.`,
    reusedAt &&
      `The registry has had another schema under this id, so a record from before ${minuteOf(reusedAt)} may be decoded wrongly.`,
  ]
    .filter(Boolean)
    .join(' ');
  return caveat ? { ...bundle, caveat } : bundle;
}

/** The schema that a record names. Throws a problem when there is none to be had. */
export async function findSchema(
  context: Context,
  connection: Connection,
  ref: SchemaRef,
  signal: AbortSignal,
): Promise<SchemaBundle> {
  const { store, connections, now } = context;
  const subject = subjectOf(context, connection, ref);
  const key = { connection: connection.key, registry: registryUrlOf(connection), ref: refKey(ref, subject) };
  const cached = readCached(store, key);
  if (cached && Math.abs(Date.parse(now()) - Date.parse(cached.confirmedAt)) < TRUST_MS)
    return withCaveats(cached);
  const saved = cached ?? ('id' in ref ? readSynced(store, key, ref.id, subject) : undefined);

  const patience = saved ? AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]) : signal;
  const { api, session } = await openRegistry(connections, connection, patience);
  if (saved && (session.slowUntilMs ?? 0) > Date.now()) return withCaveats(saved, SLOW);
  const outage = session.outage && session.outage.untilMs > Date.now() ? session.outage : undefined;
  const reply = await attempt(async () => {
    if (outage) throw new ProblemError(outage.problem);
    if ('id' in ref) return api.byId(ref.id, subject);
    if ('guid' in ref) return api.byGuid(ref.guid);
    const { nativeSchema } = await import('./apicurio.ts');
    return 'globalId' in ref
      ? nativeSchema(session.client, 'globalId', ref.globalId, patience)
      : nativeSchema(session.client, 'contentId', ref.contentId, patience);
  });
  signal.throwIfAborted();

  if (reply.ok) {
    const isReused = saved && !isSameSchema(saved.bundle, reply.value);
    const reusedAt = isReused ? now() : (saved?.reusedAt ?? null);
    const fresh = { bundle: reply.value, confirmedAt: now(), reusedAt };
    writeCached(store, key, fresh);
    return withCaveats(fresh);
  }
  const { problem } = reply;
  if (saved && patience.aborted) {
    session.slowUntilMs = Date.now() + OUTAGE_MS;
    return withCaveats(saved, SLOW);
  }
  if (!outage && stopsEverything(problem)) session.outage = { problem, untilMs: Date.now() + OUTAGE_MS };
  if (!saved) throw new ProblemError(problem);
  return withCaveats(saved, problem);
}

/** A subject's schema, with its id, for encoding. Never from the cache: a stale id would spoil the record. */
export async function subjectSchema(
  { connections }: Context,
  connection: Connection,
  subject: string,
  version: number | 'latest',
  signal: AbortSignal,
): Promise<SchemaBundle> {
  const { api } = await openRegistry(connections, connection, signal);
  return api.bundle(await api.version(subject, version));
}
