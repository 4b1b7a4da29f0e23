import * as fc from 'fast-check';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startOwnBroker, type OwnBroker } from '../support/broker.ts';
import { startEngineProcess, type EngineProcess } from '../support/engine-process.ts';
import { expectSoundDatabase, ownWorkspace } from '../support/own-workspace.ts';

const ROUNDS = 100;
const ORDERS = { cluster: 'test', entity: 'orders' };

const Round = fc.record({
  /** None lets the kill fall on the start and the first connection. */
  settledEdits: fc.integer({ min: 0, max: 2 }),
  killAfterMs: fc.integer({ min: 0, max: 120 }),
  /** The window does not wait for the broker, and the CLI does. */
  wait: fc.boolean(),
});

let broker: OwnBroker;
beforeAll(async () => {
  broker = await startOwnBroker();
  await broker.createTopic('orders');
});
afterAll(() => broker?.dispose());

test(`an engine that is killed ${ROUNDS} times during edits loses none that it acknowledged`, async () => {
  const workspace = ownWorkspace(broker);
  const dataDir = await workspace.dataFolder();
  const acknowledged: string[] = [];
  let [edits, roundsWithBacklog] = [0, 0];

  /** Two fields at once, so that half an edit would show. False once the engine is dead. */
  async function edit(engine: EngineProcess, wait: boolean): Promise<boolean> {
    const value = `edit ${++edits}`;
    const changes = ['owner', 'sla'].map((field) => ({ field, value }));
    const reply = await engine.ask('metadata.edit', { targets: [ORDERS], changes, wait });
    if (reply.ok) acknowledged.push(...reply.value.events);
    else expect(reply.problem.code).toBe('died');
    return reply.ok;
  }

  async function expectNothingLost(engine: EngineProcess) {
    const history = await engine.call('metadata.history', ORDERS);
    const kept = new Set(history.map(({ id }) => id));
    expect(acknowledged.filter((id) => !kept.has(id))).toEqual([]);
    const valuesOf = (name: string) =>
      history.filter(({ field }) => field === name).map(({ value }) => value);
    expect(valuesOf('sla')).toEqual(valuesOf('owner'));
    expect(await engine.call('entities.get', ORDERS)).toMatchObject({
      owner: valuesOf('owner')[0] ?? null,
      conflicts: [],
    });
    return history;
  }

  let next = startEngineProcess(dataDir);
  for (const { settledEdits, killAfterMs, wait } of await fc.sample(fc.noBias(Round), {
    seed: 9,
    numRuns: ROUNDS,
  })) {
    const engine = next;
    // It loads meanwhile, and opens the folder only after this one has died.
    next = startEngineProcess(dataDir);
    const history = await expectNothingLost(engine);
    if (history.some(({ state }) => state === 'queued')) roundsWithBacklog++;
    for (let count = 0; count < settledEdits; count++) await edit(engine, true);
    const killed = sleep(killAfterMs).then(engine.kill);
    while (await edit(engine, wait));
    await killed;
    expect(engine.child.signalCode).toBe('SIGKILL');
  }
  expect(roundsWithBacklog).toBeGreaterThan(ROUNDS / 4);

  // Nobody asks it to publish.
  await expect
    .poll(() => next.call('governance.status', {}))
    .toMatchObject([{ queued: 0, blocked: 0, missing: 0 }]);
  const history = await expectNothingLost(next);
  const published = await workspace.publishedIds();
  expect(published.toSorted()).toEqual(history.map(({ id }) => id).sort());
  const wasAcknowledged = new Set(acknowledged);
  expect(published.filter((id) => wasAcknowledged.has(id))).toEqual(acknowledged);
  expect(await (await workspace.laptop()).history()).toEqual(history);
  expectSoundDatabase(dataDir);
  expect(existsSync(join(dataDir, 'headwater.log'))).toBe(false);
}, 600_000);
