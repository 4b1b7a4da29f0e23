import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { testBroker } from '../../../tests/support/broker.ts';
import { startWiretap } from '../../../tests/support/wiretap.ts';
import { newWorkspace } from '../../../tests/support/workspace.ts';

const CLOCK_SKEWS_MS = [0, -3 * 86_400_000, 3_600_000];
const RETURN_ORDERS = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
];

const Change = fc.oneof(
  fc.record({ field: fc.constantFrom('owner', 'sla'), value: fc.constantFrom('a', 'b', 'c', null) }),
  fc.record({ field: fc.constantFrom('tag:PII', 'tag:old'), value: fc.boolean() }),
);
const Step = fc.record({
  who: fc.nat(2),
  change: Change,
  then: fc.constantFrom('keep', 'keep', 'keep', 'metadata.undo', 'metadata.erase'),
});

test('three laptops with wrong clocks edit offline, come back in every order, and agree', async () => {
  const workspace = newWorkspace();
  await workspace.create();
  const laptops = await Promise.all(
    CLOCK_SKEWS_MS.map(async (skewMs, index) => {
      const tap = await startWiretap(testBroker().plaintext);
      const options = { user: `user${index}`, clock: () => Date.now() + skewMs };
      return { tap, ...(await workspace.laptop({ bootstrap: [tap.address] }, options)) };
    }),
  );
  const targets = [{ cluster: 'test', entity: workspace.subject }];
  const rounds = await fc.sample(fc.array(Step, { minLength: 15, maxLength: 15 }), {
    seed: 9,
    numRuns: RETURN_ORDERS.length,
  });
  const written = new Set<string>();
  let conflicts = 0;

  for (const [round, order] of RETURN_ORDERS.entries()) {
    for (const { tap } of laptops) tap.goOffline();
    for (const { who, change, then } of rounds[round]!) {
      const { call } = laptops[who]!;
      const { events } = await call('metadata.edit', { targets, changes: [change], wait: false });
      const [decision] = events;
      if (decision && then !== 'keep') events.push(...(await call(then, { decision, wait: false })).events);
      for (const id of events) written.add(id);
    }
    for (const { tap, exchange } of order.map((index) => laptops[index]!)) {
      await tap.goOnline();
      await expect.poll(exchange).toMatchObject({ queued: 0, readProblem: null });
    }
    for (const { exchange } of laptops) await exchange();

    const [first, ...others] = await Promise.all(
      [...laptops, await workspace.laptop()].map(async ({ call, history }) => ({
        fields: await call('metadata.fields', targets[0]!),
        history: await history(),
      })),
    );
    for (const other of others) expect(other).toEqual(first);
    expect(new Set(first!.history.map(({ id }) => id))).toEqual(written);
    conflicts += first!.fields.filter(({ conflict }) => conflict).length;
  }
  expect(conflicts).toBeGreaterThan(0);
  expect(new Set((await workspace.records()).map(({ event }) => event.id))).toEqual(written);
});
