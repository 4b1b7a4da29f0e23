// Decides when each approved policy has a pass, and keeps its work going in between.
import { EventEmitter, on } from 'node:events';
import type { PolicyLogLine } from '../../../shared/contract/policies.ts';
import { attempt, STOPPED, unwrap, type Reply } from '../../../shared/problem.ts';
import { isReached, subjectOf } from '../audit/subject.ts';
import type { Services } from '../capability.ts';
import type { Context } from '../context.ts';
import type { PolicyScene } from './action.ts';
import { actionOf } from './actions/index.ts';
import type { Approval } from './approvals.ts';
import { revokeRemoved } from './consent.ts';
import { logOf, type Log } from './log.ts';
import { countMade } from './made.ts';
import { digest, Roster, type Mandate } from './roster.ts';
import { pass, shift, type Run } from './run.ts';

const ROUND_MS = 2000;
/** A round holds the engine's thread. */
const ROUND_PAUSE_FACTOR = 50;
const PASS_EVERY_MS = 60_000;
/** On a large cluster the pause grows, so that a policy takes at most a tenth of the time. */
const PAUSE_FACTOR = 10;
/** A refused change is recorded for the whole team, and a refused login can lock an account. */
const RETRY_REFUSED_MS = 30 * 60_000;
const RETRY_WORK_MS = { first: 5000, most: 300_000 };

/** Differs once work that was started for this run must stop. */
const licenceOf = ({ context, roster, mandate }: Run): string =>
  digest([roster.signature(mandate), context.connections.unlocks.modeOf(mandate.connection, context.now())]);

/** What goes on for one approval in this process. */
class Post {
  /** What the last pass rested on, and when the next is due anyway. */
  seen = '';
  dueMs = 0;
  failures = 0;
  refused = { plans: new Set<string>(), sinceMs: Date.now() };
  /** `mandate` is what allows the work, and `targets` what it has of that. */
  work: { mandate: string; targets: string; stop: AbortController; ended: Promise<unknown> } | null = null;
  #waiting = 0;
  #turn: Promise<unknown> = Promise.resolve();

  get isBusy(): boolean {
    return this.#waiting > 0;
  }

  inTurn(job: () => Promise<void>): Promise<void> {
    this.#waiting++;
    const turn = this.#turn.then(job).finally(() => this.#waiting--);
    this.#turn = attempt(() => turn);
    return turn;
  }

  startWork(run: Run, scene: PolicyScene<unknown>, once: boolean): Promise<Reply<void>> {
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, run.signal]);
    const ended = attempt(async () => {
      await shift({ ...run, signal }, scene, once);
      signal.throwIfAborted();
    }).finally(() => (this.work = null));
    this.work = { mandate: licenceOf(run), targets: digest(scene.targets), stop, ended };
    return ended;
  }

  async stopWork(): Promise<void> {
    this.work?.stop.abort();
    await this.work?.ended;
  }
}

/** For a runner that has only some of the approvals, as each of the service's has. */
interface Remit extends Pick<Run, 'beforeWrite'> {
  covers?: (policy: string) => boolean;
}

export class PolicyRunner {
  readonly #remit: Remit;
  readonly #context: Context;
  readonly #services: Services;
  readonly #posts = new Map<number, Post>();

  constructor(context: Context, services: Services, remit: Remit = {}) {
    this.#remit = remit;
    this.#context = context;
    this.#services = services;
  }

