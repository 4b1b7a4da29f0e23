import { Option, type Command } from 'commander';
import type { PiiFinding, ReviewState, TopicCoverage } from '../../../shared/contract/pii.ts';
import { fromSqlPath } from '../../../shared/metadata/field-paths.ts';
import { formatAge, formatCount, formatSome, plural } from '../../../shared/format.ts';
import { canonicalId } from '../../../shared/ids.ts';
import { DEFAULT_SAMPLE_RECORDS, isCovered, PII_KINDS, type PiiKind } from '../../../shared/metadata/pii.ts';
import { fail, problem, ProblemError, STOPPED } from '../../../shared/problem.ts';
import { checkSources, fromCache } from '../cache.ts';
import { listOf, NONE, orUnknown } from '../columns.ts';
import type { Column } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { report } from './edit.ts';
import { untilInterrupted } from './message-output.ts';

const FINDING_COLUMNS: Column<PiiFinding>[] = [
  { header: 'TOPIC', cell: ({ topic }) => topic },
  { header: 'FIELD', cell: ({ field }) => field },
  { header: 'KIND', cell: ({ kind }) => kind },
  {
    header: 'CONFIDENCE',
    cell: ({ confidence }) => orUnknown(confidence, (each) => each.toFixed(2)),
    right: true,
  },
  { header: 'STATE', cell: ({ state, conflict }) => (conflict ? `${state} (conflict)` : state) },
  { header: 'TAGS', cell: ({ tags }) => listOf(tags) },
  { header: 'REASON', cell: ({ reason, inService }) => (inService ? `${reason} (service)` : reason) },
];

const COVERAGE_COLUMNS: Column<TopicCoverage>[] = [
  { header: 'TOPIC', cell: ({ topic }) => topic },
  { header: 'STATE', cell: ({ state }) => state },
  { header: 'SCANNED', cell: ({ scannedAt }) => (scannedAt ? formatAge(scannedAt) : NONE) },
  { header: 'DETAIL', cell: ({ detail }) => detail },
];

const SEE_COVERAGE = 'To see how far each topic was examined: headwater pii coverage';

function warnOfGaps({ out }: Session, topics: TopicCoverage[]): void {
  for (const { topic, state, detail, problem: cause } of topics) {
    if (state === 'scanned' || state === 'empty') continue;
    const message = `${topic} is ${state === 'partial' ? 'covered only in part' : 'not covered'}. ${detail}`;
    out.problem(problem(cause?.code ?? state, message, cause?.remedy ?? SEE_COVERAGE), 'warning');
  }
  const empty = topics.flatMap(({ topic, state }) => (state === 'empty' ? topic : []));
  if (empty.length > 0)
    out.problem(
      problem('empty', `Not covered, since empty: ${formatSome(empty, 10)}.`, SEE_COVERAGE),
      'warning',
    );
}

async function scan(
  session: Session,
  names: string[],
  { records, all }: { records?: number; all?: boolean },
): Promise<number> {
  const { engine, out, cluster } = session;
  const [found, topics] = [[] as PiiFinding[], [] as TopicCoverage[]];
  const shown = (some: PiiFinding[]) => some.filter(({ state }) => all || state !== 'rejected');
  const stopped = await untilInterrupted(out, async (signal) => {
    for await (const item of engine.stream('pii.scan', { cluster, topics: names, records }, signal)) {
      found.push(...item.findings);
      if (item.coverage) topics.push(item.coverage);
      // A script gets each line as it is found. A table needs them all.
      if (out.json) out.list(shown(item.findings), FINDING_COLUMNS, '');
      out.progress(
        `Scanned ${item.done} of ${plural(item.total, 'topic')}: ${plural(found.length, 'finding')}`,
      );
      if (item.unshared) out.problem(item.unshared, 'warning');
    }
    return signal.aborted;
  });
  const [only] = topics;
  if (topics.length === 1 && only?.problem) throw new ProblemError(only.problem);
  const covered = topics.filter(isCovered).length;
  if (!out.json)
    out.list(
      shown(found),
      FINDING_COLUMNS,
      covered > 0 ? 'The samples show nothing to list.' : 'No topic is covered.',
    );
  warnOfGaps(session, topics);
  const counted = (state: ReviewState) => found.filter((each) => each.state === state).length;
  out.note(
    `Covered ${formatCount(covered)} of ${plural(topics.length, 'topic')}. ` +
      `Findings: ${counted('open')} open, ${counted('accepted')} accepted, ${counted('rejected')} rejected${all || counted('rejected') === 0 ? '' : ' (--all lists them)'}.`,
  );
  if (stopped)
    throw new ProblemError({ ...STOPPED, message: 'The scan was stopped. What it had found is kept.' });
  if (counted('open') > 0) return Exit.FOUND;
  const isBlind = covered === 0 && topics.some(({ state }) => state === 'undecodable');
  return isBlind || topics.some(({ problem: cause }) => cause) ? Exit.FAILED : Exit.DONE;
}

interface Filter {
  kind?: PiiKind;
  state?: ReviewState;
  minConfidence?: number;
}

function passes({ kind, state, minConfidence = 0 }: Filter): (finding: PiiFinding) => boolean {
  if (!(minConfidence >= 0 && minConfidence <= 1))
    fail('bad-input', '--min-confidence is a number from 0 to 1.', 'Give one such as 0.9.');
  return (finding) =>
    (!kind || finding.kind === kind) &&
    (!state || finding.state === state) &&
    (finding.confidence ?? 0) >= minConfidence;
}

