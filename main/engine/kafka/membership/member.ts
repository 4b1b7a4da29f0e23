import { toProblem } from '../../../../shared/problem.ts';
import type { KafkaClient } from '../client.ts';
import { ErrorCode } from '../codes.ts';
import { assign } from './assign.ts';
import { backoffMs, pause, within } from '../../timing/pause.ts';
import { placeKey, type Place, type Subscription } from './protocol.ts';
import { FENCED, fenced, REBALANCING, Session } from './session.ts';
import { Shares, type Work } from './shares.ts';

export interface Membership {
  /** With sockets of its own, since a join holds up every request behind it. */
  client: KafkaClient;
  group: string;
  topics: string[];
  instance: string;
  sessionMs: number;
  /** Of the group itself, or of one partition's work. Null when it has passed. */
  onFailure: (error: unknown, place: Place | null) => void;
  onHeld?: (places: Place[]) => void;
}

const MAX_HEARTBEAT_MS = 1000;
const WATCH_TOPICS_MS = 10_000;
const LEAVE_MS = 2000;

/** A member of a consumer group. Rebalances are cooperative, so work that stays here is not interrupted. */
class Member {
  readonly #settings: Membership;
  readonly #session: Session;
  readonly #shares: Shares;
  #mustJoin = true;
  #lease: NodeJS.Timeout | undefined;
  /** What it last shared out, if it leads. */
  #led: { topics: string[]; places: string; at: number } | null = null;

  constructor(settings: Membership, work: Work) {
    this.#settings = settings;
    this.#session = new Session(settings.client, settings.group, settings.sessionMs);
    this.#shares = new Shares({
      work,
      committed: (place) => this.#session.committed(place),
      commit: (...args) => this.#commit(...args),
      onFailure: (place, error) => settings.onFailure(error, place),
      onReleased: () => (this.#mustJoin = true),
      graceMs: settings.sessionMs,
    });
  }

  async run(signal: AbortSignal): Promise<void> {
    const left = new AbortController();
    // The session goes on while the work stops, so that its last commit counts.
    void this.#keepSession(signal, left.signal);
    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve));
    await this.#shares.releaseAll();
    left.abort();
    clearTimeout(this.#lease);
    await within(LEAVE_MS, this.#session.leave());
  }

  async #keepSession(stopping: AbortSignal, left: AbortSignal): Promise<void> {
    const { sessionMs, onFailure } = this.#settings;
    const beatMs = Math.min(sessionMs / 3, MAX_HEARTBEAT_MS);
    for (let failures = 0; !left.aborted;) {
      try {
        await (this.#mustJoin && !stopping.aborted ? this.#join(stopping) : this.#beat());
        if (failures > 0) onFailure(null, null);
        failures = 0;
        await pause(beatMs, left);
      } catch (error) {
        if (left.aborted) return;
        const { code, retriable } = toProblem(error);
        if (code === FENCED) this.#lose();
        if (code === FENCED || code === REBALANCING) {
          this.#mustJoin = true;
          await pause(stopping.aborted ? beatMs : 20, left);
          continue;
        }
        onFailure(error, null);
        const waitMs = backoffMs(failures++, retriable ? 250 : 2000);
        await pause(retriable ? Math.min(waitMs, sessionMs / 3) : waitMs, left);
      }
    }
  }

  async #join(stopping: AbortSignal): Promise<void> {
    const { instance, topics, onHeld } = this.#settings;
    this.#led = null;
    const { owned } = this.#shares;
    const { places, at } = await this.#session.join({ instance, topics, owned }, (all) => this.#lead(all));
    // One that was let go meanwhile is still withheld from the others.
    this.#mustJoin = this.#shares.owned.length < owned.length;
    if (stopping.aborted) return;
    this.#renew(at);
    this.#shares.keep(places);
    onHeld?.(places);
  }

  async #lead(members: Map<string, Subscription>): Promise<Map<string, Place[]>> {
    const topics = [...new Set([...members.values()].flatMap((each) => each.topics))];
    const places = await this.#placesOf(topics);
    this.#led = { topics, places: fingerprint(places), at: performance.now() };
    return assign(this.#settings.group, members, places);
  }

  async #placesOf(names: string[]): Promise<Place[]> {
    const { topics } = await this.#settings.client.metadata(names);
    return topics
      .filter(({ errorCode }) => errorCode === ErrorCode.NONE)
      .flatMap(({ name, partitions }) => partitions.map(({ partition }) => ({ topic: name, partition })));
  }

  async #beat(): Promise<void> {
    const at = performance.now();
    await this.#session.heartbeat();
    this.#renew(at);
    const led = this.#led;
    if (!led || (led.places !== '' && at - led.at < WATCH_TOPICS_MS)) return;
    led.at = at;
    if (fingerprint(await this.#placesOf(led.topics)) !== led.places) this.#mustJoin = true;
  }

  /** The coordinator counts from when it heard, which is later. So work stops here before it starts elsewhere. */
  #renew(sentAt: number): void {
    clearTimeout(this.#lease);
    const leftMs = sentAt + this.#settings.sessionMs - performance.now();
    this.#lease = setTimeout(() => this.#lose(), Math.max(leftMs, 0)).unref();
  }

  #lose(): void {
    this.#shares.lose();
    this.#mustJoin = true;
    this.#settings.onHeld?.([]);
  }

  /** It waits out a rebalance or a coordinator's move. The lease bounds that. */
  async #commit(place: Place, next: bigint, note: string, isHeld: () => boolean): Promise<void> {
    const deadline = performance.now() + 2 * this.#settings.sessionMs;
    for (;;) {
      if (!isHeld()) throw fenced(this.#settings.group);
      try {
        return await this.#session.commit(place, next, note);
      } catch (error) {
        const { code, retriable } = toProblem(error);
        if (code === FENCED && isHeld()) this.#lose();
        if (code === FENCED || code === 'stopped' || !retriable || performance.now() > deadline) throw error;
        await new Promise((resolve) => setTimeout(resolve, 200));
      }
    }
  }
}

const fingerprint = (places: Place[]) => places.map(placeKey).sort().join();

/** Runs `work` for each partition that the group gives this member, until the signal aborts. It never throws. */
export const runMember = (membership: Membership, work: Work, signal: AbortSignal): Promise<void> =>
  new Member(membership, work).run(signal);
