// What screens show, from SQLite alone and in a few queries however many topics there are.
import type { ServiceWord } from '../../../shared/contract/service-word.ts';
import {
  STALE_AFTER_MS,
  type CheckResult,
  type CheckStatus,
  type QualityState,
  type TopicQuality,
} from '../../../shared/contract/quality.ts';
import { QUALITY_STATES } from '../../../shared/contract/topology.ts';
import { whyUnheard } from '../../../shared/wording/duty.ts';
import { parseId } from '../../../shared/ids.ts';
import { CHECK_KINDS } from '../../../shared/metadata/quality-checks.ts';
import { titleOf } from '../../../shared/wording/quality.ts';
import { toMetadata } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { wordFinder } from '../duties/instances.ts';
import type { Store } from '../store/store.ts';
import { loadApprovals } from './approvals.ts';
import { loadDefinitions, type Definition } from './definitions.ts';
import { loadResults } from './results.ts';
import { loadShared, type SharedResult } from './sharing.ts';

type Reader = Pick<Context, 'store' | 'now'>;

const LAST_FOUND = { ok: 'passed', breach: 'was in breach', unknown: 'could not tell' };

const isStale = ({ checkedAt }: CheckResult, nowMs: number) =>
  Math.abs(nowMs - Date.parse(checkedAt)) > STALE_AFTER_MS;

function standing(
  { flaw }: Definition,
  result: CheckResult | null,
  nowMs: number,
  word: ServiceWord | undefined,
): Pick<CheckStatus, 'state' | 'reason'> {
  if (flaw) return { state: 'unknown', reason: flaw };
  if (!result) return { state: 'unchecked', reason: 'It has not been run as it is now defined.' };
  const unheard = word?.live === false ? `${whyUnheard(word, nowMs)} ` : '';
  if (!unheard && !isStale(result, nowMs)) return { state: result.state, reason: result.reason };
  return {
    state: 'stale',
    reason: `${unheard}It ${LAST_FOUND[result.state]} when last run. ${result.reason}`,
  };
}

const kindRank = ({ check }: Definition) => (check ? CHECK_KINDS.indexOf(check.kind) : CHECK_KINDS.length);

/** By topic id. `own` leaves out what teammates found. */
export function loadStatuses(
  { store, now }: Reader,
  connection: Connection,
  { subject, own = false }: { subject?: string; own?: boolean } = {},
): Map<string, CheckStatus[]> {
  const nowMs = Date.parse(now());
  const definitions = loadDefinitions(store, connection, subject);
  const shared = own
    ? new Map<string, Map<string, SharedResult>>()
    : loadShared(store, connection, nowMs, subject);
  for (const [id, results] of shared)
    for (const { definition, result } of results.values()) {
      const known = definitions.get(id) ?? [];
      if (definition && !isStale(result, nowMs) && !known.some(({ name }) => name === definition.name))
        definitions.set(id, [...known, definition]);
    }
  const resultOf = loadResults(store, connection, subject);
  const wordOf = wordFinder({ store, now }, connection.workspace);
  const isApproved = loadApprovals(store, connection, subject);

  function statusOf(id: string, definition: Definition): CheckStatus {
    const { flaw, ...shown } = definition;
    const mine = resultOf(id, definition);
    const said = shared.get(id)?.get(definition.name);
    const theirs = said?.digest === definition.digest ? said.result : null;
    const result = theirs && (!mine || theirs.checkedAt > mine.checkedAt) ? theirs : mine;
    return {
      cluster: connection.name,
      topic: parseId(id)?.name ?? id,
      ...shown,
      approved: isApproved(id, definition),
      ...standing(
        definition,
        result,
        nowMs,
        result === theirs && said?.service ? wordOf(said.service) : undefined,
      ),
      result,
    };
  }
  return new Map(
    [...definitions].map(([id, all]) => [
      id,
      all.toSorted((a, b) => kindRank(a) - kindRank(b)).map((each) => statusOf(id, each)),
    ]),
  );
}

export const byUrgency = (a: { state: QualityState }, b: { state: QualityState }): number =>
  QUALITY_STATES.indexOf(a.state) - QUALITY_STATES.indexOf(b.state);

/** Of several in one state, the one that was checked longest ago. */
export const mostPressing = (checks: CheckStatus[]): CheckStatus =>
  checks.reduce((a, b) =>
    (byUrgency(a, b) || (a.result?.checkedAt ?? '').localeCompare(b.result?.checkedAt ?? '')) <= 0 ? a : b,
  );

/** Those of the ids that the last refresh saw. */
export const visibleTopics = (store: Store, { key, workspace }: Connection, ids: Iterable<string>) =>
  store.all<{ id: string; name: string; metadata: string | null }>(
    `SELECT e.subject AS id, e.name, a.metadata FROM json_each(@ids) j
     CROSS JOIN cache_entities e INDEXED BY cache_entities_by_subject ON e.subject = j.value AND e.connection = @key
     LEFT JOIN annotations a ON a.workspace = @workspace AND a.subject = e.subject ORDER BY e.name`,
    { key, workspace, ids: JSON.stringify([...ids]) },
  );

export function summarise(checks: CheckStatus[]): string {
  const worst = mostPressing(checks);
  if (worst.state !== 'ok') return `${titleOf(worst)}. ${worst.reason}`;
  return checks.length === 1 ? worst.reason : `All ${checks.length} checks pass.`;
}

/** The visible topics that have a check, the most pressing first. */
export function listQuality(reader: Reader, connection: Connection, subject?: string): TopicQuality[] {
  const statuses = loadStatuses(reader, connection, { subject });
  return visibleTopics(reader.store, connection, statuses.keys())
    .map(({ id, name, metadata }) => {
      const checks = statuses.get(id) as CheckStatus[];
      const { state, result } = mostPressing(checks);
      const { owner, tags } = toMetadata(metadata);
      return {
        cluster: connection.name,
        id,
        name,
        owner,
        tags,
        state,
        reason: summarise(checks),
        checkedAt: result?.checkedAt ?? null,
        by: result?.by ?? null,
        checks: checks.length,
        breaches: checks.filter((each) => each.state === 'breach').length,
      };
    })
    .sort(byUrgency);
}

/** By topic id. A topic with no check has no entry. */
export const qualityStates = (reader: Reader, connections: Connection[]): Map<string, QualityState> =>
  new Map(
    connections.flatMap((each) => listQuality(reader, each).map(({ id, state }) => [id, state] as const)),
  );
