// The service's import from one Atlas. All that it must not lose is on the governance topic or in its group's offsets.
import { isDeepStrictEqual } from 'node:util';
import { inGroups } from '../../../shared/lists.ts';
import { attempt, type Problem } from '../../../shared/problem.ts';
import type { AtlasImport } from '../../../shared/service/atlas.ts';
import { subjectOf } from '../audit/subject.ts';
import type { Services } from '../capability.ts';
import type { Context } from '../context.ts';
import { eventSourceOf } from '../evidence/observation.ts';
import { openTopic } from '../governance/outbox.ts';
import type { Draft } from '../intake/draft.ts';
import { Serial } from '../timing/serial.ts';
import { AtlasClient, type Transport } from './client.ts';
import type { SetAside } from './notifications.ts';
import { SOURCE_PREFIX } from './own-notes.ts';
import { UNPLACED_FIELD } from './read-topics.ts';
import { readAll, readAround } from './read.ts';
import { finish, startRun, type Run } from './run.ts';
import { configuredTransport } from './sender.ts';
import { differenceOf, readStanding, type Difference, type Reading } from './standing.ts';
import { loadStatuses, statusRecord, type Status } from './status.ts';
import { Types } from './types.ts';
import type { Header } from './wire.ts';

const EVENTS_AT_ONCE = 2000;
const CATCH_UP_MS = 300_000;
const MOST_LISTED = 20;
/** A record that could not be read may have told of a change. */
const IMPORT_AFTER_LOSS_MS = 300_000;
const REPORT_SET_ASIDE_MS = 10_000;

const draftsOf = ({ news, ended }: Difference, time: string): Draft[] => [
  ...news.map(({ subject, field, value, grade, detail, before }): Draft => ({
    kind: 'observed',
    subject,
    field,
    value,
    time,
    extras: { grade, detail, firstSeen: before?.firstSeen ?? time },
  })),
  ...ended.map(({ subject, field, grade, firstSeen, lastSeen, detail }): Draft => ({
    kind: 'observed',
    subject,
    field,
    value: null,
    time: lastSeen,
    extras: { grade, firstSeen, endedAt: time, ...(detail && { detail }) },
  })),
];

export class Importer {
  readonly #context: Context;
  readonly #services: Services;
  readonly #settings: AtlasImport;
  readonly #cluster: string;
  readonly #transport: Transport;
  readonly #statuses = new Map<number, { told: Status | undefined; toldMs: number; now: Status }>();
  readonly #serial = new Serial<number>();
  #types: Types | undefined;
  #importedMs = -Infinity;
  #hasLost = false;

