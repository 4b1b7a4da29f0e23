// One run of an approved policy: a pass over its changes, and a shift of its work.
import { attempt, problem, ProblemError, type Problem } from '../../../shared/problem.ts';
import type { Services } from '../capability.ts';
import { PlanDesk } from '../changes/desk.ts';
import type { Context } from '../context.ts';
import { explain } from '../dispatcher.ts';
import { inWords, type PolicyScene, type Standing } from './action.ts';
import { actionOf } from './actions/index.ts';
import { approvalsOf, setPending, setProblem, type Approval } from './approvals.ts';
import type { Log } from './log.ts';
import type { Mandate, Roster } from './roster.ts';
import { enlist, markStopped, releaseOthers, replacePlanStates, setState, statesOf } from './states.ts';
import { inBrief, survey, type Survey, type Wanted } from './survey.ts';
import { announce } from './whereabouts.ts';

export interface Run {
  context: Context;
  services: Services;
  roster: Roster;
  mandate: Mandate;
  approval: Approval;
  log: Log;
  signal: AbortSignal;
  /** Awaited once a change has entered what it makes, and before anything is sent. */
  beforeWrite?: (() => Promise<void>) | undefined;
}

/** A change may lead to another, as a topic does to its connector, but not for ever. */
const MAX_ROUNDS = 3;
const SHOW_WORK_EVERY_MS = 1000;

/** Undefined once it is revoked, perhaps by another process. */
function current({ context, mandate }: Run): Approval | undefined {
  const approval = approvalsOf(context.store, mandate.connection).get(mandate.name);
  return approval?.active ? approval : undefined;
}

function markRun(run: Run): void {
  const { context, services, mandate, approval } = run;
  const { connection, name } = mandate;
  const [time, text] = [context.now(), current(run)?.text];
  context.store.run('UPDATE policy_approvals SET last_run = @time WHERE id = @id', { id: approval.id, time });
  if (text !== undefined && announce(context, connection, name, text, time))
    void attempt(() => PlanDesk.of(context, services).publish(connection));
}

/** The log tells of a failure once, however often it comes again. */
function noteProblem(run: Run, cause: Problem | null): void {
  const approval = current(run);
  if (!approval) return;
  if (cause && cause.message !== approval.problem?.message) run.log({ level: 'error', text: inWords(cause) });
  setProblem(run.context.store, approval.id, cause);
}

async function noting<Result>(run: Run, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (run.signal.aborted) throw error;
    const cause = explain(run.context, 'policy', error);
    noteProblem(run, cause);
    throw new ProblemError(cause);
  }
}

function record(run: Run, { wanted, states }: Survey): void {
  const { context, mandate, log } = run;
  const { store } = context;
  store.transaction(() => {
    const approval = current(run);
    if (!approval) return;
    const before = statesOf(store, approval.id, 'plan');
    const failures = states.filter(
      ({ entity, state, detail }) => state === 'failed' && before.get(entity)?.detail !== detail,
    );
    for (const [text, group] of Map.groupBy(failures, ({ detail }) => detail))
      log({ level: 'error', text, entity: group.length === 1 ? group[0]?.entity : null });
    for (const { title, fingerprint, plan } of wanted)
      if (!approval.pending.some((each) => each.fingerprint === fingerprint))
        log({ text: `Waits to be applied: ${inBrief(title, plan)}` });
    replacePlanStates(store, approval.id, states);
    setPending(
      store,
      approval.id,
      wanted.map(({ title, fingerprint, entities }) => ({ title, fingerprint, entities })),
    );
    releaseOthers(context, mandate);
  });
}

/** An unlock is lent to the person at the window, so only a connection that is set to `full` counts. */
const appliesByItself = (run: Run, { plan, proposal }: Wanted): boolean =>
  Boolean(current(run)?.automatic) &&
  run.context.connections.byKey(run.mandate.connection.key)?.mode === 'full' &&
  plan.confirm === null &&
  plan.noUndo === null &&
  !proposal.manual;

function holdWrite({ beforeWrite }: Run, { planned: { draft } }: Wanted): void {
  const write = draft.write.bind(draft);
  if (beforeWrite) draft.write = () => beforeWrite().then(write);
}

