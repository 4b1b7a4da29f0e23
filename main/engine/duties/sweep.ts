// Takes off the governance topic what no instance answers for any more.
import type { Context } from '../context.ts';
import { endingOf, readAlertEvents } from './alert-events.ts';
import { stateOf } from './instances.ts';
import { tombstonesOf, type Posting } from './post.ts';
import { readStatuses, type Speaker, type Stored } from './status.ts';
import { DAY_MS } from '../../../shared/time.ts';

const HISTORY_MS = 30 * DAY_MS;
const PAST_INSTANCES_KEPT = 10;
const PAST_INCIDENTS_KEPT = 1000;
/** Announcements for which a duty may be nobody's, as during a restart, before it counts as dropped. */
const GRACE = 10;

/** Empty but on the first by name of the instances that run. */
export function sweepings(context: Context, workspace: number): Posting[] {
  const { store, serving } = context;
  const nowMs = Date.parse(context.now());
  const ageOf = ({ time }: { time: string }) => Math.abs(nowMs - Date.parse(time));
  const instances = readStatuses(store, workspace, 'instance').sort((a, b) => ageOf(a) - ageOf(b));
  const { running = [], past = [] } = Object.groupBy(instances, (each) =>
    stateOf(each, nowMs) === 'running' ? 'running' : 'past',
  );
  if (running.map(({ data }) => data.name).sort()[0] !== serving?.instance) return [];

  const isRecent = (each: (typeof instances)[number]) => ageOf(each) <= GRACE * each.data.everyMs;
  const groups = new Set(
    instances.filter(isRecent).flatMap(({ data }) => data.duties.map(({ group }) => group)),
  );
  // A duty that this instance has yet to join is not dropped.
  const self = running.find(({ data }) => data.name === serving?.instance)?.data;
  const hasSettled = self !== undefined && nowMs - Date.parse(self.startedAt) >= self.everyMs;
  const isDropped = ({ data }: Stored<Speaker>) => hasSettled && !groups.has(data.group);
  const incidents = readStatuses(store, workspace, 'incident').filter(isDropped);

  const events = readAlertEvents(store, workspace);
  const closed = events.filter(({ event }) => event.data.closedAt !== null).map(({ event }) => event);
  const expired = new Set(
    closed
      .sort((a, b) => ageOf(a) - ageOf(b))
      .filter((event, at) => at >= PAST_INCIDENTS_KEPT || ageOf(event) > HISTORY_MS)
      .map(({ data }) => data.incident),
  );
  const opened = new Map(events.map(({ event }) => [event.data.incident, event.data]));
  return [
    ...incidents.flatMap(({ data }) => {
      const known = opened.get(data.incident);
      return known?.closedAt === null ? endingOf(context, known, context.now(), 'rule-changed') : [];
    }),
    ...tombstonesOf([
      ...past.filter((each, at) => ageOf(each) > DAY_MS || (at >= PAST_INSTANCES_KEPT && !isRecent(each))),
      ...incidents,
      ...readStatuses(store, workspace, 'health').filter(isDropped),
      ...readStatuses(store, workspace, 'policy').filter(isDropped),
      ...readStatuses(store, workspace, 'denial').filter((each) => ageOf(each) > HISTORY_MS),
      ...events.filter(({ event }) => expired.has(event.data.incident)),
    ]),
  ];
}
