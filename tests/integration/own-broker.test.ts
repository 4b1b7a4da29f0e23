import { expect, onTestFinished, test } from 'vitest';
import { startOwnBroker, until } from '../support/broker.ts';

test('a private broker has no authorizer, and keeps its records through a crash', async () => {
  const own = await startOwnBroker();
  onTestFinished(own.dispose);
  await own.produce(await own.createTopic('kept'), ['before the crash']);
  await expect(own.grant('ana', { topic: 'kept', operations: ['READ'] })).rejects.toThrow(/Security/);
  await own.kill();
  await own.start();
  expect((await own.kcat(['-C', '-t', 'kept', '-c', '1'])).stdout).toBe('before the crash\n');
});

test('a private cluster of three serves a replicated topic with one node dead', async () => {
  const own = await startOwnBroker({ nodes: 3 });
  onTestFinished(own.dispose);
  await own.produce(await own.createTopic('replicated', { replicas: 3 }), ['three copies']);
  const describe = async () => JSON.parse((await own.kcat(['-L', '-J', '-t', 'replicated'])).stdout);
  const { leader } = (await describe()).topics[0].partitions[0];
  await own.nodes.find(({ id }) => id === leader)!.kill();
  await until('the dead node to be fenced', async () => (await describe()).brokers.length === 2);
  expect((await own.kcat(['-C', '-t', 'replicated', '-c', '1'])).stdout).toBe('three copies\n');
});
