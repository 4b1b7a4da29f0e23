import { ALERT_OPENED, ALERT_RESOLVED, AlertEvent } from '../../../shared/service/alert-event.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store/store.ts';
import { eventOf, type Posting } from './post.ts';
import { readEvents } from './status.ts';

export type Alert = AlertEvent['data'];

/** Of one incident, or of all. An opening comes before its ending. */
export const readAlertEvents = (store: Store, workspace: number | null, incident?: string) =>
  readEvents(store, workspace, incident ? `alert-${incident}-` : 'alert-', AlertEvent);

const subjectOf = ({ entity, clusterId }: Alert) => entity ?? `kafka://${clusterId}`;

export const openingOf = (context: Context, alert: Alert): Posting =>
  eventOf(context, `alert-${alert.incident}-opened`, ALERT_OPENED, subjectOf(alert), alert);

export const endingOf = (
  context: Context,
  alert: Alert,
  closedAt: string,
  ending: Alert['ending'],
): Posting =>
  eventOf(context, `alert-${alert.incident}-resolved`, ALERT_RESOLVED, subjectOf(alert), {
    ...alert,
    closedAt,
    ending,
  });
