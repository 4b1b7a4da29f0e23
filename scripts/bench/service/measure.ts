import { setTimeout as sleep } from 'node:timers/promises';
import { nowMs } from './clock.ts';
import type { Change, Contender } from './contenders.ts';

export const BURST_EVENTS = 100_000;
export const BATCH_EVENTS = 1000;
export const EVENTS_PER_SECOND = 1000;
export const TRIP_SECONDS = 10;
const IN_FLIGHT = 4;
const TOPICS = 10_000;
const FIELDS = ['owner', 'description', 'service', 'sla'];

let serial = 0;

/** Each has a value of its own, so none is dropped as unchanged. */
function nextChange(): Change {
  const at = serial++;
  return {
    subject: `kafka://MkU3OEVBNTcwNTJENDM2Qk/topic/shop.orders.${(at * 7919) % TOPICS}`,
    field: FIELDS[Math.floor(at / TOPICS) % FIELDS.length] ?? '',
    value: `payments ${at}`,
  };
}

/** Events a second until the last acknowledgement, and until the sender's cache has them too. */
export async function burst(contender: Contender, events = BURST_EVENTS) {
  const batches = Array.from({ length: events / BATCH_EVENTS }, () =>
    contender.prepare(Array.from({ length: BATCH_EVENTS }, nextChange)),
  ).values();
  const startMs = nowMs();
  const rate = () => (events * 1000) / (nowMs() - startMs);
  await Promise.all(
    Array.from({ length: IN_FLIGHT }, async () => {
      for (const send of batches) await send();
    }),
  );
  const acknowledged = rate();
  await contender.settle();
  return { acknowledged, cached: rate() };
}

/** Each event's trip in milliseconds, sorted. It counts from when the event was due, so a stalled sender hides nothing. */
export async function trips(
  contender: Contender,
  arrivals: () => Promise<[string, number][]>,
  seconds = TRIP_SECONDS,
): Promise<number[]> {
  const changes = Array.from({ length: seconds * EVENTS_PER_SECOND }, nextChange);
  const sends = changes.map((change) => contender.prepare([change]));
  const [dueAtMs, sending, startMs] = [new Map<string, number>(), [] as Promise<unknown>[], nowMs()];
  for (const [at, send] of sends.entries()) {
    const dueMs = startMs + (at * 1000) / EVENTS_PER_SECOND;
    while (nowMs() < dueMs) await sleep(1);
    dueAtMs.set(changes[at]?.value ?? '', dueMs);
    sending.push(send());
  }
  await Promise.all(sending);

  const times: number[] = [];
  for (const giveUpMs = nowMs() + 120_000; dueAtMs.size > 0;) {
    if (nowMs() > giveUpMs) throw new Error(`${dueAtMs.size} events never arrived.`);
    await sleep(500);
    for (const [value, atMs] of await arrivals()) {
      const dueMs = dueAtMs.get(value);
      if (dueMs !== undefined && dueAtMs.delete(value)) times.push(atMs - dueMs);
    }
  }
  return times.sort((a, b) => a - b);
}
