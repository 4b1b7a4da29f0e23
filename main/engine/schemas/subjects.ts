import type { SchemaVersion, Subject } from '../../../shared/contract/schemas.ts';
import { attempt, fail, ProblemError, type Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { subjectSchema } from '../registry/lookup.ts';
import { registryUrlOf } from '../registry/open.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { fromJson, type Store } from '../store/store.ts';
import { layOut } from './diff.ts';
import { fieldsOfSchema } from './fields.ts';
import { readLinks } from './links.ts';
import { saveVersion } from './sync-subjects.ts';

type Row = Pick<Subject, 'subject' | 'type' | 'latest' | 'compatibility'> & {
  versions: string;
  problem: string | null;
};

export function listSubjects(
  store: Store,
  { key, name, registryUrl }: Connection,
  only: string | null = null,
): Subject[] {
  const where = 's.connection = @key AND s.registry = @registryUrl AND (@only IS NULL OR s.name = @only)';
  const params = { key, registryUrl, only };
  const links = Map.groupBy(readLinks(store, where, params), ({ subject }) => subject);
  return store
    .all<Row>(
      `SELECT name AS subject, type, latest, compatibility, problem,
         (SELECT json_group_array(version ORDER BY version) FROM cache_subject_versions WHERE subject = s.id) AS versions
       FROM cache_subjects s WHERE ${where} ORDER BY name COLLATE NOCASE`,
      params,
    )
    .map(({ versions, problem, ...row }) => ({
      cluster: name,
      ...row,
      versions: JSON.parse(versions) as number[],
      topics: links.get(row.subject) ?? [],
      problem: fromJson<Problem>(problem),
    }));
}

export function findSubject(
  { store, connections }: Context,
  cluster: string | undefined,
  name: string,
): Subject {
  const chosen = connections.select(cluster);
  const [found, ...others] = chosen.flatMap((connection) => listSubjects(store, connection, name));
  if (found && others.length === 0) return found;
  if (found) {
    const clusters = [found, ...others].map((each) => each.cluster).join(', ');
    fail(
      'which-cluster',
      `More than one cluster has a subject named ${name}.`,
      `Choose with --cluster: ${clusters}.`,
    );
  }
  if (chosen.length < 2) registryUrlOf(connections.choose(cluster));
  fail(
    'not-found',
    `No subject named ${name} was seen at the last sync.`,
    'Check the spelling with `headwater schemas`.',
  );
}

export async function getVersion(
  context: Context,
  found: Subject,
  wanted: number | 'latest',
): Promise<SchemaVersion> {
  const { store, connections, closing } = context;
  const { cluster, subject, latest, versions, problem } = found;
  const connection = connections.choose(cluster);
  if (latest === null && problem) throw new ProblemError(problem);
  const version = wanted === 'latest' ? (latest ?? 0) : wanted;
  const row =
    store.get<{ id: number; bundle: string | null }>(
      `SELECT s.id, bundle FROM cache_subject_versions JOIN cache_subjects s ON s.id = subject
       WHERE s.connection = @key AND s.name = @subject AND version = @version`,
      { key: connection.key, subject, version },
    ) ?? fail('not-found', `${subject} has no version ${version}.`, `Use one of: ${versions.join(', ')}.`);
  const bundle =
    fromJson<SchemaBundle>(row.bundle) ??
    (await subjectSchema(context, connection, subject, version, closing));
  if (row.bundle === null) saveVersion(store, row.id, version, bundle);
  const fields = await attempt(() => fieldsOfSchema(bundle));
  return {
    version,
    id: bundle.id ?? null,
    type: bundle.type,
    schema: bundle.text,
    text: layOut(bundle.type, bundle.text),
    references: bundle.references.map(({ name }) => name),
    fields: fields.ok ? fields.value : [],
    problem: fields.ok ? null : fields.problem,
  };
}
