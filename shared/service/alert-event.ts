import { z } from 'zod';
import { AlertKind } from '../contract/alerts.ts';

export const ALERT_OPENED = 'headwater.alert.opened.v1';
export const ALERT_RESOLVED = 'headwater.alert.resolved.v1';

const Text = z.string().max(4000);
const Moment = z.iso.datetime();

/** What the service writes to the governance topic when an incident opens, and when it ends. */
export const AlertEvent = z.object({
  id: Text,
  source: Text,
  type: z.enum([ALERT_OPENED, ALERT_RESOLVED]),
  time: Moment,
  /** The entity, or `kafka://CLUSTER_ID`. */
  subject: Text,
  data: z.object({
    /** The same in both events. */
    incident: Text,
    clusterId: Text,
    /** The service's name for the connection. */
    cluster: Text,
    /** The rule's kind, target and limit. */
    rule: Text,
    kind: AlertKind,
    /** Of the group, topic, application or connection. */
    name: Text,
    entity: Text.nullable(),
    title: Text,
    detail: Text,
    since: Moment,
    closedAt: Moment.nullable(),
    ending: z.enum(['resolved', 'gone', 'rule-changed']).nullable(),
  }),
});
export type AlertEvent = z.infer<typeof AlertEvent>;
