import { hash } from 'node:crypto';
import { attempt, ProblemError, type Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { savePart, summarize } from '../discovery/parts.ts';
import { explain } from '../dispatcher.ts';
import type { ConfluentApi, Version } from '../registry/confluent.ts';
import { openRegistry } from '../registry/open.ts';
import { stopsEverything } from '../registry/problems.ts';
import { noteSynced } from '../registry/schema-cache.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { toJson, type Store } from '../store/store.ts';
import { readSchema } from './fields.ts';

const AT_ONCE = 6;
/** Older ones are fetched when someone opens them. */
const NEWEST_VERSIONS = 20;
/** Subjects whose latest version is as it was, yet whose level and other versions are checked, oldest first. */
const RECHECKS = 200;

interface Known {
  name: string;
  digest: string | null;
  latest: number | null;
  problem: string | null;
}

interface Target {
  store: Store;
  connection: number;
  registry: string;
  time: string;
}

const digestOf = ({ version, id, schema, metadata, references }: Version) =>
  hash('sha256', JSON.stringify([version, id, schema, metadata?.tags ?? {}, references ?? []]), 'base64url');

function savedVersions({ store, connection }: Target, name: string): Map<number, number> {
  const rows = store.all<{ version: number; id: number }>(
    `SELECT version, schema_id AS id FROM cache_subject_versions JOIN cache_subjects s ON s.id = subject
     WHERE s.connection = @connection AND s.name = @name AND bundle NOT NULL`,
    { connection, name },
  );
  return new Map(rows.map(({ version, id }) => [version, id]));
}

async function readSubject(api: ConfluentApi, target: Target, name: string, known?: Known, listed?: Version) {
  const numbers = (await api.versionNumbers(name)).sort((a, b) => a - b);
  const versionAt = async (number: number) =>
    listed?.version === number ? listed : api.version(name, number);
  const newestNumber = numbers.at(-1);
  const latest = await (newestNumber === undefined ? api.version(name, 'latest') : versionAt(newestNumber));
  // A version never changes. If the one that was the latest has, the subject was deleted and made again.
  const isSame =
    known?.latest &&
    numbers.includes(known.latest) &&
    digestOf(await versionAt(known.latest)) === known.digest;
  const saved = isSame ? savedVersions(target, name) : new Map<number, number>();
  const bundles = new Map<number, SchemaBundle>();
  for (const number of numbers.slice(-NEWEST_VERSIONS).filter((each) => !saved.has(each))) {
    const reply = await attempt(async () => api.bundle(await versionAt(number)));
    if (reply.ok) bundles.set(number, reply.value);
    else if (number === latest.version || stopsEverything(reply.problem))
      throw new ProblemError(reply.problem);
  }
  const newest = bundles.get(latest.version);
  const read = newest && (await attempt(() => readSchema(newest)));
  const level = await attempt(() => api.compatibility(name));
  return {
    numbers,
    bundles,
    isSame: Boolean(isSame),
    level,
    row: {
      name,
      type: newest?.type ?? null,
      recordName: read?.ok ? read.value.name : null,
      latest: latest.version,
      digest: digestOf(latest),
    },
  };
}

function saveSubject(
  target: Target,
  { numbers, bundles, isSame, level, row }: Awaited<ReturnType<typeof readSubject>>,
) {
  const { store, ...place } = target;
  const subject = store.count(
    `INSERT INTO cache_subjects (connection, registry, name, checked_at) VALUES (@connection, @registry, @name, @time)
     ON CONFLICT DO UPDATE SET checked_at = @time RETURNING id`,
    { ...place, name: row.name },
  );
  store.run(
    `UPDATE cache_subjects SET type = coalesce(@type, type), record_name = coalesce(@recordName, record_name),
       latest = @latest, digest = @digest, compatibility = @own, inherits = @inherits, problem = NULL WHERE id = @subject`,
    {
      ...row,
      subject,
      own: level.ok ? level.value : null,
      inherits: Number(level.ok && level.value === null),
    },
  );
  for (const bundle of bundles.values()) noteSynced(store, place, row.name, bundle);
  store.run(
    'DELETE FROM cache_subject_versions WHERE subject = @subject AND version NOT IN (SELECT value FROM json_each(@kept))',
    { subject, kept: toJson(isSame ? numbers : []) },
  );
  for (const version of numbers) saveVersion(store, subject, version, bundles.get(version));
}

export function saveVersion(store: Store, subject: number, version: number, bundle?: SchemaBundle): void {
  store.run(
    `INSERT INTO cache_subject_versions SELECT id, @version, @id, @bundle FROM cache_subjects WHERE id = @subject
     ON CONFLICT DO UPDATE SET schema_id = @id, bundle = @bundle WHERE @bundle NOT NULL`,
    { subject, version, id: bundle?.id ?? null, bundle: toJson(bundle) },
  );
}

async function fetchSubjects(context: Context, connection: Connection, target: Target, signal: AbortSignal) {
  const { store, ...place } = target;
  const failed = new AbortController();
  const { api } = await openRegistry(
    context.connections,
    connection,
    AbortSignal.any([signal, failed.signal]),
  );
  const names = await api.subjects();
  const [listing, level] = await Promise.all([
    attempt(() => api.latestVersions()),
    attempt(() => api.compatibility()),
  ]);
  signal.throwIfAborted();
  store.run(
    'DELETE FROM cache_subjects WHERE connection = @connection AND name NOT IN (SELECT value FROM json_each(@names))',
    { ...place, names: toJson(names) },
  );
  const byVersion = listing.ok ? listing.value.toSorted((a, b) => a.version - b.version) : [];
  const listed = new Map(byVersion.map((each) => [each.subject, each]));
  const rows = store.all<Known>(
    'SELECT name, digest, latest, problem FROM cache_subjects WHERE connection = @connection ORDER BY checked_at',
    place,
  );
  const known = new Map(rows.map((row) => [row.name, row]));
  function looksSame({ name, digest, problem }: Known): boolean {
    const latest = listed.get(name);
    return !problem && latest !== undefined && digestOf(latest) === digest;
  }
  const skipped = new Set(
    rows
      .filter(looksSame)
      .slice(RECHECKS)
      .map(({ name }) => name),
  );

  const problems: Problem[] = [];
  const queue = names.filter((name) => !skipped.has(name)).values();
  async function work() {
    for (const name of queue) {
      const reply = await attempt(() => readSubject(api, target, name, known.get(name), listed.get(name)));
      signal.throwIfAborted();
      if (failed.signal.aborted) return;
      if (reply.ok) store.transaction(() => saveSubject(target, reply.value));
      else if (stopsEverything(reply.problem)) return failed.abort(new ProblemError(reply.problem));
      else {
        problems.push(reply.problem);
        store.run(
          `INSERT INTO cache_subjects (connection, registry, name, checked_at, problem)
           VALUES (@connection, @registry, @name, @time, @problem) ON CONFLICT DO UPDATE SET problem = @problem`,
          { ...place, name, problem: toJson(reply.problem) },
        );
      }
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  store.run('UPDATE cache_subjects SET compatibility = @level WHERE connection = @connection AND inherits', {
    ...place,
    level: level.ok ? level.value : null,
  });
  failed.signal.throwIfAborted();
  return problems;
}

/** Drops what was read from a registry that the connection no longer names. */
export function forgetOtherRegistries(store: Store, { key, registryUrl }: Connection): void {
  const params = { key, registryUrl };
  store.run('DELETE FROM cache_schemas WHERE connection = @key AND registry IS NOT @registryUrl', params);
  const dropped = store.run(
    'DELETE FROM cache_subjects WHERE connection = @key AND registry IS NOT @registryUrl',
    params,
  );
  if (dropped > 0 || !registryUrl)
    store.run("DELETE FROM cache_parts WHERE connection = @key AND part = 'schemas'", params);
}

/** A registry that fails is no error here: the part says so, and what was read before stays. */
export async function syncSubjects(
  context: Context,
  connection: Connection,
  signal: AbortSignal,
): Promise<void> {
  const { store, connections, now } = context;
  const { key, registryUrl } = connection;
  if (!registryUrl) return;
  const target = { store, connection: key, registry: registryUrl, time: now() };
  const isCurrent = () => connections.byKey(key)?.registryUrl === registryUrl;
  const part = 'schemas';
  try {
    const problem = summarize(await fetchSubjects(context, connection, target, signal));
    if (isCurrent())
      savePart(store, key, { part, state: problem ? 'partial' : 'ok', syncedAt: target.time, problem });
  } catch (error) {
    signal.throwIfAborted();
    if (!isCurrent()) return;
    const problem = explain(context, 'subjects', error);
    savePart(store, key, { part, state: 'failed', syncedAt: null, problem });
  }
}