  constructor(context: Context, services: Services, settings: AtlasImport, cluster: string) {
    [this.#context, this.#services, this.#settings, this.#cluster] = [context, services, settings, cluster];
    this.#transport = configuredTransport(settings);
  }

  /** The instance that `leads` reads everything regularly. Any does after it has set a record aside. */
  isDue(leads: boolean): boolean {
    const sinceMs = performance.now() - this.#importedMs;
    return (
      (leads && sinceMs >= this.#settings.everyMinutes * 60_000) ||
      (this.#hasLost && sinceMs >= IMPORT_AFTER_LOSS_MS)
    );
  }

  /** Partitions that ask together share one import, which starts after they asked. */
  importAll(signal: AbortSignal): Promise<void> {
    return this.#serial.run(0, () => this.#importAll(signal));
  }

  async #importAll(signal: AbortSignal): Promise<void> {
    this.#types = undefined;
    const run = await this.#start([], signal);
    const events = await this.#publish(run, await finish(readAll(run, this.#source)), signal);
    // Just after a start, the schemas that place a field may not have been read yet.
    this.#hasLost =
      this.#importedMs === -Infinity && run.tally.omitted.some(({ reason }) => reason === UNPLACED_FIELD);
    this.#importedMs = performance.now();
    this.#log('info', { events }, 'Imported from Atlas');
    const omitted = run.tally.omitted.map(({ reason, count, names }) => ({
      reason,
      count,
      names: names.slice(0, MOST_LISTED).map((name) => name.slice(0, 300)),
    }));
    await this.report(0, { importedAt: this.#context.now(), omitted, problem: null });
  }

  /** Resolves once Kafka has acknowledged every event that follows from them. */
  async importAround(hints: Header[], signal: AbortSignal): Promise<void> {
    if (hints.length === 0) return;
    const run = await this.#start(hints, signal);
    await this.#publish(run, await readAround(run, this.#source, hints), signal);
  }

  async setAside(partition: number, records: SetAside[]): Promise<void> {
    const added = records
      .slice(-MOST_LISTED)
      .map(({ offset, reason }) => ({ partition, offset: String(offset), reason }));
    for (const each of added) this.#log('warn', each, 'Set a notification aside');
    this.#hasLost ||= added.length > 0;
    const { now, toldMs } = this.#status(partition);
    const earlier = now.setAside.filter(({ offset }) => !added.some((each) => each.offset === offset));
    now.setAside = [...earlier, ...added].slice(-MOST_LISTED);
    if (performance.now() - toldMs >= REPORT_SET_ASIDE_MS || earlier.length === 0)
      await this.report(partition, {});
  }

  /** Another instance may have reported since this one last held the partition. */
  async resume(partition: number): Promise<void> {
    await this.#services.intake.catchUp(this.#cluster, CATCH_UP_MS);
    this.#statuses.delete(partition);
    this.#status(partition);
  }

  /** Takes back a problem that this instance reported or took over. */
  async recovered(): Promise<void> {
    if (this.#statuses.get(0)?.now.problem) await this.report(0, { problem: null });
  }

  /** Tells the laptops, if it is news. If Kafka does not take it, the next call tries again. */
  async report(
    partition: number,
    change: Partial<Omit<Status, 'problem'>> & { problem?: Problem | null },
  ): Promise<void> {
    const status = this.#status(partition);
    const { problem = status.now.problem } = change;
    const { code = '', message = '', remedy = '', retriable = false } = problem ?? {};
    const told = problem && {
      code,
      retriable,
      message: message.slice(0, 2000),
      remedy: remedy.slice(0, 2000),
    };
    const now = (status.now = { ...status.now, ...change, problem: told });
    if (isDeepStrictEqual(now, status.told)) return;
    await attempt(async () => {
      const send = await openTopic(this.#context, (await this.#services.intake.reach(this.#cluster)).channel);
      await send([statusRecord(now, this.#context.now())]);
      [status.told, status.toldMs] = [structuredClone(now), performance.now()];
    });
  }

  get #source(): string {
    return SOURCE_PREFIX + this.#settings.name;
  }

  #status(partition: number) {
    const known = this.#statuses.get(partition);
    if (known) return known;
    const { name, notifications } = this.#settings;
    const { store, connections } = this.#context;
    const told = loadStatuses(store, connections.choose(this.#cluster).workspace).find(
      (each) => each.name === name && each.partition === partition,
    );
    const blank = { name, partition, importedAt: null, problem: null, omitted: [], setAside: [] };
    const status = {
      told,
      toldMs: -Infinity,
      now: { ...blank, ...told, following: notifications?.topic ?? null },
    };
    this.#statuses.set(partition, status);
    return status;
  }

  #log(level: 'info' | 'warn', fields: object, message: string): void {
    this.#context.serving?.log[level](
      { workspace: this.#cluster, atlas: this.#settings.name, ...fields },
      message,
    );
  }

  async #start(hints: Header[], signal: AbortSignal): Promise<Run> {
    const client = new AtlasClient(this.#transport, signal);
    await this.#services.intake.catchUp(this.#cluster, CATCH_UP_MS);
    const known = this.#types;
    const named = hints.flatMap(({ typeName, classifications }) => [
      typeName,
      ...classifications.map((each) => each.typeName),
    ]);
    const types = known && named.every((name) => known.has(name)) ? known : await Types.read(client);
    this.#types = types;
    const connection = subjectOf(this.#context, this.#cluster);
    return startRun({ context: this.#context, connection, client, types, scope: this.#settings });
  }

  async #publish({ context, connection }: Run, reading: Reading, signal: AbortSignal): Promise<number> {
    const { intake } = this.#services;
    await intake.catchUp(this.#cluster, CATCH_UP_MS);
    const standing = readStanding(context.store, connection.workspace, this.#source, reading.prefixes);
    const drafts = draftsOf(differenceOf(reading, standing, context.now()), reading.startedAt);
    const from = { cluster: this.#cluster, source: eventSourceOf(this.#source), barredTags: [] };
    for (const group of inGroups(drafts, EVENTS_AT_ONCE)) {
      signal.throwIfAborted();
      await intake.submit(from, null, group);
    }
    return drafts.length;
  }
}
