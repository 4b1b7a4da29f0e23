import { v7 as uuidV7 } from 'uuid';
import type { ChangeRecord, Plan } from '../../../shared/contract/changes.ts';
import { attempt, fail } from '../../../shared/problem.ts';
import type { Services } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { Planned } from './plan.ts';
import { findChange } from './records.ts';

/** Who is affected is not read again, so an old plan must not be trusted. */
const KEEP_PLAN_MS = 30 * 60_000;

const desks = new WeakMap<Context, PlanDesk>();

/** Holds an engine's plans until they are applied. */
export class PlanDesk {
  readonly #context: Context;
  readonly #services: Services;
  readonly #plans = new Map<string, Planned & { madeMs: number }>();
  readonly #turns = new Map<string, Promise<unknown>>();

  private constructor(context: Context, services: Services) {
    this.#context = context;
    this.#services = services;
  }

  static of(context: Context, services: Services): PlanDesk {
    const desk = desks.get(context) ?? new PlanDesk(context, services);
    desks.set(context, desk);
    return desk;
  }

  async keep(planned: Planned): Promise<Plan> {
    const id = uuidV7();
    this.#plans.set(id, { ...planned, madeMs: Date.parse(this.#context.now()) });
    setTimeout(() => this.#plans.delete(id), KEEP_PLAN_MS).unref();
    return (await import('./plan.ts')).toPlan(id, planned);
  }

  /** The caller has checked the mode of `connection`. */
  async apply(connection: Connection, id: string, typed: string | undefined): Promise<ChangeRecord> {
    const context = this.#context;
    const planned = this.#plans.get(id);
    // The plan must be for the connection that was checked. A timer stands still in sleep.
    if (
      planned?.scene.connection.key !== connection.key ||
      Date.parse(context.now()) - planned.madeMs > KEEP_PLAN_MS
    )
      fail('no-plan', 'That plan has expired, or was applied already.', 'Make a new one.');
    const { draft, scene } = planned;
    if (draft.steps.length === 0)
      fail('no-change', 'The plan changes nothing.', 'The cluster is as wanted already.');
    if (draft.confirm !== undefined && typed !== draft.confirm)
      fail('unconfirmed', 'This change must be confirmed by name.', `Type ${draft.confirm} to confirm.`);
    this.#plans.delete(id);
    const { applyPlan } = await import('./apply.ts');
    await this.#inTurn(scene.connection.clusterId, () => applyPlan(id, planned));
    // The change is made, whatever becomes of these.
    await Promise.allSettled([
      this.publish(connection),
      draft.refresh?.() ?? this.#services.refresher.refresh(connection.key),
    ]);
    return (
      findChange(context, [scene.connection], id) ??
      fail('internal', 'The change left no record.', 'Look at the cluster.')
    );
  }

  publish(connection: Connection): Promise<void> {
    return this.#services.courier.exchange(this.#context.connections.governanceHost(connection).key);
  }

  /** One at a time on each cluster, or two plans could both find the value that only the first should. */
  #inTurn(clusterId: string, work: () => Promise<void>): Promise<void> {
    const turn = (this.#turns.get(clusterId) ?? Promise.resolve()).then(work);
    this.#turns.set(
      clusterId,
      attempt(() => turn),
    );
    return turn;
  }
}
