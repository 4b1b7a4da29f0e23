import { MessageChannelMain, utilityProcess, type UtilityProcess, type WebContents } from 'electron';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Incident } from '../../shared/contract/alerts.ts';
import { Channel } from '../../shared/desktop.ts';
import { passingProblem, type Reply } from '../../shared/problem.ts';
import type { Repair } from '../../shared/repair.ts';
import type { ChosenFile } from '../engine/tickets.ts';

export type SupervisorMessage = 'attach' | 'in-use' | 'resume' | 'repair' | 'stop' | ChosenFile;

const ENGINE = join(import.meta.dirname, '..', 'engine', 'start.js');

const TELL_OF_USE_EVERY_MS = 5000;
const STABLE_AFTER_MS = 10_000;
const MAX_RESTART_DELAY_MS = 10_000;
/** Longer than the engine takes to give up restoring a broker's log level. */
const STOP_TIMEOUT_MS = 7000;

const ENGINE_DOWN = passingProblem(
  'engine-restarted',
  'The engine is starting again.',
  'Try again in a moment.',
);

/** Runs the engine in a utility process, restarts it when it dies, and gives each page a port to it. */
export class EngineSupervisor {
  readonly #dataDir: string;
  readonly #onIncidents: (incidents: Incident[]) => void;
  readonly #pages = new Set<WebContents>();
  #process: UtilityProcess | null = null;
  #restartDelayMs = 0;
  #stopping = false;
  #toldOfUseAtMs = 0;

  constructor(dataDir: string, onIncidents: (incidents: Incident[]) => void) {
    this.#dataDir = dataDir;
    this.#onIncidents = onIncidents;
    this.#start();
  }

  attach(page: WebContents): void {
    if (!this.#pages.has(page))
      page.once('destroyed', () => this.#pages.delete(page)).on('input-event', () => this.#noteUse());
    this.#pages.add(page);
    if (!this.#process) return;
    const { port1, port2 } = new MessageChannelMain();
    this.#process.postMessage('attach' satisfies SupervisorMessage, [port1]);
    page.postMessage(Channel.enginePort, null, [port2]);
  }

  /** If the engine is down, the ticket is one that it will refuse. */
  issueTicket(file: ChosenFile): Promise<string> {
    return this.#ask(file, '');
  }

  /** After a repair the engine's process ends, and the next opens the new database. */
  repair(): Promise<Reply<Repair>> {
    return this.#ask<Reply<Repair>>('repair', { ok: false, problem: ENGINE_DOWN });
  }

  resume(): void {
    this.#process?.postMessage('resume' satisfies SupervisorMessage);
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    const running = this.#process;
    if (!running) return;
    running.postMessage('stop' satisfies SupervisorMessage);
    await Promise.race([once(running, 'exit'), sleep(STOP_TIMEOUT_MS)]);
    running.kill();
  }

  #noteUse(): void {
    if (Math.abs(Date.now() - this.#toldOfUseAtMs) < TELL_OF_USE_EVERY_MS) return;
    this.#toldOfUseAtMs = Date.now();
    this.#process?.postMessage('in-use' satisfies SupervisorMessage);
  }

  #ask<Answer>(message: SupervisorMessage, ifDown: Answer): Promise<Answer> {
    const running = this.#process;
    if (!running) return Promise.resolve(ifDown);
    const { port1, port2 } = new MessageChannelMain();
    running.postMessage(message, [port1]);
    return new Promise<Answer>((resolve) => {
      port2.once('message', ({ data }) => resolve(data as Answer)).once('close', () => resolve(ifDown));
      port2.start();
    }).finally(() => port2.close());
  }

  #start(): void {
    if (this.#stopping) return;
    const startedAt = Date.now();
    this.#process = utilityProcess.fork(ENGINE, [this.#dataDir], {
      serviceName: 'Headwater engine',
    });
    this.#process.on('message', this.#onIncidents);
    this.#process.once('exit', () => {
      this.#process = null;
      const crashLoop = Date.now() - startedAt < STABLE_AFTER_MS;
      this.#restartDelayMs = crashLoop ? Math.min(this.#restartDelayMs * 2 + 100, MAX_RESTART_DELAY_MS) : 0;
      setTimeout(() => this.#start(), this.#restartDelayMs);
    });
    for (const page of this.#pages) this.attach(page);
  }
}
