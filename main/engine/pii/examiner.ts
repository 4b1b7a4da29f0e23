import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import { attempt, fail, ProblemError, type Problem, type Reply } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { planDecoding } from '../formats/plan.ts';
import type { DecodingPlan } from '../formats/types.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import { findSchema } from '../registry/lookup.ts';
import type { SchemaBundle, SchemaRef } from '../registry/types.ts';
import { endThread, startThread } from '../threads.ts';
import type { Examined } from './examine.ts';

export interface Request {
  plan: DecodingPlan;
  records: RawRecord[];
  /** By the JSON of their references. */
  schemas: Map<string, Reply<SchemaBundle>>;
  thisYear: number;
}

/** The thread cannot reach the registry, so it first says which schemas it lacks. */
export type Answer = { wanted: SchemaRef[] } | { examined: Examined } | { problem: Problem };

/** The engine's end of a thread that examines samples. It takes one at a time. */
export class Examiner {
  readonly #context: Context;
  #worker: Worker | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  async examine(
    connection: Connection,
    topic: string,
    records: RawRecord[],
    signal: AbortSignal,
  ): Promise<Examined> {
    const context = this.#context;
    const request: Request = {
      plan: await planDecoding(context, connection, topic, {}),
      records,
      schemas: new Map(),
      thisYear: new Date(context.now()).getUTCFullYear(),
    };
    for (;;) {
      const answer = await this.#ask(request, signal);
      if ('examined' in answer) return answer.examined;
      if ('problem' in answer) throw new ProblemError(answer.problem);
      for (const ref of answer.wanted) {
        const reply = await attempt(() => findSchema(context, connection, ref, signal));
        // A registry that is away says nothing about whether the records can be decoded.
        if (!reply.ok && reply.problem.retriable) throw new ProblemError(reply.problem);
        request.schemas.set(JSON.stringify(ref), reply);
      }
    }
  }

  close(): void {
    if (this.#worker) endThread(this.#worker);
    this.#worker = undefined;
  }

  async #ask(request: Request, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const worker = (this.#worker ??= startThread('pii').on('error', () => this.close()));
    worker.postMessage(request);
    try {
      return ((await once(worker, 'message', { signal })) as [Answer])[0];
    } catch (error) {
      // Its late answer would pass for the next sample's.
      this.close();
      signal.throwIfAborted();
      this.#context.logError('pii', error);
      fail(
        'not-examined',
        'The thread that examines samples has failed.',
        'Scan the topic with fewer records.',
      );
    }
  }
}
