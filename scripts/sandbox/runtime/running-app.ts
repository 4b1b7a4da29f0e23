import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../settings.ts';
import type { Application, Reader, Source } from '../shop/types.ts';
import { kafkaAs } from './clients.ts';
import { nextGapMs } from './history.ts';
import { createMember, type Member } from './members.ts';
import { toRecords } from './records.ts';
import type { ShopRecord } from './shop-record.ts';
import { Writer } from './writer.ts';

const HISTORY_BATCH_RECORDS = 500;
const RETRY_MS = 2000;

/** One application at work. It outlives failures, such as the lost sessions after a laptop has slept. */
export class RunningApp {
  readonly app: Application;
  readonly #settings: Settings;
  readonly #onFailure: (error: unknown) => void;
  readonly #writer: Writer;
  readonly #members: Member[] = [];
  #stopped = false;

  constructor(settings: Settings, app: Application, onFailure: (error: unknown) => void) {
    this.app = app;
    this.#settings = settings;
    this.#onFailure = onFailure;
    this.#writer = new Writer(kafkaAs(settings, app), app);
  }

  async writeHistory(records: ShopRecord[]) {
    for (let start = 0; start < records.length; start += HISTORY_BATCH_RECORDS)
      await this.#writer.write(records.slice(start, start + HISTORY_BATCH_RECORDS));
  }

  start() {
    const { sources = [], reader } = this.app;
    for (const source of sources) void this.#repeat(() => this.#emit(source));
    if (!reader) return;
    for (let index = 0; index < (reader.members ?? 1); index++)
      void this.#repeat(() => this.#read(reader, index));
  }

  hasJoined(): boolean {
    return this.#members.every((member) => member.isAssigned());
  }

  /** Leaves the group. The producer is not waited for: a throttled one takes seconds to finish. */
  async stop() {
    this.#stopped = true;
    await Promise.allSettled(this.#members.map((member) => member.close()));
  }

  async #emit(source: Source) {
    const now = new Date();
    await this.#writer.write(toRecords(source.make(now), now.getTime()));
    await sleep(nextGapMs(source));
  }

  async #read(reader: Reader, index: number) {
    const clientId = reader.members ? `${this.app.clientId}-${index + 1}` : this.app.clientId;
    const member = createMember({
      settings: this.#settings,
      user: this.app.user,
      clientId,
      reader,
      writer: this.#writer,
    });
    this.#members[index] = member;
    try {
      await member.run();
    } finally {
      await member.close();
    }
  }

  async #repeat(step: () => Promise<void>) {
    while (!this.#stopped) {
      try {
        await step();
      } catch (error) {
        if (!this.#stopped) this.#onFailure(error);
        await sleep(RETRY_MS);
      }
    }
  }
}
