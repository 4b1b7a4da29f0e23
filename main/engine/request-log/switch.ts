import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RaisedBroker } from '../../../shared/contract/request-log.ts';
import { formatDuration } from '../../../shared/format.ts';
import { attempt, fail, ProblemError, toProblem } from '../../../shared/problem.ts';
import { LOGGING_LEVEL, nameBrokers, owedBrokers, REQUEST_LOGGER } from '../../../shared/request-log.ts';
import { recordWrite } from '../activity/writes.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { explain } from '../dispatcher.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { readLoggerLevel, setLoggerLevel } from '../kafka/loggers.ts';
import { readLevels } from './plan.ts';
import { clearPresence, markPresent } from './presence.ts';
import {
  assertRestored,
  deleteRun,
  endBy,
  markRaised,
  readRun,
  runOn,
  saveOutcome,
  saveRun,
  type Run,
} from './runs.ts';

/** The end is polled: a timer would not count a sleep, nor see another process end the run. */
const LOOK_EVERY_MS = 250;

async function setAndReadBack(client: KafkaClient, broker: number, level: string): Promise<void> {
  await setLoggerLevel(client, broker, REQUEST_LOGGER, level);
  const found = await readLoggerLevel(client, broker, REQUEST_LOGGER);
  if (found === level) return;
  fail(
    'not-applied',
    `Broker ${broker} accepted ${level} for ${REQUEST_LOGGER}, but now shows ${found}.`,
    'Check whether a tool, such as a Kubernetes operator, manages its log levels.',
  );
}

/** Turns request loggers on, and back to what they were. */
export class LoggerSwitch {
  readonly #context: Context;
  /** The runs that this engine began and has not yet tried to restore. */
  readonly #own = new Map<string, Promise<void>>();
  readonly #restoring = new Map<string, Promise<void>>();

  constructor(context: Context) {
    this.#context = context;
  }

  async start(connection: Connection, request: { topic: string; seconds: number; brokers: number[] }) {
    const context = this.#context;
    const { topic, seconds } = request;
    const client = context.connections.client(connection);
    const { clusterId, brokers: found } = await readLevels(client, request.brokers);
    const brokers = found.flatMap(({ broker, address, level, logsAlready }) =>
      logsAlready ? [] : { broker, address, earlier: level },
    );
    assertRestored(runOn(context, { clusterId }));
    if (brokers.length === 0)
      fail('logs-already', `Requests are logged already on ${nameBrokers(found)}.`, 'Ingest the log file.');
    const id = randomUUID();
    const leave = markPresent(context.dataDir, id);
    try {
      saveRun(context, { id, connection: connection.key, clusterId, topic, brokers });
    } catch (error) {
      leave();
      throw error;
    }

    const raised = attempt(() => this.#raise(connection, client, { topic, seconds, brokers }));
    const timed = raised.then(({ ok }) => markRaised(context, id, ok ? seconds : 0));
    const watched = timed
      .then(() => this.#restoreOnTime(id))
      .catch((error) => void explain(context, 'request-log', error))
      .finally(() => {
        this.#own.delete(id);
        leave();
      });
    this.#own.set(id, watched);

    const reply = await raised;
    if (reply.ok) return timed.then(() => id);
    await watched;
    if (readRun(context, id)?.state === 'restored') deleteRun(context, id);
    context.emit({ type: 'changed' });
    throw new ProblemError(reply.problem);
  }

  /** Ends a run now, whichever process began it. */
  async stop(id: string): Promise<void> {
    while (readRun(this.#context, id)?.raising) await sleep(LOOK_EVERY_MS);
    endBy(this.#context, id, this.#context.now());
    await this.restore(id);
  }

  /** Undefined if this engine has nothing on. */
  stopOwn(): Promise<unknown> | undefined {
    const work = [...this.#own.keys()].map((id) => this.stop(id));
    return work.length > 0 ? Promise.allSettled(work) : undefined;
  }

  /** Tries each broker that is owed, once. A failure is kept with its broker. */
  restore(id: string): Promise<void> {
    const running = this.#restoring.get(id) ?? this.#restoreAll(id).finally(() => this.#restoring.delete(id));
    this.#restoring.set(id, running);
    return running;
  }

  async #raise(
    connection: Connection,
    client: KafkaClient,
    { topic, seconds, brokers }: { topic: string; seconds: number; brokers: { broker: number }[] },
  ): Promise<void> {
    const detail = `${REQUEST_LOGGER} to ${LOGGING_LEVEL} on ${nameBrokers(brokers)} for ${formatDuration(seconds * 1000)}`;
    const entry = { action: 'request-log', topic, detail };
    const end = recordWrite(this.#context, connection, { ...entry, outcome: 'started' });
    // All must have answered before any is put back.
    const results = await Promise.allSettled(
      brokers.map(({ broker }) => setAndReadBack(client, broker, LOGGING_LEVEL)),
    );
    const failure = results.find((result) => result.status === 'rejected');
    if (!failure) return end({ detail, outcome: 'done' });
    end({ detail: `${detail}. ${toProblem(failure.reason).message}`, outcome: 'failed' });
    throw failure.reason;
  }

  async #restoreOnTime(id: string): Promise<void> {
    const signal = this.#context.closing;
    while (readRun(this.#context, id)?.state === 'on') await sleep(LOOK_EVERY_MS, undefined, { signal });
    await this.restore(id);
  }

  async #restoreAll(id: string): Promise<void> {
    const context = this.#context;
    const run = readRun(context, id);
    const connection = run && context.connections.byKey(run.connection);
    if (run?.state !== 'owed' || !connection) return;
    context.emit({ type: 'changed' });
    await Promise.all(
      owedBrokers(run).map(async (each) => {
        const outcome = await attempt(() => this.#restoreBroker(connection, run, each));
        if (!context.closing.aborted) saveOutcome(context, id, each.broker, outcome);
      }),
    );
    clearPresence(context.dataDir, id);
    context.emit({ type: 'changed' });
  }

  /** Gives the level that the broker is left at. */
  async #restoreBroker(connection: Connection, run: Run, { broker, earlier, problem }: RaisedBroker) {
    const client = this.#context.connections.client(connection);
    // This refuses an address that now leads to another cluster, and finds a broker that has moved.
    await client.metadata([]);
    const level = await readLoggerLevel(client, broker, REQUEST_LOGGER);
    // Any other level comes from a restart or from someone else, and is not ours to undo.
    if (level !== LOGGING_LEVEL) return level;
    // Another process may have restored this run and begun the next.
    if (!readRun(this.#context, run.id)) return level;

    const detail = `${REQUEST_LOGGER} back to ${earlier} on broker ${broker}`;
    const reply = await attempt(() => setAndReadBack(client, broker, earlier));
    // Entered afterwards, so that a full disk cannot block a restore, and a failure that repeats only once.
    if (reply.ok || reply.problem.message !== problem?.message) {
      recordWrite(this.#context, connection, {
        action: 'request-log',
        topic: run.topic,
        detail: reply.ok ? detail : `${detail}. ${reply.problem.message}`,
        outcome: reply.ok ? 'done' : 'failed',
      });
    }
    if (!reply.ok) throw new ProblemError(reply.problem);
    return earlier;
  }
}
