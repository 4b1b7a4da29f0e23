// What the service says of each destination on the governance topic. Laptops learn of destinations only from this.
import { z } from 'zod';
import { Offset } from '../../../shared/contract/common.ts';
import type { Problem } from '../../../shared/problem.ts';
import { DestinationName } from '../../../shared/service/destinations/common.ts';
import { parseJson } from '../formats/parse-json.ts';
import type { Store } from '../store/store.ts';

export const REPORT_TYPE = 'headwater.service.destination.v1';
export const REPORT_EVERY_MS = 300_000;

const MOST_CHARS = 1000;

export const Instant = z.iso.datetime();
export const Reason = z.object({
  code: z.string().max(MOST_CHARS),
  message: z.string().max(MOST_CHARS),
  remedy: z.string().max(MOST_CHARS),
  retriable: z.boolean(),
});

export const toReason = ({ code, message, remedy, retriable }: Problem): Problem => ({
  code,
  message: message.slice(0, MOST_CHARS),
  remedy: remedy.slice(0, MOST_CHARS),
  retriable,
});

const Report = z.object({
  name: DestinationName,
  type: z.string().max(64),
  instance: z.string().max(255),
  /** Stands in for the group's offset once Kafka has expired that. */
  position: z.object({ topicId: z.string().nullable(), offset: Offset.max(18) }).nullable(),
  deadLetters: z.int().min(0).nullable(),
  lastDeliveryAt: Instant.nullable(),
  lastSyncAt: Instant.nullable(),
  failingSince: Instant.nullable(),
  lastError: z.object({ at: Instant, problem: Reason }).nullable(),
});
export type Report = z.infer<typeof Report>;

const ReportEvent = z.object({ id: z.string(), time: Instant, data: Report });

/** The event's subject, and also its id and its key, so that each report replaces the one before. */
export const reportId = (name: string): string => `service://destinations/${name}`;

export const groupNameOf = (name: string): string => `destination-${name}`;

export function reportRecord(data: Report, time: string) {
  const id = reportId(data.name);
  const event = {
    specversion: '1.0',
    id,
    source: 'headwater://service',
    time,
    type: REPORT_TYPE,
    subject: id,
  };
  return { key: id, value: JSON.stringify({ ...event, data }) };
}

export function loadReports(store: Store, workspace: number | null): (Report & { reportedAt: string })[] {
  const rows = store.all<{ record: string }>(
    `SELECT record FROM other_events WHERE workspace = @workspace AND type = @type
     AND id > @prefix AND id < @prefix || '~' ORDER BY id`,
    { workspace, type: REPORT_TYPE, prefix: reportId('') },
  );
  return rows.flatMap(({ record }) => {
    const event = ReportEvent.safeParse(parseJson(record)).data;
    return event && event.id === reportId(event.data.name) ? { ...event.data, reportedAt: event.time } : [];
  });
}
