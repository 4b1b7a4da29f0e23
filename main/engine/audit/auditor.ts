import type { IngestReport } from '../../../shared/contract/audit.ts';
import { plural } from '../../../shared/format.ts';
import { attempt, fail, problem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import type { RawRecord } from '../kafka/records/read-partition.ts';
import { fromJson } from '../store/store.ts';
import { Batch, type DenialSpan } from './batch.ts';
import { logClock, type Moment } from './clock.ts';
import { isTopicName, SKIPS, TOPIC_ID, type LogEvent, type Skip } from './event.ts';
import { LineParser } from './parse/line.ts';
import { retireDeleted } from './retire.ts';
import { deniedResource, saveBatch } from './save.ts';
import { emptyReport, type Subject } from './subject.ts';

export interface LogOptions {
  timeZone: string | null;
  service: string | null;
  again: boolean;
}

export type NamedDenial = DenialSpan & { resource: string };

const FUTURE_SLACK_MS = 60_000;

/** Folds the lines of one log, and saves them in batches together with the reader's position. */
export class Auditor {
  readonly report: IngestReport;
  readonly #context: Context;
  readonly #subject: Subject;
  readonly #options: LogOptions;
  readonly #clock: ReturnType<typeof logClock>;
  readonly #parser = new LineParser();
  readonly #topicNames = new Map<string, string>();
  readonly #unnamed = new Set<string>();
  readonly #services = new Set<string>();
  readonly #seen = { principals: new Set<string>(), topics: new Set<string>(), edges: new Set<string>() };
  /** How often each denial has come at the latest time. */
  #repeats = { stamp: null as LogEvent['stamp'], counts: new Map<string, number>() };
  #batch = new Batch();
  #nowMs: number;
  #hasAskedNames = false;
  #isAhead = false;
  #undated = 0;
  #span = { fromMs: Infinity, toMs: -Infinity };

  constructor(context: Context, subject: Subject, name: string, options: LogOptions) {
    [this.#context, this.#subject, this.#options] = [context, subject, options];
    this.#clock = logClock(options.timeZone);
    this.#nowMs = Date.parse(context.now());
    this.report = emptyReport(subject.name, name);
  }

  get unsaved(): number {
    return this.#batch.events + this.#batch.skipped;
  }

  positionOf<Position>(mark: string): Position | null {
    const row = this.#context.store.get<{ position: string }>(
      'SELECT position FROM log_reads WHERE cluster_id = @clusterId AND mark = @mark',
      { clusterId: this.#subject.clusterId, mark },
    );
    return this.#options.again ? null : fromJson<Position>(row?.position ?? null);
  }

  /** With `by offset`, each check of a denial is marked with its record's offset. */
  readRecords(records: RawRecord[], marks?: 'by offset'): void {
    this.#nowMs = Date.parse(this.#context.now());
    for (const { value, timestampMs, offset } of records) {
      const fallbackMs = timestampMs < 0n ? this.#nowMs : Number(timestampMs);
      for (const line of value?.toString().split('\n') ?? [])
        if (line.trim()) this.read(line.trim(), null, fallbackMs, true, marks && offset);
    }
  }

  /** `fallbackMs` dates a line that has no time. False if the line was skipped. */
  read(line: string, number: number | null, fallbackMs: number, isWhole = true, offset?: bigint): boolean {
    const event = this.#parser.parse(line, isWhole);
    if (typeof event === 'string') return this.skip(event, number);
    const { service } = this.#options;
    if (event.service !== undefined && service !== null && event.service !== service)
      return this.skip('otherService', number);
    this.#learn(event);
    this.#batch.add(event, this.#momentOf(event, fallbackMs, number !== null), (key) =>
      offset === undefined ? this.#markOf(event, key) : String(offset),
    );
    this.report.events++;
    if (event.accesses.some(({ outcome }) => outcome === 'denied')) this.report.denied++;
    return true;
  }

  skip(skip: Skip, firstLine: number | null): false {
    const { skips } = this.report;
    const known = skips.find(({ reason }) => reason === SKIPS[skip]);
    if (known) known.count++;
    else skips.push({ reason: SKIPS[skip], count: 1, firstLine });
    this.report.skipped++;
    this.#batch.skipped++;
    return false;
  }

  /** Returns the denials among what it saved. */
  async save(mark: string, position: unknown): Promise<NamedDenial[]> {
    const { store, now } = this.#context;
    const batch = this.#batch;
    await this.#findNames(batch);
    this.#batch = new Batch();
    const { report } = this;
    report.kinds = [...new Set([...report.kinds, ...batch.kinds])];
    const sightings = store.transaction(() => {
      store.run(
        `INSERT INTO log_reads VALUES (@clusterId, @mark, @name, @position, @kinds, @events, @skipped, @now)
         ON CONFLICT DO UPDATE SET name = @name, position = @position, read_at = @now,
           kinds = (SELECT json_group_array(value) FROM (SELECT value FROM json_each(kinds) UNION SELECT value FROM json_each(@kinds))),
           events = iif(@isResumed, events + @newEvents, @events), skipped = iif(@isResumed, skipped + @newSkipped, @skipped)`,
        {
          clusterId: this.#subject.clusterId,
          mark,
          name: report.name,
          position: JSON.stringify(position),
          kinds: JSON.stringify(report.kinds),
          events: report.events,
          skipped: report.skipped,
          now: now(),
          newEvents: batch.events,
          newSkipped: batch.skipped,
          isResumed: Number(report.alreadyRead > 0),
        },
      );
      return saveBatch(this.#context, this.#subject, batch, (resource) => this.#nameOf(resource));
    });
    for (const { subject, field } of sightings) {
      const kind = field !== 'exists' ? 'edges' : subject.includes('/topic/') ? 'topics' : 'principals';
      report[kind] = this.#seen[kind].add(field === 'exists' ? subject : `${subject} ${field}`).size;
    }
    if (report.events > 0)
      [report.from, report.to] = [
        new Date(this.#span.fromMs).toISOString(),
        new Date(this.#span.toMs).toISOString(),
      ];
    this.#nowMs = Date.parse(now());
    return [...batch.denials.values()].map((span) => ({
      ...span,
      resource: deniedResource(span, (id) => this.#nameOf(id)),
    }));
  }

  async finish(): Promise<IngestReport> {
    const warn = (code: string, message: string, remedy: string) =>
      this.report.warnings.push(problem(code, message, remedy));
    const retired = await attempt(() => retireDeleted(this.#context, this.#subject));
    if (retired.ok) this.report.retired = retired.value;
    else
      warn(
        'unconfirmed',
        `Deleted topics could not be confirmed: ${retired.problem.message}`,
        'The next sync tries again.',
      );
    if (this.#unnamed.size > 0)
      warn(
        'unnamed-topics',
        `${plural(this.#unnamed.size, 'topic')} had only an id that neither the log nor the cluster names, and got no edges.`,
        'They were deleted, or this login may not describe them. With the right to, read the log again from the start.',
      );
    if (this.#services.size > 1)
      warn(
        'several-services',
        `The log covers several Ranger services, and all were taken to be ${this.#subject.name}: ${[...this.#services].slice(0, 10).join(', ')}.`,
        'If they are different clusters, forget ranger-audit and ingest it again for one service.',
      );
    if (this.#undated > 0)
      warn(
        'undated',
        `${plural(this.#undated, 'event')} had no time that Headwater reads, and got the file's.`,
        'Log times in the form 2026-01-05 10:00:00,123.',
      );
    if (this.#isAhead)
      warn(
        'future-times',
        'Some times in the log are in the future, and were taken as now.',
        "Give the brokers' time zone.",
      );
    return this.report;
  }

  #learn({ clusterId, topicNames = [], service }: LogEvent): void {
    const { name, clusterId: own } = this.#subject;
    if (clusterId && clusterId !== own)
      fail(
        'other-cluster',
        `This log is from the cluster with id ${clusterId}, and ${name} has ${own}.`,
        'Choose the cluster that wrote it.',
      );
    for (const [id, topic] of topicNames) this.#topicNames.set(TOPIC_ID + id, topic);
    if (service) this.#services.add(service);
  }

  #momentOf({ stamp }: LogEvent, fallbackMs: number, isFile: boolean): Moment {
    const written = this.#clock(stamp);
    // A record's own time is near enough, and a file's may be days off.
    if (!written && isFile) this.#undated++;
    const moment = written ?? { ms: fallbackMs, zoneKnown: false };
    if (moment.ms > this.#nowMs + FUTURE_SLACK_MS) [this.#isAhead, moment.zoneKnown] = [true, false];
    moment.ms = Math.min(moment.ms, this.#nowMs);
    if (moment.ms < this.#span.fromMs) this.#span.fromMs = moment.ms;
    if (moment.ms > this.#span.toMs) this.#span.toMs = moment.ms;
    return moment;
  }

  /** Ranger numbers its events. Kafka's are told apart by their time as written, and their order within it. */
  #markOf({ id, stamp }: LogEvent, key: string): string {
    if (id) return `${stamp} ${id}`;
    if (stamp !== this.#repeats.stamp) this.#repeats = { stamp, counts: new Map() };
    const count = (this.#repeats.counts.get(key) ?? 0) + 1;
    this.#repeats.counts.set(key, count);
    return `${stamp ?? this.report.alreadyRead} ${count}`;
  }

  #nameOf(resource: string): string | null {
    const name = this.#topicNames.get(resource) ?? (isTopicName(resource) ? resource : null);
    if (name === null && resource.startsWith(TOPIC_ID)) this.#unnamed.add(resource);
    return name;
  }

  async #findNames({ uses, denials }: Batch): Promise<void> {
    const isUnnamed = () =>
      [...uses.values(), ...denials.values()].some(
        ({ access: { resource } }) => resource.startsWith(TOPIC_ID) && !this.#topicNames.has(resource),
      );
    if (this.#hasAskedNames || !isUnnamed()) return;
    const { store, connections } = this.#context;
    const learn = (topics: { uuid: string | null; name: string }[]) =>
      topics.forEach(({ uuid, name }) => uuid && this.#topicNames.set(TOPIC_ID + uuid, name));
    learn(
      store.all(
        'SELECT uuid, name FROM cache_topics t JOIN cache_entities e ON e.id = t.entity WHERE connection = @key',
        { key: this.#subject.key },
      ),
    );
    if (!isUnnamed()) return;
    this.#hasAskedNames = true;
    const reply = await attempt(() => connections.client(this.#subject).metadata(null));
    if (reply.ok) learn(reply.value.topics);
  }
}
