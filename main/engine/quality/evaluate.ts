// Runs checks on one topic, with as few reads as they allow.
import { parseSpan } from '../../../shared/wording/alert.ts';
import type { Outcome } from '../../../shared/contract/quality.ts';
import { passingProblem } from '../../../shared/problem.ts';
import type { Check, PayloadCheck } from '../../../shared/metadata/quality-checks.ts';
import type { Context } from '../context.ts';
import { explain } from '../dispatcher.ts';
import { examine } from './examine.ts';
import { judgeFreshness, watchEnds } from './freshness.ts';
import { unknownFor, type CheckedTopic } from './outcome.ts';
import { readTail, type Tail } from './tail.ts';
import { judgeVolume, measureVolume } from './volume.ts';

export interface Task {
  check: Check;
  unmasked: boolean;
}

const TIME_LIMIT_MS = 60_000;
const TOO_SLOW = passingProblem(
  'timeout',
  `The topic's checks did not end within ${TIME_LIMIT_MS / 1000} s.`,
  'Check its partitions and the schema registry, or examine fewer records.',
);

/** What cannot be read is unknown, with the reason. Only being stopped throws. */
export async function evaluate<Given extends Task>(
  context: Context,
  topic: CheckedTopic,
  tasks: Given[],
  stop: AbortSignal,
) {
  const deadline = AbortSignal.timeout(TIME_LIMIT_MS);
  const signal = AbortSignal.any([stop, deadline]);
  const finished: (Given & { outcome: Outcome })[] = [];
  async function settle(some: Given[], work: () => Promise<Outcome[]>): Promise<void> {
    if (some.length === 0) return;
    const outcomes = await work().catch((error: unknown) => {
      stop.throwIfAborted();
      const failure = unknownFor(deadline.aborted ? TOO_SLOW : explain(context, 'quality', error));
      return some.map(() => failure);
    });
    finished.push(...some.map((task, index) => ({ ...task, outcome: outcomes[index] as Outcome })));
  }

  let reading: Promise<Tail> | undefined;
  const tail = () => (reading ??= readTail(context, topic, signal));
  const freshness = tasks.flatMap((task) =>
    task.check.kind === 'freshness' ? { task, limitMs: parseSpan(task.check.within) } : [],
  );
  await settle(
    freshness.map(({ task }) => task),
    async () => {
      const watch = await watchEnds(context, topic, await tail());
      const [read, nowMs] = [await tail(), Date.parse(context.now())];
      return freshness.map(({ limitMs }) => judgeFreshness(limitMs, read, watch, nowMs));
    },
  );
  for (const task of tasks) {
    const { check } = task;
    if (check.kind === 'volume')
      await settle([task], async () => [
        judgeVolume(
          check,
          await measureVolume(context, topic, parseSpan(check.window), await tail(), signal),
        ),
      ]);
  }
  // Apart, so that a check that is not approved never sees what an approved one may.
  for (const unmasked of [false, true]) {
    const some = tasks.filter((task) => 'records' in task.check && task.unmasked === unmasked);
    const checks = some.map(({ check }) => check as PayloadCheck);
    await settle(some, () => examine(context, topic, { checks, unmasked }, signal));
  }
  stop.throwIfAborted();
  return finished;
}
