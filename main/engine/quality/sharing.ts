// The team sees each check's latest state as an observation, which names the evidence and not the laptop.
import { z } from 'zod';
import { Outcome, STALE_AFTER_MS, type CheckResult } from '../../../shared/contract/quality.ts';
import { serviceName } from '../../../shared/wording/duty.ts';
import { authorOf } from '../../../shared/ids.ts';
import { Check } from '../../../shared/metadata/quality-checks.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { holdingsOf } from '../duties/holdings.ts';
import { wordFinder } from '../duties/instances.ts';
import { Speaker } from '../duties/status.ts';
import { eventSourceOf } from '../evidence/observation.ts';
import { endSightings, recordSightings } from '../evidence/sightings.ts';
import type { Store } from '../store/store.ts';
import { defined, IN_SCOPE, scopeOf, type Definition } from './definitions.ts';
import { CLOCK_SLACK_MS, outcome, type CheckedTopic } from './outcome.ts';

const SOURCE = 'quality';
const STATE_PREFIX = 'quality:state:';
/** In time for a teammate's badge not to turn stale. */
const RENEW_AFTER_MS = STALE_AFTER_MS / 2;

const Shared = Outcome.omit({ masked: true }).extend({
  digest: z.string(),
  checkedAt: z.iso.datetime().transform((time) => new Date(time).toISOString()),
  by: z.string().max(200),
  /** A policy's default is on no topic, so it travels with its result. */
  origin: z.object({ policy: z.string().max(200), check: Check }).optional(),
  service: Speaker.optional(),
});

export interface SharedResult {
  digest: string;
  result: CheckResult;
  /** Shown, and never run. */
  definition: Definition | null;
  service: Speaker | undefined;
}

/** By topic id and check name. What is dated in the future would never turn stale, and is left out, as is what was retracted here. */
export function loadShared(store: Store, connection: Connection, nowMs: number, subject?: string) {
  const byTopic = new Map<string, Map<string, SharedResult>>();
  for (const row of store.all<Record<'subject' | 'field' | 'value', string>>(
    `SELECT subject, field, value FROM observations o
     WHERE workspace = @workspace AND ${IN_SCOPE} AND field GLOB '${STATE_PREFIX}*' AND source = @source
       AND NOT EXISTS (SELECT 1 FROM sightings s WHERE (s.workspace, s.subject, s.field) = (o.workspace, o.subject, o.field)
         AND s.source = '${SOURCE}' AND s.ended_at >= o.value ->> 'checkedAt')`,
    { ...scopeOf(connection, subject), source: eventSourceOf(SOURCE) },
  )) {
    const { data } = Shared.safeParse(JSON.parse(row.value));
    if (!data || Date.parse(data.checkedAt) > nowMs + CLOCK_SLACK_MS) continue;
    const { digest, origin, service, ...result } = data;
    const name = row.field.slice(STATE_PREFIX.length);
    const definition = origin ? defined(name, origin.check, origin.policy) : null;
    const own = byTopic.get(row.subject) ?? new Map<string, SharedResult>();
    byTopic.set(
      row.subject,
      own.set(name, { digest, result: { ...result, masked: false }, definition, service }),
    );
  }
  return byTopic;
}

export interface Finished {
  definition: Definition;
  outcome: Outcome;
  /** It read masked fields, so the team learns only its state. */
  unmasked: boolean;
}

export const stateOnly = ({ state }: Outcome): Outcome =>
  outcome(state, 'It may read masked fields, so only its state is shared.');

/**
 * Returns whether there is anything to send. An unknown is about this laptop's rights and files, and stays here.
 * The service's is sent, unless a laptop has been able to tell.
 */
export function shareResults(
  context: Context,
  topic: CheckedTopic,
  finished: Finished[],
  checkedAt: string,
): boolean {
  const { connection, id: subject } = topic;
  const { workspace } = connection;
  const service = holdingsOf(context).checking.get(connection.key);
  if (workspace === null || (context.serving && !service)) return false;
  const wordOf = wordFinder(context, workspace);
  const nowMs = Date.parse(context.now());
  const known = loadShared(context.store, connection, nowMs, subject).get(subject);
  const news = finished.filter(({ definition, outcome: { state } }) => {
    const before = known?.get(definition.name);
    const isFresh =
      before?.digest === definition.digest && nowMs - Date.parse(before.result.checkedAt) < RENEW_AFTER_MS;
    if (state === 'unknown' && (!service || (isFresh && !before.service))) return false;
    if (!isFresh || before.result.state !== state) return true;
    // The service's word counts only while the instance that gave it runs.
    return service
      ? before.service?.instance !== service.instance
      : before.service !== undefined && !wordOf(before.service).live;
  });
  const sightings = news.map(({ definition: { name, digest, policy, check }, outcome: found, unmasked }) => {
    const { masked, ...said } = unmasked ? stateOnly(found) : found;
    const origin = policy !== null && { origin: { policy, check } };
    const by = service ? serviceName(service.instance).slice(0, 200) : authorOf({ source: context.author });
    const value = { ...said, digest, checkedAt, by, ...origin, ...(service && { service }) };
    return { subject, field: STATE_PREFIX + name, value, grade: 'observed' as const, lastSeen: checkedAt };
  });
  if (news.length > 0) recordSightings(context, { workspace, name: SOURCE, shared: true }, sightings);
  return news.length > 0;
}

export function retractResults(
  context: Context,
  { workspace }: Connection,
  subject: string,
  names: string[],
): void {
  if (workspace === null) return;
  const places = names.map((name) => ({ subject, field: STATE_PREFIX + name }));
  endSightings(context, { workspace, name: SOURCE }, places);
}
