import { isDeepStrictEqual } from 'node:util';
import { version } from '../../../package.json';
import { parseSpan } from '../../../shared/wording/alert.ts';
import { attempt } from '../../../shared/problem.ts';
import type { Services } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { Serial } from '../timing/serial.ts';
import type { Serving } from '../serving.ts';
import { holdingsOf, noteProblem } from './holdings.ts';
import { post, statusOf } from './post.ts';
import { asRead, statusId, type Said } from './status.ts';
import { sweepings } from './sweep.ts';

const LOOK_EVERY_MS = 1000;
/** Beyond these, changes are told slowly: a duty that keeps failing in new words must not flood the topic. */
const QUICK_CHANGES_A_ROUND = 10;
const RETRY_MS = 10_000;

/** Tells each workspace what this instance does for it: when that changes, and now and then to show that it runs. */
export class Announcer {
  readonly #context: Context;
  readonly #services: Services;
  readonly #serving: Serving;
  readonly #startedAt: string;
  readonly #serial = new Serial<number>();
  readonly #told = new Map<number, Connection>();

  constructor(context: Context, services: Services, serving: Serving) {
    this.#context = context;
    this.#services = services;
    this.#serving = serving;
    this.#startedAt = context.now();
  }

  keeper(key: number): () => Promise<number> {
    const context = this.#context;
    const everyMs = parseSpan(this.#serving.config.announceEvery);
    let last: Said<'instance'> | undefined;
    let [dueMs, changes] = [0, 0];
    return async () => {
      const all = context.connections.list();
      const connection = all.find((each) => each.key === key);
      const workspace = connection?.workspace ?? null;
      const speaks = workspace !== null && all.find((each) => each.workspace === workspace) === connection;
      if (!connection || !speaks || context.connections.governanceHost(connection).mode === 'read-only')
        return LOOK_EVERY_MS;
      const now = this.#describe(workspace);
      const isDue = performance.now() >= dueMs;
      if (!isDue && isDeepStrictEqual(now, last)) return Math.min(LOOK_EVERY_MS, dueMs - performance.now());
      const reply = await attempt(async () => {
        await this.#say(workspace, connection);
        if (isDue) await post(context, this.#services, connection, sweepings(context, workspace));
      });
      if (holdingsOf(context).leaving.signal.aborted) return everyMs;
      noteProblem(context, connection, 'Announcing itself', reply.ok ? null : reply.problem);
      if (!reply.ok) return reply.problem.retriable ? Math.min(RETRY_MS, everyMs) : everyMs;
      last = now;
      if (isDue) [dueMs, changes] = [performance.now() + everyMs, 0];
      else changes++;
      return changes < QUICK_CHANGES_A_ROUND ? LOOK_EVERY_MS : Math.min(RETRY_MS, everyMs);
    };
  }

  /** Call it once the groups are being left. */
  sayStopped(): Promise<unknown> {
    return Promise.allSettled([...this.#told].map((each) => this.#say(...each)));
  }

  #say(workspace: number, connection: Connection): Promise<void> {
    const context = this.#context;
    return this.#serial.run(workspace, async () => {
      const id = statusId('instance', this.#serving.instance);
      await post(context, this.#services, connection, [statusOf(context, id, this.#describe(workspace))]);
      this.#told.set(workspace, connection);
    });
  }

  /** Another tenant's duties and problems stay out of it. */
  #describe(workspace: number): Said<'instance'> {
    const { all, problems, leaving } = holdingsOf(this.#context);
    const members = this.#context.connections.list().filter((each) => each.workspace === workspace);
    const isHere = ({ connection }: { connection: number }) => members.some(({ key }) => key === connection);
    return asRead('instance', {
      name: this.#serving.instance,
      version,
      startedAt: this.#startedAt,
      stopped: leaving.signal.aborted,
      everyMs: parseSpan(this.#serving.config.announceEvery),
      duties: [...all].filter(isHere).map(({ group, label, shared, places, problems: own }) => ({
        group,
        label,
        shared,
        partitions: places.map(({ partition }) => partition).filter((partition) => shared || partition === 0),
        failing: own.size > 0,
      })),
      problems: [...problems.values()]
        .filter(isHere)
        .reverse()
        .sort((a, b) => Number(b.current) - Number(a.current)),
    });
  }
}