async function findings(session: Session, topic: string | undefined, filter: Filter): Promise<void> {
  const { call, cluster, out } = session;
  const rows = await fromCache(session, () => call('pii.findings', { cluster, topic }), 'metadata');
  out.list(
    rows.filter(passes(filter)),
    FINDING_COLUMNS,
    `No finding${rows.length > 0 ? ' matches' : ' is known'}. ${SEE_COVERAGE}`,
  );
  await checkSources(session, ['metadata']);
}

async function coverage(session: Session): Promise<void> {
  const rows = await fromCache(session, () => session.call('pii.coverage', { cluster: session.cluster }));
  session.out.list(rows, COVERAGE_COLUMNS, 'No topic is visible.');
  await checkSources(session, ['metadata']);
}

/** A field names its findings. A topic names those that this verdict is usual for, so that it overturns no other. */
function named(all: PiiFinding[], target: string, verdict: ReviewState): PiiFinding[] {
  const idOf = (each: PiiFinding) =>
    canonicalId(target) ?? canonicalId(each.id.replace(/[^/]*$/, '') + fromSqlPath(target));
  const matches = all.filter((each) =>
    target.includes('#')
      ? each.id === idOf(each)
      : each.id.startsWith(`${idOf(each)}#`) && (each.state === 'open') !== (verdict === 'open'),
  );
  if (new Set(matches.map(({ id }) => id.split('#')[0])).size > 1)
    fail('which-cluster', `More than one cluster has findings on ${target}.`, 'Choose with --cluster.');
  return matches;
}

const DONE: Record<ReviewState, string> = { accepted: 'Accepted', rejected: 'Rejected', open: 'Reopened' };

const review = (state: ReviewState) =>
  async function (
    session: Session,
    targets: string[],
    { tag, ...filter }: Filter & { tag?: string },
  ): Promise<number> {
    const { call, cluster, out } = session;
    const chosen = await fromCache(session, async () => {
      const all = (await call('pii.findings', { cluster })).filter(passes(filter));
      return targets.flatMap((target) => {
        const matches = named(all, target, state);
        if (matches.length > 0) return matches;
        fail(
          'not-found',
          `No finding on ${target} is there to be ${DONE[state].toLowerCase()}.`,
          'List them with `headwater pii findings`.',
        );
      });
    });
    const result = await call('pii.review', {
      cluster,
      findings: chosen.map(({ id, kind }) => ({ id, kind })),
      state,
      tag,
    });
    const exit = await report(session, result, `${DONE[state]} ${plural(chosen.length, 'finding')}.`);
    const tagged = chosen.filter(
      (each) => state !== 'accepted' && each.state === 'accepted' && each.tags.length > 0,
    );
    for (const { topic, field, tags } of tagged)
      out.note(
        `${topic}#${field} keeps ${listOf(tags)}. To take a tag away: headwater untag ${topic}#${field} TAG`,
      );
    return exit;
  };

const withFilters = (command: Command) =>
  command
    .addOption(new Option('--kind <kind>', 'only this kind').choices(PII_KINDS))
    .option('--min-confidence <score>', 'only those with at least this score, from 0 to 1', Number);

export function addPiiCommands(program: Command): void {
  const pii = program.command('pii').description('find personal data in topics, and review what was found');
  pii
    .command('scan [topics...]')
    .description('sample topics for personal data; exits with 3 if a finding waits for review')
    .option(
      '--records <count>',
      `how many to sample of each topic (default: ${DEFAULT_SAMPLE_RECORDS})`,
      Number,
    )
    .option('--all', 'also list rejected findings')
    .addHelpText('after', examples('pii scan', 'pii scan orders --json', "pii scan 'shop.*' --records 5000"))
    .action(withSession(scan));
  withFilters(pii.command('findings [topic]'))
    .description("list the team's findings with their reviews")
    .addOption(new Option('--state <state>', 'only in this state').choices(Object.keys(DONE)))
    .addHelpText('after', examples('pii findings --state open', 'pii findings orders --kind card --json'))
    .action(withSession(findings));
  pii
    .command('coverage')
    .description('list when each topic was scanned, and how far')
    .addHelpText('after', examples('pii coverage --json'))
    .action(withSession(coverage));
  withFilters(pii.command('accept <targets...>'))
    .description("accept a field's findings, or a topic's open ones, and tag the fields, which masks them")
    .option('--tag <tag>', 'in place of PII, PHI, PCI or sensitive, which the kind decides')
    .addHelpText(
      'after',
      examples("pii accept 'orders#value.customer.email'", 'pii accept orders --min-confidence 0.9'),
    )
    .action(withSession(review('accepted')));
  withFilters(pii.command('reject <targets...>'))
    .description("reject a field's findings, or a topic's open ones, for the team and for later scans")
    .addHelpText('after', examples("pii reject 'orders#value.note' --kind phone"))
    .action(withSession(review('rejected')));
  withFilters(pii.command('reopen <targets...>'))
    .description('put reviewed findings back in the queue; tags stay')
    .addHelpText('after', examples("pii reopen 'orders#value.note'"))
    .action(withSession(review('open')));
}
