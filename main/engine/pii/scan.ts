import { setImmediate as breathe } from 'node:timers/promises';
import type { ScanProgress } from '../../../shared/contract/pii.ts';
import { attempt, fail, passingProblem, type Problem } from '../../../shared/problem.ts';
import { subjectOf, type Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { explain } from '../dispatcher.ts';
import type { Courier } from '../governance/courier.ts';
import { locate } from '../messages/locate.ts';
import { fromJson } from '../store/store.ts';
import { toCoverage } from './coverage.ts';
import type { Examined } from './examine.ts';
import { Examiner } from './examiner.ts';
import { listFindings } from './findings.ts';
import { takeSample } from './sample.ts';
import { saveFailure, saveScan } from './save.ts';
import { findTargets, type Target } from './targets.ts';

interface Query {
  cluster?: string;
  topics: string[];
  records: number;
}

type Outcome = Pick<ScanProgress, 'coverage' | 'findings'>;

const AT_ONCE = 2;
const TIMEOUT_MS = 120_000;
const ANNOUNCE_MS = 1000;
const NOTHING: Examined = { detections: [], undecoded: 0, opaque: 0, cut: false };

const tooSlow = (topic: string) =>
  passingProblem(
    'sample-timeout',
    `${topic} could not be scanned within ${TIMEOUT_MS / 1000} s.`,
    'Check its partitions and the schema registry, or scan it with fewer records.',
  );

/** It throws only when stopped, so that a topic that fails costs only itself. */
async function scanOne(
  context: Context,
  connection: Subject,
  target: Target,
  wanted: number,
  examiner: Examiner,
  stop: AbortSignal,
): Promise<Outcome> {
  const { topic } = target;
  function failed(problem: Problem): Outcome {
    saveFailure(context, connection, topic, problem);
    return { coverage: toCoverage(connection, topic, undefined, problem), findings: [] };
  }
  // Empty and denied topics wait for nothing, and thousands of them would hold up the engine.
  await breathe();
  stop.throwIfAborted();
  if (target.problem) return failed(target.problem);
  const signal = AbortSignal.any([stop, AbortSignal.timeout(TIMEOUT_MS)]);
  try {
    const { records, ...extent } = await takeSample(context, connection.name, target, wanted, signal);
    const { detections, ...examined } =
      records.length > 0 ? await examiner.examine(connection, topic, records, signal) : NOTHING;
    signal.throwIfAborted();
    const reach = { records: records.length, ...extent, ...examined };
    saveScan(context, connection, topic, reach, detections);
    return {
      coverage: toCoverage(connection, topic, { reach, time: context.now() }, null),
      findings: listFindings(context.store, connection, topic).filter(
        ({ confidence }) => confidence !== null,
      ),
    };
  } catch (error) {
    stop.throwIfAborted();
    return failed(signal.aborted ? tooSlow(topic) : explain(context, 'pii', error));
  }
}

/** Why the team cannot see what was found, if so. */
async function share(context: Context, courier: Courier, connection: Subject): Promise<Problem | null> {
  const host = context.connections.governanceHost(connection);
  if (host.mode === 'read-only')
    return passingProblem(
      'read-only',
      `The findings stay on this laptop, since ${host.name} is read-only.`,
      'They are shared when its mode changes.',
    );
  const sent = await attempt(() => courier.exchange(host.key));
  if (!sent.ok) return sent.problem;
  const row = context.store.get<{ problem: string | null }>(
    'SELECT coalesce(read_problem, sharing_problem) AS problem FROM workspaces WHERE id = @workspace',
    { workspace: connection.workspace },
  );
  const cause = fromJson<Problem>(row?.problem ?? null);
  return cause && { ...cause, message: `The findings are saved here, but not shared yet. ${cause.message}` };
}

export async function* scan(
  context: Context,
  courier: Courier,
  query: Query,
  stop: AbortSignal,
): AsyncGenerator<ScanProgress> {
  const named = query.topics.map((topic) => locate(context, { cluster: query.cluster, topic }));
  const given = named[0]?.connection ?? context.connections.choose(query.cluster);
  if (named.some(({ connection }) => connection.key !== given.key))
    fail('bad-input', 'Those topics are on more than one cluster.', 'Scan one cluster at a time.');
  const targets = await findTargets(
    context,
    given,
    named.map(({ name }) => name),
  );
  const connection = subjectOf(context, given.name);
  const total = targets.length;
  yield { done: 0, total, coverage: null, findings: [], unshared: null };

  const ending = new AbortController();
  const signal = AbortSignal.any([stop, ending.signal]);
  const examiners = Array.from({ length: AT_ONCE }, () => new Examiner(context));
  const running: Promise<Outcome>[] = [];
  function begin(at: number): void {
    const [target, examiner] = [targets[at], examiners[at % AT_ONCE]];
    if (!target || !examiner) return;
    const outcome = scanOne(context, connection, target, query.records, examiner, signal);
    // It is awaited in its turn, unless the scan is stopped first.
    outcome.catch(() => {});
    running.push(outcome);
  }
  try {
    for (const at of examiners.keys()) begin(at);
    for (let done = 1, announcedAtMs = 0, next; (next = running.shift()); done++) {
      const outcome = await next;
      stop.throwIfAborted();
      begin(done - 1 + AT_ONCE);
      if (performance.now() - announcedAtMs > ANNOUNCE_MS) {
        announcedAtMs = performance.now();
        context.emit({ type: 'changed' });
      }
      yield { done, total, ...outcome, unshared: null };
    }
  } finally {
    ending.abort();
    for (const examiner of examiners) examiner.close();
    context.emit({ type: 'changed' });
  }
  yield {
    done: total,
    total,
    coverage: null,
    findings: [],
    unshared: await share(context, courier, connection),
  };
}
