import type { SubjectQuery, SubjectUpdate } from '../../../../shared/contract/reports.ts';
import { plural } from '../../../../shared/format.ts';
import { fail } from '../../../../shared/problem.ts';
import { recordActivity, type Entry } from '../../activity/log.ts';
import { subjectOf } from '../../audit/subject.ts';
import type { Context } from '../../context.ts';
import { catchUp } from '../../masking/catch-up.ts';
import { searchTopics } from '../../messages/search.ts';
import { framed } from '../frame.ts';
import { matchIn } from './occurrences.ts';
import { subjectReport } from './report.ts';
import { scopeOf } from './scope.ts';
import { Tally } from './tally.ts';

const REPORT_EVERY_MS = 250;
/** A report on thousands of topics takes long to make, and must leave the time to the search. */
const PAUSE_FACTOR = 10;

export async function* searchSubject(
  context: Context,
  query: SubjectQuery,
  signal: AbortSignal,
): AsyncGenerator<SubjectUpdate> {
  const { id, tag } = query;
  if (matchIn(query.purpose, id))
    fail(
      'bad-input',
      'The purpose holds the id, and would put it in the activity log.',
      'Name the request, such as its ticket, and not the person.',
    );
  // So that a teammate's tag counts without a sync.
  await catchUp(context, context.connections.choose(query.cluster));
  const connection = subjectOf(context, query.cluster);
  if (connection.recording)
    fail(
      'recording',
      `${connection.name} is a recording, which has no records.`,
      'Connect to a real cluster to search it.',
    );
  const scope = scopeOf(context, connection, query);
  if (scope.topics.length === 0)
    fail(
      'no-topics',
      `No topic or field of ${connection.name} is ${tag ? `tagged ${tag}` : 'tagged as sensitive'}.`,
      'Scan for personal data and accept the findings, choose another tag, or search all topics.',
    );

  const purpose = `subject search: ${query.purpose}`;
  const detail = `${query.purpose} (${plural(scope.topics.length, 'topic')})`;
  const end = recordActivity(context, connection, {
    action: 'subject-search',
    topic: null,
    detail,
    outcome: 'started',
  });
  let outcome: Entry['outcome'] = 'stopped';
  const tally = new Tally(id, scope.maps);
  const search = {
    cluster: connection.name,
    topics: scope.topics,
    contains: id,
    anywhere: true,
    anyCase: true,
    reveal: true,
  };
  let dueAtMs = 0;
  try {
    for await (const update of searchTopics(context, search, signal, purpose)) {
      tally.add(update);
      const progress = update.status;
      const [done, startedAtMs] = [progress.phase === 'done', performance.now()];
      if (!done && startedAtMs < dueAtMs) continue;
      const body = subjectReport(connection, query, scope, tally, progress.scannedRecords);
      dueAtMs = startedAtMs + Math.max(REPORT_EVERY_MS, (performance.now() - startedAtMs) * PAUSE_FACTOR);
      if (done) outcome = [...tally.topics.values()].some(({ problem }) => problem) ? 'incomplete' : 'done';
      yield { progress, done, report: framed(context, connection, 'subject', body) };
    }
  } catch (error) {
    if (!signal.aborted) outcome = 'failed';
    throw error;
  } finally {
    end({ detail, outcome });
  }
}
