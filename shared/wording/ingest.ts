import type { IngestReport } from '../contract/audit.ts';
import { formatCount, plural } from '../format.ts';

export const KIND_LABELS: Record<string, string> = {
  'request-log': 'Request log',
  'authorizer-log': 'Authorizer log',
  'ranger-audit': 'Ranger audit',
  openlineage: 'OpenLineage',
  asyncapi: 'AsyncAPI',
  backstage: 'Backstage',
  'streams-topology': 'Streams topology',
  samples: 'Compared samples',
  'pii-scan': 'Personal-data scan',
};

export const describeKinds = (kinds: string[]): string =>
  kinds.map((kind) => KIND_LABELS[kind] ?? kind).join(', ');

/** A sentence for each thing that it did. */
export function describeIngest(report: IngestReport): string[] {
  const { name, kinds, events, denied, alreadyRead, skips, apps, principals, topics, edges, retired } =
    report;
  const found = [
    apps.length > 0 && (apps.length > 3 ? plural(apps.length, 'application') : apps.join(', ')),
    principals > 0 && plural(principals, 'principal'),
    topics > 0 && plural(topics, 'topic'),
    edges > 0 && plural(edges, 'edge'),
  ].filter(Boolean);
  const unit = kinds.some((kind) => /asyncapi|backstage|streams/.test(kind)) ? 'document' : 'event';
  return [
    events > 0
      ? `${name}: read ${plural(events, unit)} (${describeKinds(kinds)}).`
      : `${name} has nothing ${alreadyRead > 0 ? 'new' : 'in it'}.`,
    alreadyRead > 0 && `${plural(alreadyRead, 'line')} had been read before.`,
    found.length > 0 && `It tells of ${found.join(', ')}.`,
    denied > 0 && `${plural(denied, 'event')} had access refused.`,
    retired.length > 0 && `Deleted, as the cluster confirms: ${retired.join(', ')}.`,
    ...skips.map(
      ({ reason, count, firstLine }) =>
        `Skipped ${formatCount(count)}: ${reason}${firstLine === null ? '' : ` (${count > 1 ? 'first at ' : ''}line ${firstLine})`}.`,
    ),
  ].filter((line) => line !== false);
}
