import { toProblem } from '../../../../shared/problem.ts';

export interface Lease<Value> {
  value: Value;
  renewAtMs: number;
  expiresAtMs: number;
}

const RETRY_MS = 1000;
/** A token must still be good when it reaches the broker. */
const TRIP_MS = 1000;

/** A token or temporary keys, shared by all sockets and renewed ahead of their end. */
export class Renewing<Value> {
  #lease: Lease<Value> | undefined;
  #asking: Promise<Lease<Value>> | undefined;

  /** With `fresh`, what is held counts for nothing. */
  async get(ask: () => Promise<Lease<Value>>, fresh = false): Promise<Lease<Value>> {
    const held = fresh ? undefined : this.#lease;
    if (held && Date.now() < held.renewAtMs) return held;
    try {
      return (this.#lease = await (this.#asking ??= ask().finally(() => (this.#asking = undefined))));
    } catch (error) {
      // An issuer that is down for a moment need not be noticed while the old one is good.
      if (!held || !toProblem(error).retriable || Date.now() + RETRY_MS + TRIP_MS >= held.expiresAtMs)
        throw error;
      held.renewAtMs = Date.now() + RETRY_MS;
      return held;
    }
  }
}

/** One `Renewing` for each owner and key, which goes when its owner does. */
export function renewingBy<Value>(): (owner: object, key: unknown) => Renewing<Value> {
  const byOwner = new WeakMap<object, Map<string, Renewing<Value>>>();
  return (owner, key) => {
    const byKey = byOwner.get(owner) ?? new Map<string, Renewing<Value>>();
    const text = JSON.stringify(key);
    const renewing = byKey.get(text) ?? new Renewing<Value>();
    byOwner.set(owner, byKey.set(text, renewing));
    return renewing;
  };
}
