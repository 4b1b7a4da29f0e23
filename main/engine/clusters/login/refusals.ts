import { hash } from 'node:crypto';
import { ProblemError, type Problem } from '../../../../shared/problem.ts';
import type { Refusal } from '../../kafka/client.ts';

const PAUSES_MS = [5000, 20_000, 80_000, 300_000];
/** After so long without a refusal, the pauses start again at the shortest. */
const FORGET_MS = 900_000;

interface Tried {
  /** A hash of the login, so that a changed password is tried at once. */
  login: string;
  problem: Problem | null;
  refusals: number;
  untilMs: number;
}

/** Keeps all of an engine's clients from repeating a refused login, which can lock the account. */
export class Refusals {
  /** By connection and address, since one broker may refuse what the others accept. */
  readonly #tried = new Map<number, Map<string, Tried>>();

  /** Throws the broker's last answer if it refused this very login a moment ago. */
  admit(key: number, address: string, secrets: unknown): void {
    const login = hash('sha256', JSON.stringify(secrets));
    const byAddress = this.#tried.get(key) ?? new Map<string, Tried>();
    this.#tried.set(key, byAddress);
    const last = byAddress.get(address);
    if (last?.login !== login) byAddress.set(address, { login, problem: null, refusals: 0, untilMs: 0 });
    else if (last.problem && performance.now() < last.untilMs) {
      const remedy = `${last.problem.remedy} A refused login is repeated only after a pause, or when you refresh.`;
      throw new ProblemError({ ...last.problem, remedy });
    }
  }

  note(key: number, { address, problem }: Refusal): void {
    const last = this.#tried.get(key)?.get(address);
    const nowMs = performance.now();
    // Logins that were sent together count as one.
    if (!last || (last.problem && nowMs < last.untilMs)) return;
    if (nowMs - last.untilMs > FORGET_MS) last.refusals = 0;
    const pauseMs = PAUSES_MS[Math.min(last.refusals++, PAUSES_MS.length - 1)] ?? 0;
    Object.assign(last, { problem, untilMs: nowMs + pauseMs });
  }

  /** The user asks for another try now. */
  forgive(key: number): void {
    for (const last of this.#tried.get(key)?.values() ?? []) last.problem = null;
  }
}