/** Why the action's work may not run now. */
function barToWork({ context, mandate: { connection, definition } }: Run): Problem | null {
  const mode = context.connections.unlocks.modeOf(connection, context.now());
  return !actionOf(definition.do).workWrites || mode === 'full'
    ? null
    : problem(
        mode === 'read-only' ? 'read-only' : 'mode',
        `${connection.name} is in ${mode} mode, and this policy writes to it.`,
        "Change the connection's mode to full.",
      );
}

/**
 * Applies what may apply by itself, except the plans in `tried`, to which it adds those that fail.
 * Returns the scene for the action's work, or null if there is none to do.
 */
export const pass = (run: Run, tried: Set<string>): Promise<PolicyScene<unknown> | null> =>
  noting(run, async () => {
    const { context, services, mandate, log, signal } = run;
    const desk = PlanDesk.of(context, services);
    let found = await survey(context, services, run);
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const due = found.wanted.filter((each) => !tried.has(each.fingerprint) && appliesByItself(run, each));
      if (due.length === 0) break;
      for (const each of due) {
        signal.throwIfAborted();
        if (!appliesByItself(run, each)) continue;
        holdWrite(run, each);
        const reply = await attempt(async () =>
          desk.apply(mandate.connection, (await desk.keep(each.planned)).id, undefined),
        );
        const isOutdated = !reply.ok && reply.problem.code === 'changed-since-plan';
        if (!isOutdated && (!reply.ok || reply.value.problem)) tried.add(each.fingerprint);
        if (!isOutdated && !reply.ok)
          log({ level: 'error', text: `${each.title}: ${inWords(reply.problem)}` });
      }
      found = await survey(context, services, run);
    }
    signal.throwIfAborted();
    // It was revoked, or approved anew, while the servers were read.
    if (current(run)?.time !== run.approval.time) return null;
    record(run, found);
    const held = new Set([
      ...found.wanted.flatMap(({ entities }) => entities),
      ...found.states.flatMap(({ entity, state }) => (state === 'failed' ? entity : [])),
    ]);
    const targets = actionOf(mandate.definition.do).work
      ? mandate.targets.filter(({ id }) => !held.has(id))
      : [];
    const bar = targets.length > 0 && barToWork(run);
    if (bar) throw new ProblemError(bar);
    if (targets.length > 0) return { ...found.scene, targets };
    markRun(run);
    noteProblem(run, null);
    return null;
  });

export async function shift(run: Run, scene: PolicyScene<unknown>, once: boolean): Promise<void> {
  const { context, mandate, approval, log, signal } = run;
  const { store, emit, closing } = context;
  const known = statesOf(store, approval.id, 'work');
  let showing: NodeJS.Timeout | undefined;
  function show(): void {
    clearTimeout(showing);
    showing = undefined;
    if (closing.aborted) return;
    markRun(run);
    noteProblem(run, null);
    emit({ type: 'changed' });
  }
  function report(standing: Standing): void {
    const { entity, state, detail } = standing;
    if (signal.aborted) return;
    const before = known.get(entity);
    // Work that keeps catching up goes from working to ok and back all day.
    const isNews =
      state === 'failed' ? before?.detail !== detail : !before?.detail || before.state === 'failed';
    if (isNews || (once && state !== 'working'))
      log({ level: state === 'failed' ? 'error' : 'info', entity, text: detail });
    if (before?.state !== state || before.detail !== detail) setState(store, approval.id, 'work', standing);
    known.set(entity, standing);
    showing ??= setTimeout(() => void attempt(show), SHOW_WORK_EVERY_MS).unref();
  }
  enlist(
    store,
    approval.id,
    scene.targets.map(({ id }) => id),
  );
  try {
    await noting(run, async () =>
      actionOf(mandate.definition.do).work?.(scene, {
        signal,
        once,
        report,
        log: (text, entity) => closing.aborted || log({ text, entity }),
      }),
    );
    if (!signal.aborted) show();
  } finally {
    clearTimeout(showing);
    if (!closing.aborted) markStopped(store, approval.id);
  }
}
