import type { DocumentKind, IngestReport } from '../../../shared/contract/audit.ts';
import { edgeOf } from '../../../shared/metadata/evidence-fields.ts';
import { formatValue } from '../../../shared/format.ts';
import { parseId } from '../../../shared/ids.ts';
import { fail, problem } from '../../../shared/problem.ts';
import { checkedName } from '../apps/plan.ts';
import { emptyReport, type Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { topicsOf } from '../evidence/datasets.ts';
import { readFacts } from '../evidence/facts.ts';
import { recordSightings } from '../evidence/sightings.ts';
import { Statement } from '../evidence/statement.ts';
import { readAsyncApi } from './asyncapi.ts';
import { readBackstage } from './backstage.ts';
import { readOpenLineage } from './openlineage.ts';
import type { Reading } from './reading.ts';
import { readStreamsTopology } from './streams.ts';
import { loggedEvents, valuesOf } from './values.ts';

const READERS = { openlineage: readOpenLineage, asyncapi: readAsyncApi, backstage: readBackstage };

/** By the start of a text. Null for a log. */
export function documentKindOf(start: string): DocumentKind | null {
  if (/Completed request:|Principal = \S.{0,999} is (Allowed|Denied) |"reqUser"\s*:/.test(start)) return null;
  if (/apiVersion["']?\s*:\s*["']?backstage\.io\//.test(start)) return 'backstage';
  if (/(^|["'])asyncapi["']?\s*:\s*["']?\d/m.test(start)) return 'asyncapi';
  if (
    /"(eventTime|schemaURL|_schemaURL)"\s*:/.test(start) ||
    (/"job"\s*:\s*\{/.test(start) && start.includes('"namespace"'))
  )
    return 'openlineage';
  return /Sub-topology: *\d/.test(start) ? 'streams-topology' : null;
}

function warnOfOtherOwners(source: string, said: Statement, { context, subject, warn }: Reading): void {
  for (const { subject: id, field, value } of said.sightings) {
    if (field !== 'owner') continue;
    const before = readFacts(context.store, subject.workspace, { subject: id, fieldPrefix: field }).find(
      (fact) => fact.field === field,
    );
    const other = before?.evidence[0]?.source;
    if (!before?.value || before.decided || before.value === value || other === source) continue;
    warn(
      `${parseId(id)?.name ?? id} is owned by ${formatValue(before.value)} according to ${other}, and by ${formatValue(value)} according to ${source}.`,
      `${id.startsWith('app://') ? 'Neither' : 'The later one'} is shown. Set its owner to settle it.`,
    );
  }
}

/** Nothing is saved unless the whole document could be read. */
export function ingestDocument(
  context: Context,
  subject: Subject,
  { kind, name, text, app }: { kind: DocumentKind; name: string; text: string; app: string | null },
): IngestReport {
  const report = { ...emptyReport(subject.name, name), kinds: [kind] };
  const statements = new Map<string, { said: Statement; adds: boolean }>();
  function skip(reason: string, firstLine: number | null = null): void {
    report.skipped++;
    const known = report.skips.find((each) => each.reason === reason);
    if (known) known.count++;
    else report.skips.push({ reason, count: 1, firstLine });
  }
  const reading: Reading = {
    context,
    subject,
    app,
    skip,
    topics: topicsOf(context, subject),
    count: () => void report.events++,
    statement(source, about, { adds } = { adds: false }) {
      const entry = statements.get(source) ?? {
        said: new Statement(checkedName(about, 'an application'), 'declared'),
        adds,
      };
      statements.set(source, entry);
      return entry.said;
    },
    warn(message, remedy) {
      if (!report.warnings.some((each) => each.message === message))
        report.warnings.push(problem('assumed', message, remedy));
    },
  };
  if (kind === 'streams-topology') readStreamsTopology(text, reading);
  else {
    const { values, brokenLines } = (kind === 'openlineage' && loggedEvents(text)) || valuesOf(name, text);
    for (const line of brokenLines) skip('cut off or damaged', line);
    READERS[kind](values, reading);
  }
  if (report.events === 0)
    fail(
      'unknown-file',
      `${name} holds nothing to ingest${report.skips[0] ? `, only what is ${report.skips[0].reason}` : ''}.`,
      'Give a document that describes a job, an application or a component.',
    );
  context.store.transaction(() => {
    for (const [source, { said, adds }] of statements) {
      warnOfOtherOwners(source, said, reading);
      recordSightings(
        context,
        { workspace: subject.workspace, name: source, shared: true },
        said.sightings,
        adds ? undefined : () => true,
      );
    }
  });
  const all = [...statements.values()].flatMap(({ said }) => said.sightings);
  const edges = all.flatMap(({ subject: id, field }) => edgeOf(id, field) ?? []);
  const named = (ids: string[], wanted: string) =>
    [...new Set(ids)].flatMap((id) => (parseId(id)?.kind === wanted ? (parseId(id)?.name ?? []) : []));
  return {
    ...report,
    apps: named(
      all.map((each) => each.subject),
      'app',
    ),
    topics: named(
      edges.flatMap(({ from, to }) => [from, to]),
      'topic',
    ).length,
    edges: edges.length,
  };
}
