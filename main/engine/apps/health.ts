import { z } from 'zod';
import { DEFAULT_INTERVAL_MS, MIN_INTERVAL_MS, RUNNER_PREFIX } from '../../../shared/metadata/app-fields.ts';
import type { Health, Runner } from '../../../shared/contract/apps.ts';
import type { Connector } from '../../../shared/contract/connect.ts';
import { formatAge, plural } from '../../../shared/format.ts';
import { namedId } from '../../../shared/ids.ts';
import { deletedSql } from '../catalog/entities.ts';
import { cachedConnectors } from '../connect/cached.ts';
import type { Context } from '../context.ts';
import { jobHealth } from '../flink/views.ts';
import { withServiceWord } from '../duties/health.ts';
import type { Store } from '../store/store.ts';
import { hostGuard, hostOf } from './hosts.ts';

type Reader = Pick<Context, 'store' | 'now'>;

/** An answer counts for three intervals, and for this long at least. */
const MIN_TRUSTED_MS = 120_000;
const CONNECT_TRUSTED_MS = 300_000;

// Any program may have written it.
const Settings = z
  .object({ name: z.string().nullable().catch(null), intervalMs: z.number().catch(DEFAULT_INTERVAL_MS) })
  .catch({ name: null, intervalMs: DEFAULT_INTERVAL_MS });

interface Row {
  app: string;
  url: string;
  value: string;
  state: Runner['state'] | null;
  reason: string;
  checkedAt: string | null;
}

const runnerRows = (store: Store, workspace: number | null, app: string | undefined) =>
  store.all<Row>(
    `SELECT r.subject AS app, substr(r.field, length(@prefix) + 1) AS url, r.value, state, reason,
       checked_at AS checkedAt
     FROM app_stamps s
     CROSS JOIN fields r ON r.workspace = s.workspace AND r.subject = s.subject
       AND r.field > @prefix AND r.field < @prefix || char(1114111)
     LEFT JOIN runner_checks c ON c.url = substr(r.field, length(@prefix) + 1)
     WHERE s.workspace = @workspace AND ${app ? 's.subject = @app' : 'TRUE'} AND r.value NOT IN ('null', 'false')
       AND NOT ${deletedSql('s.workspace', 's.subject')}`,
    { workspace, app: app ?? null, prefix: RUNNER_PREFIX },
  );

/** The runners of a workspace's applications, or of one, by the application's id. */
export function loadRunners({ store, now }: Reader, workspace: number | null, app?: string) {
  const [isAllowed, nowMs] = [hostGuard(store, workspace), Date.parse(now())];
  function toRunner({ url, value, state, reason, checkedAt }: Row): Runner {
    const { name, intervalMs: wanted } = Settings.parse(JSON.parse(value));
    const intervalMs = Math.max(wanted, MIN_INTERVAL_MS);
    const parsed = /^https?:\/\//i.test(url) ? URL.parse(url) : null;
    const runner = { url, name, intervalMs, host: parsed ? hostOf(parsed) : '', checkedAt: null };
    if (!parsed) return { ...runner, state: 'unchecked', reason: 'It is not an HTTP address.' };
    if (!isAllowed(parsed))
      return { ...runner, state: 'not-allowed', reason: `This laptop does not allow ${runner.host}.` };
    if (!state || !checkedAt) return { ...runner, state: 'unchecked', reason: 'It has not been asked yet.' };
    if (nowMs - Date.parse(checkedAt) <= Math.max(3 * intervalMs, MIN_TRUSTED_MS))
      return { ...runner, checkedAt, state, reason };
    const tooOld = `It was last asked ${formatAge(checkedAt, nowMs)}, too long ago to tell.`;
    return { ...runner, checkedAt, state: 'unchecked', reason: tooOld };
  }
  const byApp = Map.groupBy(runnerRows(store, workspace, app), (row) => row.app);
  return new Map([...byApp].map(([id, rows]) => [id, rows.map(toRunner)]));
}

/** Silence alone is no verdict: the laptop may be off the VPN. Beside a runner that answers, it is one. */
function consolidate(runners: Runner[]): Health {
  const having = (state: Runner['state']) => runners.filter((runner) => runner.state === state);
  const up = having('up').length;
  const [checkedAt = null] = runners.flatMap((runner) => runner.checkedAt ?? []).sort();
  const health = (state: Health['state'], reason: string) => ({ state, reason, checkedAt, runners });
  if (runners.length === 0) return health('unknown', 'It has no runner to ask.');
  const worst = [...having('failing'), ...having('silent'), ...runners].find(({ state }) => state !== 'up');
  const says = runners.some(({ service }) => service?.live) ? ', the service says' : '';
  if (!worst)
    return health('running', up === 1 ? `Its runner is up${says}.` : `All ${up} runners are up${says}.`);
  const count = `${up} of ${plural(runners.length, 'runner')} ${up === 1 ? 'is' : 'are'} known to be up.`;
  return health(
    worst.state === 'failing' || (worst.state === 'silent' && up > 0) ? 'degraded' : 'unknown',
    runners.length === 1 ? worst.reason : `${count} ${worst.name ?? worst.host}: ${worst.reason}`,
  );
}

/** Tasks can fail under a connector that says it is running. */
function connectorHealth(connectors: Connector[], nowMs: number): Health {
  const [checkedAt = null] = connectors.flatMap((each) => each.checkedAt ?? []).sort();
  const health = (state: Health['state'], reason: string) => ({ state, reason, checkedAt, runners: [] });
  if (!checkedAt || nowMs - Date.parse(checkedAt) > CONNECT_TRUSTED_MS)
    return health('unknown', 'Its Connect has not answered lately.');
  const parts = connectors.flatMap((each) => [
    { ...each, label: 'The connector' },
    ...each.tasks.map((task) => ({ ...task, label: `Task ${task.id}` })),
  ]);
  const worst =
    parts.find(({ state }) => state === 'FAILED') ?? parts.find(({ state }) => state !== 'RUNNING');
  if (worst)
    return health(
      'degraded',
      `${worst.label} is ${worst.state.toLowerCase()}${worst.error ? ` (${worst.error})` : ''}.`,
    );
  const tasks = parts.length - connectors.length;
  return tasks === 0
    ? health('degraded', 'The connector has no task.')
    : health('running', `The connector and its ${plural(tasks, 'task')} are running.`);
}

/** Reads once, and then gives the health of any application by its id. With `only`, it reads that one alone. */
export function healthOf(
  reader: Reader,
  workspace: number | null,
  only?: string,
  whose: 'own' | 'all' = 'all',
): (app: string) => Health {
  const asked = loadRunners(reader, workspace, only);
  const runners = whose === 'own' ? asked : withServiceWord(reader, workspace, asked);
  const connectors = Map.groupBy(
    cachedConnectors(reader.store, 'c.workspace = @workspace', { workspace }),
    ({ name }) => namedId('app', name),
  );
  const jobs = jobHealth(reader, workspace, only);
  return (app) => {
    const [own, job] = [connectors.get(app), jobs.get(app)];
    if (job && !runners.has(app)) return job;
    return own && !runners.has(app)
      ? connectorHealth(own, Date.parse(reader.now()))
      : consolidate(runners.get(app) ?? []);
  };
}
