import { z } from 'zod';
import type { Problem } from '../../../shared/problem.ts';
import type { Serving } from '../../engine/serving.ts';
import { pause } from '../../engine/timing/pause.ts';
import type { Served } from '../routes/routes.ts';
import { tenantsOf } from './tenants.ts';

const CHECK_EVERY_MS = 2000;

export const WorkspaceState = z.enum(['starting', 'catching-up', 'ready', 'unreachable', 'refused']);
export type WorkspaceState = z.infer<typeof WorkspaceState>;

export interface Standing {
  state: WorkspaceState;
  problem: Problem | null;
}

const STARTING: Standing = { state: 'starting', problem: null };

/**
 * Ready once no workspace is still loading, and from then on for as long as any can be served: every instance has
 * the same broken tenant, so counting it would take them all out of service.
 */
export function overall(states: WorkspaceState[], wasReady: boolean): WorkspaceState {
  const loading = states.find((state) => state === 'starting' || state === 'catching-up');
  if (states.includes('ready') && (wasReady || !loading)) return 'ready';
  return loading ?? states[0] ?? 'starting';
}

/** What the engine's own attempts have met with. Until the first contact, only the refresh has made any. */
async function lastKnown({ call }: Served, cluster: string) {
  const [status] = await call('governance.status', { cluster });
  const [host] = status?.readAt === null ? await call('sync.status', { cluster: status.cluster }) : [];
  return { problem: status?.readProblem ?? host?.problem ?? null, exists: status?.exists };
}

async function check(served: Served, cluster: string, before: Standing): Promise<Standing> {
  if (before.state !== 'ready') {
    // The engine tries again at its own pace. Repeating a refused login can lock an account.
    const { problem } = await lastKnown(served, cluster);
    if (problem && !problem.retriable) return { state: 'refused', problem };
  }
  const reply = await served.engine.call('intake.caughtUp', { cluster });
  if (reply.ok && reply.value.current) return { state: 'ready', problem: null };
  const known = await lastKnown(served, cluster);
  if (!known.problem && known.exists && !reply.ok && reply.problem.code === 'catching-up')
    return { state: 'catching-up', problem: null };
  const problem = known.problem ?? (reply.ok ? null : reply.problem);
  return { state: problem && !problem.retriable ? 'refused' : 'unreachable', problem };
}

/** Asks Kafka at its own pace, so that a probe never waits for a broker, and a flood of probes reaches none. */
export class Readiness {
  readonly #served: Served;
  readonly #log: Serving['log'];
  /** By the name of each workspace's first connection. */
  readonly #standings = new Map<string, Standing>();
  readonly #checking = new Set<string>();
  #tenants: string[][] = [];
  #wasReady = false;

  constructor(served: Served, log: Serving['log']) {
    this.#served = served;
    this.#log = log;
  }

  get state(): WorkspaceState | 'stopping' {
    if (this.#served.stopping.aborted) return 'stopping';
    const states = [...this.workspaces.values()].map(({ state }) => state);
    return overall(states, this.#wasReady);
  }

  /** By the name of each connection. */
  get workspaces(): Map<string, Standing> {
    return new Map(
      this.#tenants.flatMap((names) =>
        names.map((name) => [name, this.#standings.get(names[0] ?? name) ?? STARTING]),
      ),
    );
  }

  /** Resolves when the service stops. */
  async watch(): Promise<void> {
    const { engine, stopping } = this.#served;
    while (!stopping.aborted) {
      const clusters = await engine.call('clusters.list', {});
      if (clusters.ok) this.#tenants = tenantsOf(clusters.value.filter(({ recording }) => !recording));
      for (const [name] of this.#tenants) if (name && !this.#checking.has(name)) void this.#check(name);
      await pause(CHECK_EVERY_MS, stopping);
    }
  }

  async #check(workspace: string): Promise<void> {
    const before = this.#standings.get(workspace) ?? STARTING;
    this.#checking.add(workspace);
    // It fails if the connection has just been removed, or the engine has closed.
    const now = await check(this.#served, workspace, before).catch(() => null);
    this.#checking.delete(workspace);
    if (!now || this.#served.stopping.aborted) return;
    this.#standings.set(workspace, now);
    this.#wasReady ||= this.state === 'ready';
    if (now.state === before.state) return;
    const { code, message, remedy } = now.problem ?? {};
    const level = now.state === 'ready' || now.state === 'catching-up' ? 'info' : 'warn';
    this.#log[level]({ workspace, problem: code, detail: message, remedy }, `The workspace is ${now.state}`);
  }
}
