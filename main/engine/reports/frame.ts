import type { Caveat, Report, ReportBody, ReportKind } from '../../../shared/contract/report-model.ts';
import { formatInstant } from '../../../shared/wording/report.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';

export const gap = (code: string, text: string): Caveat => ({ code, level: 'gap', text });
export const method = (code: string, text: string): Caveat => ({ code, level: 'method', text });

function metadataGaps({ store }: Context, { workspace }: Subject): Caveat[] {
  const { readAt = null, problem = null } =
    store.get<{ readAt: string | null; problem: string | null }>(
      `SELECT read_at AS readAt, read_problem ->> 'message' AS problem FROM workspaces WHERE id = @workspace`,
      { workspace },
    ) ?? {};
  if (readAt !== null && problem === null) return [];
  const known = readAt ? `are as of ${formatInstant(readAt)}` : "are only this laptop's own";
  return [
    gap('metadata-unread', `Owners and tags ${known}. ${problem ?? 'The governance topic was not read.'}`),
  ];
}

/** Adds what every report says: where, when, and how far the cache can be trusted. */
export function framed(context: Context, connection: Subject, kind: ReportKind, body: ReportBody): Report {
  const [topics] = readParts(context.store, connection.key, ['topics']);
  const sourceGaps = connection.recording
    ? [gap('recording', 'This is a recording, not a live cluster.')]
    : [
        ...(topics?.problem
          ? [gap('sync-failed', `The last refresh did not read every topic. ${topics.problem.message}`)]
          : []),
        ...metadataGaps(context, connection),
      ];
  return {
    ...body,
    kind,
    cluster: connection.name,
    generatedAt: context.now(),
    syncedAt: topics?.syncedAt ?? null,
    caveats: [
      ...sourceGaps,
      ...body.caveats,
      method('visible-only', 'Kafka shows only the topics and groups that this connection may describe.'),
    ],
  };
}
