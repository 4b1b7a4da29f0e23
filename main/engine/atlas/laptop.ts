// An import or a push that a person starts, with an Atlas from this laptop's settings.
import { z } from 'zod';
import { AtlasScope, type AtlasProgress } from '../../../shared/contract/atlas.ts';
import { fail, problem, ProblemError, type Problem } from '../../../shared/problem.ts';
import { subjectOf, type Subject } from '../audit/subject.ts';
import type { Services } from '../capability.ts';
import type { Context } from '../context.ts';
import { askEndpoint } from '../endpoints/request.ts';
import { listEndpoints, type SavedEndpoint } from '../endpoints/saved.ts';
import { eventSourceOf } from '../evidence/observation.ts';
import { endSightings, forgetSource, recordSightings } from '../evidence/sightings.ts';
import { readProblemOf } from '../governance/views.ts';
import { fromJson } from '../store/store.ts';
import { AtlasClient } from './client.ts';
import { SOURCE_PREFIX } from './own-notes.ts';
import { EVERYTHING, pushToAtlas } from './push.ts';
import { readAll } from './read.ts';
import { progress, startRun, type Run } from './run.ts';
import { changesOf, differenceOf, readStanding } from './standing.ts';
import { listSources, retractStatus } from './status.ts';
import { Types } from './types.ts';

type Input = { cluster?: string | undefined; name?: string | undefined; dryRun: boolean };

const TIMEOUT_MS = 120_000;
const STAYS_LOCAL = problem(
  'read-only',
  'The connection is read-only.',
  'It is published when the mode changes.',
);

function chooseAtlas(context: Context, { cluster, name }: Input) {
  const connection = subjectOf(context, cluster);
  const all = listEndpoints(context, connection, 'atlas');
  const [only, other] = all.filter((each) => each.name === (name ?? each.name));
  if (only && !other) return { connection, endpoint: only };
  fail(
    'unknown-endpoint',
    `${connection.name} has ${other ? 'more than one Atlas' : `no Atlas${name ? ` named ${name}` : ''}`}.`,
    all.length > 0
      ? `Name one of: ${all.map((each) => each.name).join(', ')}.`
      : 'Add one: headwater atlas add URL',
  );
}

async function start(
  context: Context,
  connection: Subject,
  endpoint: SavedEndpoint,
  signal: AbortSignal,
): Promise<Run> {
  const client = new AtlasClient(
    (call, stop) => askEndpoint(context, endpoint, { ...call, timeoutMs: TIMEOUT_MS }, stop),
    signal,
  );
  const scope = AtlasScope.parse(endpoint.atlas ?? {});
  return startRun({ context, connection, client, types: await Types.read(client), scope });
}

const exchange = ({ connections }: Context, { courier }: Services, connection: Subject) =>
  courier.exchange(connections.governanceHost(connection).key);

export async function* importFromAtlas(
  context: Context,
  services: Services,
  input: Input,
  signal: AbortSignal,
): AsyncGenerator<AtlasProgress> {
  const { connection, endpoint } = chooseAtlas(context, input);
  const [{ workspace }, { dryRun }] = [connection, input];
  const source = { workspace, name: SOURCE_PREFIX + endpoint.name, shared: true };
  yield progress('Connecting');
  const run = await start(context, connection, endpoint, signal);
  await exchange(context, services, connection);
  const reading = yield* readAll(run, source.name);
  const difference = differenceOf(
    reading,
    readStanding(context.store, workspace, source.name),
    context.now(),
  );
  const report = {
    ...run.tally.report('import', dryRun),
    changes: changesOf(difference),
    unchanged: difference.unchanged,
  };
  if (!dryRun) {
    yield progress('Saving');
    signal.throwIfAborted();
    context.store.transaction(() => {
      // Only a sighting can end, and a teammate's import has left none here.
      const ended = difference.ended.map(({ detail, ...each }) => ({ ...each, ...(detail && { detail }) }));
      recordSightings(context, source, [...reading.said, ...ended]);
      endSightings(context, source, ended);
    });
    await exchange(context, services, connection);
    const row = context.store.get<{ problem: string | null }>(
      'SELECT sharing_problem AS problem FROM workspaces WHERE id = @workspace',
      { workspace },
    );
    const isLocal =
      !connection.recording && context.connections.governanceHost(connection).mode === 'read-only';
    report.unshared = isLocal
      ? STAYS_LOCAL
      : (readProblemOf(context, connection) ?? fromJson<Problem>(row?.problem ?? null));
  }
  yield { ...progress('Done'), report };
}

export async function* pushFromLaptop(
  context: Context,
  services: Services,
  input: Input,
  signal: AbortSignal,
): AsyncGenerator<AtlasProgress> {
  const { dryRun } = input;
  const { connection, endpoint } = chooseAtlas(context, input);
  if (!dryRun && context.connections.unlocks.modeOf(connection, context.now()) === 'read-only')
    fail(
      'read-only',
      `${connection.name} is in read-only mode, so nothing is pushed.`,
      "Change the connection's mode to metadata.",
    );
  yield progress('Connecting');
  const run = await start(context, connection, endpoint, signal);
  // With an old view of the team's work, a push would take their tags out of Atlas.
  await exchange(context, services, connection);
  const unread = readProblemOf(context, connection);
  if (unread)
    throw new ProblemError({
      ...unread,
      message: `Nothing was pushed, since the governance topic cannot be read. ${unread.message}`,
    });
  if (!connection.recording) await services.refresher.refresh(connection.key);
  yield* pushToAtlas(run, EVERYTHING, { dryRun });
  yield { ...progress('Done'), report: run.tally.report('push', dryRun) };
}

/** Takes back all that came from an Atlas, and what a service said of it, for the team too. */
export async function forgetAtlas(context: Context, services: Services, connection: Subject, name: string) {
  const { store } = context;
  const { workspace } = connection;
  if (!listSources(store, workspace).some((each) => each.name === name))
    fail(
      'not-found',
      `Nothing has been imported from ${name}.`,
      'To list the imports: headwater atlas status',
    );
  store.transaction(() => {
    forgetSource(context, { workspace, name: SOURCE_PREFIX + name });
    retractStatus(store, workspace, name);
  });
  await exchange(context, services, connection);
}

/** What this laptop imported, and a later import elsewhere found gone, ends here too. Returns whether anything did. */
export function adoptEndings(context: Context, workspace: number): boolean {
  const { store } = context;
  const sources = store.all<{ name: string }>(
    "SELECT DISTINCT source AS name FROM sightings WHERE workspace = @workspace AND source >= 'atlas/' AND source < 'atlas0'",
    { workspace },
  );
  const stale = sources.flatMap(({ name }) =>
    store.all<{ subject: string; field: string; name: string; at: string }>(
      `SELECT s.subject, s.field, @name AS name, o.record ->> '$.data.endedAt' AS at FROM sightings s
       JOIN observations o ON (o.workspace, o.subject, o.field, o.source) = (s.workspace, s.subject, s.field, @source)
       WHERE s.workspace = @workspace AND s.source = @name AND s.ended_at IS NULL AND o.value = 'null' AND at > s.last_seen`,
      { workspace, name, source: eventSourceOf(name) },
    ),
  );
  if (stale.length > 0)
    store.transaction(() => {
      for (const { name, at, ...place } of stale)
        endSightings(context, { workspace, name }, [place], z.iso.datetime().catch(context.now()).parse(at));
    });
  return stale.length > 0;
}
