// Tells the team which computers run a policy. It is an observation, and authorises nothing.
import { hostname } from 'node:os';
import { z } from 'zod';
import type { Runner } from '../../../shared/contract/policies.ts';
import { authorOf, namedId } from '../../../shared/ids.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { endSightings, recordSightings } from '../evidence/sightings.ts';
import { fromJson } from '../store/store.ts';
import { digest, type Roster } from './roster.ts';

/** A run is news for the team only this long after the last that it was told of. */
const TELL_EVERY_MS = 15 * 60_000;
const MAX_RUNNERS = 50;

const Claim = z.object({
  user: z.string().max(200),
  host: z.string().max(300),
  clusterId: z.string(),
  /** A digest of the approved text. */
  text: z.string(),
  lastRun: z.iso.datetime().nullable(),
});

const self = ({ author }: Context) => ({ user: authorOf({ source: author }), host: hostname() });

function placeOf({ store }: Context, { workspace, clusterId }: Subject, name: string) {
  const { id = '' } = store.get<{ id: string }>('SELECT id FROM policy_runner') ?? {};
  return {
    source: { workspace, name: `policy/${id}`, shared: true },
    place: { subject: namedId('policy', name), field: `runs:${digest([id, clusterId])}` },
  };
}

/** True if there is news to send. */
export function announce(
  context: Context,
  connection: Subject,
  name: string,
  text: string,
  lastRun: string | null,
): boolean {
  // The service has a status of its own for each policy.
  if (context.serving) return false;
  const { source, place } = placeOf(context, connection, name);
  const row = context.store.get<{ value: string }>(
    `SELECT value FROM sightings WHERE workspace = @workspace AND subject = @subject AND field = @field AND ended_at IS NULL`,
    { workspace: source.workspace, ...place },
  );
  const told = Claim.safeParse(fromJson(row?.value ?? null)).data;
  const value = { ...self(context), clusterId: connection.clusterId, text: digest(text), lastRun };
  const msOf = (time: string | null) => (time ? Date.parse(time) : 0);
  if (told?.text === value.text && Math.abs(msOf(lastRun) - msOf(told.lastRun)) < TELL_EVERY_MS) return false;
  recordSightings(context, source, [{ ...place, value, grade: 'declared' }]);
  return true;
}

export function retract(context: Context, connection: Subject, name: string): void {
  if (context.serving) return;
  const { source, place } = placeOf(context, connection, name);
  endSightings(context, source, [place]);
}

/** This computer first, and then the others by their last run. */
export function runnersOf(context: Context, roster: Roster, name: string): Runner[] {
  const { connection } = roster;
  const [team, approval] = [roster.team.get(name), roster.approvals.get(name)];
  if (!team) return [];
  const others = context.store
    .all<{ value: string }>(
      `SELECT value FROM fields WHERE workspace = @workspace AND subject = @subject
         AND field >= 'runs:' AND field < 'runs;' AND field != @field`,
      { workspace: connection.workspace, ...placeOf(context, connection, name).place },
    )
    .flatMap(({ value }) => Claim.safeParse(fromJson(value)).data ?? [])
    .filter(({ clusterId }) => clusterId === connection.clusterId)
    .sort((a, b) => (b.lastRun ?? '').localeCompare(a.lastRun ?? ''))
    .slice(0, MAX_RUNNERS)
    .map(({ user, host, lastRun, text }) => ({
      here: false,
      user,
      host,
      lastRun,
      current: text === digest(team.text),
    }));
  return approval?.active
    ? [
        { here: true, ...self(context), lastRun: approval.lastRun, current: approval.text === team.text },
        ...others,
      ]
    : others;
}
