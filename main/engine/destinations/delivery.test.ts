import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { passingProblem, problem, ProblemError } from '../../../shared/problem.ts';
import { Delivery, retryDelayMs } from './delivery.ts';
import { BUSY, Postponed, retryAfterMs } from './http.ts';
import { Refused } from './sender.ts';

type Event = { subject: string; n: number };

const RETRY = { firstSeconds: 1, maxSeconds: 60, attempts: 3 };
const refused = new Refused(problem('destination-refused', 'No.', ''));
const broken = new ProblemError(passingProblem('destination-error', 'Oops.', ''));
const busy = new ProblemError(passingProblem(BUSY, 'Later.', ''));

const eventsOn = (subjects: string[]): Event[] =>
  subjects.map((name, n) => ({ subject: `app://${name}`, n }));

/** Runs until all is settled, or for so many pauses. */
async function run(
  events: Event[],
  batchSize: number,
  answer: (batch: Event[]) => Error | null,
  patience = 500,
) {
  const waiting = new Set(events);
  const [sent, buried, pauses] = [[] as Event[], [] as Event[], [] as number[]];
  const stop = new AbortController();
  const settle = (into: Event[], some: Event[]) =>
    some.forEach((each) => waiting.delete(each) && into.push(each));
  const delivery = new Delivery<Event>({
    retry: RETRY,
    signal: stop.signal,
    async send(batch) {
      const error = answer(batch);
      if (error) throw error;
      expect(batch.filter((each) => !waiting.has(each))).toEqual([]);
      settle(sent, batch);
      return true;
    },
    bury: async (event) => settle(buried, [event]),
    waiting: async () => [...waiting],
    onFailure() {},
    pause: async (ms) => void (pauses.push(ms) >= patience && stop.abort()),
  });
  while (waiting.size > 0 && !stop.signal.aborted)
    await delivery
      .deliver([...waiting].slice(0, batchSize))
      .catch(() => expect(stop.signal.aborted).toBe(true));
  return { sent: sent.map(({ n }) => n), buried: buried.map(({ n }) => n), pauses };
}

test('only the events at fault are buried, and each entity keeps its order, through any outage', async () => {
  const plan = fc.array(fc.record({ name: fc.constantFrom('a', 'a#value.x', 'b', 'c'), bad: fc.boolean() }), {
    maxLength: 10,
  });
  await fc.assert(
    fc.asyncProperty(
      plan,
      fc.integer({ min: 1, max: 8 }),
      fc.nat(12),
      fc.nat(30),
      async (all, size, from, length) => {
        const events = eventsOn(all.map(({ name }) => name));
        let calls = 0;
        const { sent, buried } = await run(events, size, (batch) =>
          ++calls > from && calls <= from + length
            ? broken
            : batch.some(({ n }) => all[n]!.bad)
              ? refused
              : null,
        );
        expect(buried.toSorted()).toEqual(events.flatMap(({ n }) => (all[n]!.bad ? n : [])));
        for (const entity of 'abc') {
          const isOwn = (n: number) => all[n]!.name.startsWith(entity) && !all[n]!.bad;
          expect(sent.filter(isOwn)).toEqual(events.map(({ n }) => n).filter(isOwn));
        }
      },
    ),
    { seed: 8, numRuns: 300 },
  );
});

test('an event that breaks the receiver is buried once another gets through', async () => {
  const events = eventsOn(['a', 'b', 'b', 'c', 'd']);
  const { sent, buried } = await run(events, 4, (batch) => (batch.some(({ n }) => n === 1) ? broken : null));
  expect(buried).toEqual([1]);
  expect(sent.toSorted()).toEqual([0, 2, 3, 4]);
});

test('a destination that is down or busy gets no dead letter, and one that refuses everything only ten', async () => {
  const events = eventsOn(Array.from({ length: 50 }, (_, n) => `e${n}`));
  expect(await run(events, 10, () => broken, 200)).toMatchObject({ buried: [] });
  expect(await run(events, 1, ([first]) => (first!.n === 0 ? busy : null), 200)).toMatchObject({
    sent: [],
    buried: [],
  });
  expect((await run(events, 10, () => refused, 200)).buried).toHaveLength(10);
});

test('an instance that takes over a refusing destination buries nothing more', async () => {
  const stop = new AbortController();
  const bury = vi.fn();
  const send = () => Promise.reject(refused);
  const route = { retry: RETRY, signal: stop.signal, send, bury, onFailure() {} };
  const delivery = new Delivery<Event>(
    { ...route, waiting: async () => [], pause: async () => stop.abort() },
    true,
  );
  await expect(delivery.deliver(eventsOn(['a']))).rejects.toMatchObject({ name: 'AbortError' });
  expect(bury).not.toHaveBeenCalled();
});

test('a long run of bad events is passed once a good one is behind it', async () => {
  const events = eventsOn(Array.from({ length: 25 }, (_, n) => `e${n}`));
  const { sent, buried } = await run(events, 1, ([first]) => (first!.n < 20 ? refused : null));
  expect([buried.length, sent.length]).toEqual([20, 5]);
});

test('the pause doubles up to its limit, with jitter, and is never less than Retry-After', () => {
  const pauses = (random: number) =>
    [1, 2, 3, 7, 5000].map((n) => retryDelayMs(RETRY, n, null, () => random));
  expect(pauses(0)).toEqual([1000, 2000, 4000, 60_000, 60_000]);
  expect(pauses(1)).toEqual([500, 1000, 2000, 30_000, 30_000]);
  expect(retryDelayMs(RETRY, 1, new Postponed(busy.problem, 90_000))).toBe(90_000);
  expect(retryDelayMs(RETRY, 1, new Postponed(busy.problem, 1e12))).toBe(3_600_000);
  const now = Date.parse('2026-12-25T10:00:00Z');
  expect(
    ['120', 'Fri, 25 Dec 2026 10:00:30 GMT', 'Fri, 25 Dec 2026 09:00:00 GMT', 'soon', undefined].map(
      (header) => retryAfterMs(header, now),
    ),
  ).toEqual([120_000, 30_000, 0, null, null]);
});