  /** Returns a connection's round. Its passes are all due at first, since a new keeper follows one that stopped the work. */
  keeper(key: number, signal: AbortSignal): () => number {
    for (const post of this.#posts.values()) post.dueMs = 0;
    return () => this.#round(key, signal);
  }

  /** Starts the passes that are due, and waits for none. Returns the pause before the next round. */
  #round(key: number, signal: AbortSignal): number {
    const { store, connections } = this.#context;
    const connection = connections.byKey(key);
    if (!connection || !isReached(connection)) return ROUND_MS;
    const startedMs = Date.now();
    const roster = new Roster(store, connection);
    const running = new Map(roster.running().map((mandate) => [mandate.name, mandate]));
    for (const approval of roster.approvals.values()) {
      const [mandate, post] = [running.get(approval.name), this.#postOf(approval)];
      if (mandate && (this.#remit.covers?.(mandate.name) ?? true))
        this.#tend(post, this.#runOf(roster, mandate, signal));
      else {
        post.seen = '';
        post.work?.stop.abort();
      }
    }
    revokeRemoved(this.#context, roster);
    return Math.max(ROUND_MS, (Date.now() - startedMs) * ROUND_PAUSE_FACTOR);
  }

  /** A pass, and the work until it has caught up. */
  async *once(cluster: string | undefined, name: string, signal: AbortSignal): AsyncIterable<PolicyLogLine> {
    const context = this.#context;
    const lines = new EventEmitter();
    const prepare = () => {
      const roster = new Roster(context.store, subjectOf(context, cluster));
      const log = logOf(context, roster.connection, name, (line) => lines.emit('line', line));
      return this.#runOf(roster, roster.mandate(name, 'approved'), signal, log);
    };
    const post = this.#postOf(prepare().approval);
    const heard = on(lines, 'line', { close: ['end'] });
    const ended = attempt(() =>
      post.inTurn(async () => {
        await post.stopWork();
        post.dueMs = 0;
        const run = prepare();
        const scene = await pass(run, new Set());
        if (scene) unwrap(await post.startWork(run, scene, true));
      }),
    ).finally(() => lines.emit('end'));
    for await (const [line] of heard) yield line as PolicyLogLine;
    context.emit({ type: 'changed' });
    unwrap(await ended);
  }

  async stop(approval: Approval): Promise<void> {
    await this.#postOf(approval).stopWork();
  }

  /** Undefined if no work goes on. */
  stopAll(): Promise<unknown> | undefined {
    const working = [...this.#posts.values()].filter(({ work }) => work);
    return working.length > 0 ? Promise.all(working.map((post) => post.stopWork())) : undefined;
  }

  /** Waits for the passes under way too. */
  async settle(): Promise<void> {
    await Promise.all([...this.#posts.values()].map((post) => post.inTurn(() => post.stopWork())));
  }

  #postOf({ id }: Approval): Post {
    const post = this.#posts.get(id) ?? new Post();
    this.#posts.set(id, post);
    return post;
  }

  #runOf(roster: Roster, mandate: Mandate, signal: AbortSignal, log?: Log): Run {
    const context = this.#context;
    return {
      context,
      roster,
      mandate,
      signal,
      services: this.#services,
      beforeWrite: this.#remit.beforeWrite,
      approval: mandate.approval as Approval,
      log: log ?? logOf(context, mandate.connection, mandate.name),
    };
  }

  #tend(post: Post, run: Run): void {
    const { context, approval, signal } = run;
    const { connection, definition, targets } = run.mandate;
    const allowed = licenceOf(run);
    if (post.work && post.work.mandate !== allowed) post.work.stop.abort();
    // An applied change leaves the pending ones, and what it made is then worth another look.
    const seen = digest([
      allowed,
      approval.time,
      approval.pending.length,
      countMade(context.store, approval.id),
      actionOf(definition.do).restsOn?.({ context, connection, targets }),
    ]);
    if (post.isBusy || (seen === post.seen && Date.now() < post.dueMs)) return;
    if (Date.now() - post.refused.sinceMs > RETRY_REFUSED_MS)
      post.refused = { plans: new Set(), sinceMs: Date.now() };
    void attempt(() =>
      post.inTurn(async () => {
        const startedMs = Date.now();
        const reply = await attempt(() => pass(run, post.refused.plans));
        if (signal.aborted) return;
        const isRefused = !reply.ok && !reply.problem.retriable;
        post.seen = seen;
        post.dueMs =
          Date.now() +
          Math.max(isRefused ? RETRY_WORK_MS.most : PASS_EVERY_MS, (Date.now() - startedMs) * PAUSE_FACTOR);
        if (reply.ok) await this.#keepWorking(post, run, reply.value, allowed);
        context.emit({ type: 'changed' });
      }),
    );
  }

  async #keepWorking(
    post: Post,
    run: Run,
    scene: PolicyScene<unknown> | null,
    mandate: string,
  ): Promise<void> {
    const targets = digest(scene?.targets ?? null);
    if (post.work?.mandate === mandate && post.work.targets === targets && !post.work.stop.signal.aborted)
      return;
    await post.stopWork();
    if (!scene) return;
    const startedMs = Date.now();
    void post.startWork(run, scene, false).then((reply) => {
      if (reply.ok || reply.problem.code === STOPPED.code) return;
      const { first, most } = RETRY_WORK_MS;
      post.failures = Date.now() - startedMs > most ? 0 : post.failures + 1;
      post.dueMs = Date.now() + Math.min(first * 2 ** post.failures, most);
      run.context.emit({ type: 'changed' });
    });
  }
}
