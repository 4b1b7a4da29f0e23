import type { Problem } from '../../../shared/problem.ts';
import type { DestinationConfig } from '../../../shared/service/destinations.ts';
import type { Serving } from '../serving.ts';
import { REFUSALS_BELIEVED } from './delivery.ts';
import type { eventFilter } from './filter.ts';
import { successesOf } from './http.ts';
import type { Letter, Letters } from './letters.ts';
import { withoutErased, type Queued } from './outgoing.ts';
import { letterFor } from './references.ts';
import type { Reporter } from './reporter.ts';
import { Refused, type Refusal, type Sender, type SenderScope, type Sent } from './sender.ts';

/** One destination on the instance that runs it. */
export interface Post extends SenderScope {
  serving: Serving;
  settings: DestinationConfig;
  /** For meters and the log. */
  labels: { workspace: string; destination: string };
  filter: ReturnType<typeof eventFilter>;
  sender: Sender;
  letters: Letters;
  reporter: Reporter;
  signal: AbortSignal;
}

/** The only caller of a sender. It turns what the sender answers into dead letters, meters and health. */
export class Outlet {
  readonly #post: Post;

  constructor(post: Post) {
    this.#post = post;
  }

  /** The event as this destination may have it, or null. */
  admit(event: Queued): Queued | null {
    const { filter, sender } = this.#post;
    const admitted = filter.admit(event, sender.mirror !== undefined);
    return admitted && (sender.wants?.(admitted) ?? true) ? admitted : null;
  }

  /**
   * True if the destination was seen to be well. An event may have waited long, so each attempt looks again at
   * what is erased and at the filter's tags.
   */
  async send(queued: Queued[]): Promise<boolean> {
    const { context, workspace, filter, sender, serving, labels } = this.#post;
    const events = withoutErased(context.store, workspace, queued).flatMap(
      (event) => filter.admit(event, sender.mirror !== undefined) ?? [],
    );
    if (events.length === 0) return false;
    const subjects = [...new Set(events.flatMap(({ subject }) => subject ?? []))];
    const { refused, isWell } = await this.#call(events, subjects);
    const delivered = events.filter(({ subject }) => subject === null || !refused.has(subject));
    const nowMs = Date.parse(context.now());
    serving.measure('destination_delivered_total', labels, delivered.length);
    for (const { appendedAt } of delivered)
      serving.measure('destination_delay_seconds', labels, Math.max(nowMs - appendedAt, 0) / 1000);
    return isWell;
  }

  /** A mirror's current state of one subject. */
  async resend(subject: string): Promise<void> {
    await this.#call([], [subject]);
  }

  async sync(): Promise<void> {
    const { sender, signal, letters, settings, reporter } = this.#post;
    const { refusals } = await this.#watch(() => sender.mirror?.sync(signal), REFUSALS_BELIEVED);
    reporter.stamp('lastSyncAt');
    const standing = letters.of(settings.name).flatMap(({ subject }) => subject ?? []);
    await this.#account([], standing, refusals);
  }

  /** Resolves once Kafka has the letters. A mirror has one for each subject, however many events it had. */
  async bury(refused: { about: Queued | string; reason: Problem }[], attempts: number): Promise<void> {
    const { context, settings, sender, letters, serving, labels, reporter } = this.#post;
    const [first] = refused;
    if (!first) return;
    const standing = new Map(letters.of(settings.name).map((letter) => [letter.id, letter]));
    const common = { destination: settings.name, attempts, failedAt: context.now() };
    const news = new Map<string, Letter>();
    for (const { about, reason } of refused) {
      const subject = typeof about === 'string' ? about : sender.mirror && about.subject;
      const letter = letterFor(subject ?? about, { ...common, reason });
      const before = standing.get(letter.id);
      if (before?.reason.message === letter.reason.message && before.replayAskedAt === null) continue;
      news.set(letter.id, { ...letter, attempts: attempts + (before?.attempts ?? 0) });
    }
    await letters.put([...news.values()]);
    reporter.noteError(first.reason);
    const count = [...news.keys()].filter((id) => !standing.has(id)).length;
    if (count === 0) return;
    serving.measure('destination_dead_letters_total', labels, count);
    serving.log.warn({ ...labels, count, code: first.reason.code }, `Dead letter: ${first.reason.message}`);
  }

  async #call(events: Queued[], subjects: string[]) {
    const { sender, signal } = this.#post;
    const { refusals, isWell } = await this.#watch(() => sender.send({ events, subjects }, signal), 0);
    return { refused: await this.#account(events, subjects, refusals), isWell };
  }

  /** Of a destination that took nothing, no more than `believed` refusals are taken at their word. */
  async #watch(work: () => Sent | undefined, believed: number) {
    const { settings, signal, serving, labels, reporter } = this.#post;
    const before = successesOf(settings);
    try {
      const refusals = (await work()) ?? [];
      const isWell = successesOf(settings) > before;
      if (!isWell && refusals[believed]) throw new Refused(refusals[believed].problem);
      if (isWell) reporter.stamp('lastDeliveryAt');
      return { refusals, isWell };
    } catch (error) {
      if (!signal.aborted) serving.measure('destination_failures_total', labels, 1);
      throw error;
    }
  }

  /** A mirror's letter is settled as soon as its subject gets through. */
  async #account(events: Queued[], subjects: string[], refusals: Refusal[]): Promise<Set<string>> {
    const { sender, letters, settings } = this.#post;
    const bySubject = Map.groupBy(events, ({ subject }) => subject);
    const refused = new Set(refusals.map(({ subject }) => subject));
    await this.bury(
      refusals.flatMap(({ subject, problem: reason }) =>
        (bySubject.get(subject) ?? [subject]).map((about) => ({ about, reason })),
      ),
      1,
    );
    if (sender.mirror && letters.count(settings.name) > 0) {
      const passed = new Set<string | null>(subjects.filter((subject) => !refused.has(subject)));
      await letters.settle(letters.of(settings.name).filter(({ subject }) => passed.has(subject)));
    }
    return refused;
  }
}
