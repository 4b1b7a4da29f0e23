import { attempt, toProblem } from '../../../shared/problem.ts';
import { explain } from '../dispatcher.ts';
import { pause } from '../timing/pause.ts';
import { Delivery, retryDelayMs } from './delivery.ts';
import { Echoes } from './echoes.ts';
import { Feed, type Position, type Source } from './feed.ts';
import { isReplaced, type Queued } from './outgoing.ts';
import { Outlet, type Post } from './outlet.ts';
import { replay } from './replay.ts';
import type { Activity } from './reporter.ts';

const LONG_POLL_MS = 5000;
/** With dead letters, a request to replay them may come at any time. */
const SHORT_POLL_MS = 1000;
const LETTERS_DENIED_MS = 30_000;
const MOST_READ_AHEAD = 5000;
const KAFKA_RETRY = { firstSeconds: 0.5, maxSeconds: 15, attempts: 1 };

/** Follows the topic for one destination, until the post's signal aborts. */
export class Runner {
  readonly #post: Post;
  readonly #outlet: Outlet;
  readonly #feed: Feed;
  readonly #delivery: Delivery<Queued>;
  readonly #catchUp: () => Promise<unknown>;
  readonly #echoes = new Echoes();
  readonly #sync = { dueMs: 0, failures: 0 };
  readonly #replay = { dueMs: 0, failures: 0 };
  readonly #letters = { dueMs: 0, areKnown: false };
  #hasWarnedOfEchoes = false;

  constructor(post: Post, { channel, catchUp }: Pick<Source, 'channel' | 'catchUp'>, from: Position) {
    const { context, settings, signal, serving, labels } = post;
    this.#post = post;
    this.#catchUp = catchUp;
    this.#outlet = new Outlet(post);
    const onGap = (why: string) => {
      serving.log.warn(labels, `${why}, so the destination goes on from its earliest record`);
      this.#sync.dueMs = 0;
    };
    this.#feed = new Feed({ context, channel, catchUp, onGap, admit: (event) => this.#admit(event) }, from);
    this.#delivery = new Delivery(
      {
        retry: settings.retry,
        signal,
        send: (events) => this.#send(events),
        bury: async (about, reason, attempts) => {
          await this.#outlet.bury([{ about, reason }], attempts);
          this.#feed.settle([about]);
          this.recovered('send');
        },
        waiting: async () => {
          if (this.#feed.size < MOST_READ_AHEAD) await this.#feed.read(0);
          return this.#feed.peek();
        },
        onFailure: (error) => this.failed('send', error),
        pause: (ms) => pause(ms, signal),
      },
      post.reporter.isRefusing,
    );
  }

  get position(): Position {
    return this.#feed.position;
  }

  get deadLetters(): number | null {
    return this.#letters.areKnown ? this.#post.letters.count(this.#post.settings.name) : null;
  }

  async run(): Promise<void> {
    const { signal } = this.#post;
    for (let failures = 0; !signal.aborted;) {
      try {
        await this.#round();
        failures = 0;
        this.recovered('kafka');
      } catch (error) {
        // A cache that is being rebuilt takes its time, and is no fault.
        if (toProblem(error).code !== 'catching-up') this.failed('kafka', error);
        await pause(retryDelayMs(KAFKA_RETRY, ++failures), signal);
      }
    }
  }

  failed(activity: Activity, error: unknown): void {
    const { context, signal, reporter, serving, labels } = this.#post;
    if (signal.aborted) return;
    const problem = explain(context, `destination ${labels.destination}`, error);
    if (reporter.failed(activity, problem))
      serving.log.warn({ ...labels, code: problem.code, remedy: problem.remedy }, problem.message);
  }

  recovered(activity: Activity): void {
    const { reporter, serving, labels } = this.#post;
    if (reporter.recovered(activity)) serving.log.info(labels, 'The destination has recovered');
  }

  async #round(): Promise<void> {
    const { sender, letters, settings } = this.#post;
    await this.#readLetters();
    if (sender.mirror && performance.now() >= this.#sync.dueMs) await this.#syncAll(sender.mirror.everyMs);
    const hasReplayed = await this.#replayOne();
    if (this.#feed.size === 0) {
      const idleMs =
        letters.count(settings.name) > 0 || this.#sync.failures > 0 ? SHORT_POLL_MS : LONG_POLL_MS;
      const syncInMs = sender.mirror ? Math.max(Math.ceil(this.#sync.dueMs - performance.now()), 0) : idleMs;
      await this.#feed.read(hasReplayed ? 0 : Math.min(idleMs, syncInMs));
    }
    for (let batch; (batch = this.#feed.peek(sender.batchSize)).length > 0;) {
      await this.#delivery.deliver(batch);
      this.recovered('kafka');
    }
    this.recovered('send');
  }

  #admit(event: Queued): Queued | null {
    const { sender, context, workspace, serving, labels } = this.#post;
    if (sender.mirror && event.kind === 'retraction' && event.retracts === undefined) {
      this.#sync.dueMs = 0;
      return null;
    }
    const admitted = this.#outlet.admit(event);
    if (!admitted || sender.mirror) return admitted;
    const isCircling = this.#echoes.isCircling(admitted, this.#feed.topicEnd, performance.now());
    if (!isCircling || !isReplaced(context.store, workspace, admitted)) return admitted;
    if (!this.#hasWarnedOfEchoes)
      serving.log.warn(labels, 'Events keep coming back, so outdated ones are left out. Set exceptSources.');
    this.#hasWarnedOfEchoes = true;
    return null;
  }

  async #send(events: Queued[]): Promise<boolean> {
    const wasSent = await this.#outlet.send(events);
    this.#feed.settle(events);
    if (wasSent) this.recovered('send');
    return wasSent;
  }

  /** Without the right to read them there is no count and no replay, but delivery goes on. */
  async #readLetters(): Promise<void> {
    if (performance.now() < this.#letters.dueMs) return;
    const read = await attempt(() => this.#post.letters.read());
    this.#letters.areKnown = read.ok;
    const isLasting = !read.ok && !read.problem.retriable;
    this.#letters.dueMs = performance.now() + (isLasting ? LETTERS_DENIED_MS : SHORT_POLL_MS / 2);
  }

  async #syncAll(everyMs: number): Promise<void> {
    const { settings } = this.#post;
    await this.#catchUp();
    try {
      await this.#outlet.sync();
      Object.assign(this.#sync, { dueMs: performance.now() + everyMs, failures: 0 });
      this.recovered('sync');
    } catch (error) {
      this.failed('sync', error);
      this.#sync.dueMs = performance.now() + retryDelayMs(settings.retry, ++this.#sync.failures, error);
    }
  }

  async #replayOne(): Promise<boolean> {
    const { letters, settings } = this.#post;
    if (performance.now() < this.#replay.dueMs) return false;
    const letter = letters.of(settings.name).find(({ replayAskedAt }) => replayAskedAt !== null);
    if (!letter) {
      this.recovered('replay');
      return false;
    }
    await this.#catchUp();
    try {
      await replay(this.#post, this.#outlet, letter, (event) => this.#delivery.deliver([event]));
      this.#replay.failures = 0;
      this.recovered('replay');
    } catch (error) {
      this.failed('replay', error);
      this.#replay.dueMs = performance.now() + retryDelayMs(settings.retry, ++this.#replay.failures, error);
    }
    return true;
  }
}
