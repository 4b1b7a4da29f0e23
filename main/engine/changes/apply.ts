import { setTimeout as sleep } from 'node:timers/promises';
import type { ChangeRecord, Step } from '../../../shared/contract/changes.ts';
import { formatSome } from '../../../shared/format.ts';
import { attempt, fail, passingProblem, type Problem, type Reply } from '../../../shared/problem.ts';
import { recordWrite } from '../activity/writes.ts';
import type { Draft, State } from './draft.ts';
import { publicSteps, type Planned } from './plan.ts';

/** Each broker hears of a change a moment after the controller has made it. */
const READ_BACK = { tries: 40, triesAfterFailure: 3, pauseMs: 250 };

async function assertUnchanged({ scene, draft }: Planned): Promise<void> {
  await scene.client().metadata([]);
  const now = await draft.read();
  const changes = [...new Set([...draft.seen.keys(), ...now.keys()])].flatMap((what) => {
    const [before = 'absent', after = 'absent'] = [draft.seen.get(what), now.get(what)];
    if (draft.seen.get(what) === now.get(what)) return [];
    return draft.secret?.has(what) ? `${what} differs` : `${what} was ${before} and is now ${after}`;
  });
  if (changes.length > 0)
    fail(
      'changed-since-plan',
      `Nothing was changed, since the cluster is no longer as the plan found it: ${formatSome(changes)}.`,
      'Make a new plan, and check it again.',
    );
}

function isDone(draft: Draft, step: Step, state: State): boolean {
  const value = state.get(step.what) ?? null;
  return draft.shows?.(step, value) ?? value === step.after;
}

async function readBack(draft: Draft, tries: number, signal: AbortSignal): Promise<Reply<State>> {
  for (let left = tries; ; left--) {
    const reply = await attempt(() => draft.read());
    // A broker that does not answer has had its time, and asking again would wait as long again.
    const isSettled = reply.ok
      ? draft.steps.every((step) => isDone(draft, step, reply.value))
      : !['broker-error', 'no-leader', 'endpoint-busy'].includes(reply.problem.code);
    if (isSettled || left <= 1) return reply;
    await sleep(READ_BACK.pauseMs, undefined, { signal });
  }
}

/** What the cluster shows counts for more than what it answered: a request that timed out may well have been carried out. */
export function judge(
  written: Reply<unknown>,
  found: Reply<unknown>,
  confirmed: (boolean | null)[],
): { outcome: ChangeRecord['outcome']; problem: Problem | null } {
  if (confirmed.every(Boolean)) return { outcome: 'done', problem: null };
  if (!written.ok) {
    const { problem } = written;
    if (confirmed.some(Boolean)) return { outcome: 'incomplete', problem };
    // Of several steps, the first may have been taken before the refusal.
    if (!problem.retriable && (found.ok || confirmed.length === 1)) return { outcome: 'failed', problem };
    const message = `${problem.message} The change may have been made all the same.`;
    const remedy = `${problem.remedy} Then plan it again, which shows what is left to do.`;
    return { outcome: 'incomplete', problem: { ...problem, message, remedy } };
  }
  const cause = found.ok
    ? 'it does not show all of it yet.'
    : `it could not be read back. ${found.problem.message}`;
  return {
    outcome: 'incomplete',
    problem: passingProblem(
      'unconfirmed-change',
      `The server accepted the change, but ${cause}`,
      'Look at it again in a moment.',
    ),
  };
}

/** It throws only before anything is sent. From then on, the record tells. */
export async function applyPlan(id: string, planned: Planned): Promise<void> {
  const { scene, kind, draft, undoes } = planned;
  await assertUnchanged(planned);
  const steps = publicSteps(draft);
  const undoFrom = (state: State) =>
    typeof draft.undo === 'string' ? { noUndo: draft.undo } : { undo: draft.undo(state) };
  const tell = planned.witness?.(id);
  const end = recordWrite(scene.context, scene.connection, {
    id,
    undoes,
    subject: draft.subject,
    ...undoFrom(draft.seen),
    action: kind,
    topic: draft.topic ?? null,
    detail: draft.title,
    outcome: 'started',
    steps: steps.map((step) => ({ ...step, confirmed: null })),
    keepsValues: draft.secret !== undefined,
  });
  const written = await attempt(() => draft.write());
  const found = await readBack(
    draft,
    written.ok ? READ_BACK.tries : READ_BACK.triesAfterFailure,
    scene.context.closing,
  );
  // A restart ends as it began, so only the answer tells whether there was one.
  const confirmed = draft.steps.map((step) =>
    found.ok ? isDone(draft, step, found.value) && (written.ok || step.before !== step.after) : null,
  );
  const setback = written.ok && found.ok ? draft.setback?.(found.value) : null;
  const ending = {
    ...judge(written, found, confirmed),
    ...(setback && { outcome: 'incomplete' as const, problem: setback }),
    steps: steps.map((step, at) => ({ ...step, confirmed: confirmed[at] ?? null })),
  };
  end({ ...ending, ...undoFrom(found.ok ? found.value : draft.seen) });
  if (!scene.context.closing.aborted) tell?.(ending);
}
