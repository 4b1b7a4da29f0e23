import { expect, onTestFinished, test } from 'vitest';
import { startOwnBroker } from '../support/broker.ts';
import { openLaptop } from '../support/laptop.ts';
import { apply, planFile } from '../support/writing.ts';

test('a write loses, repeats and reorders nothing when its leader shuts down under it', async () => {
  const cluster = await startOwnBroker({ nodes: 3 });
  onTestFinished(() => cluster.dispose());
  const topic = await cluster.createTopic('replicated', {
    replicas: 3,
    config: { 'max.message.bytes': 200 },
  });
  const laptop = openLaptop();
  await laptop.call('clusters.add', { name: 'test', bootstrap: cluster.addresses, mode: 'full' });
  const { leader } = JSON.parse((await cluster.kcat(['-L', '-J', '-t', topic])).stdout).topics[0]
    .partitions[0];
  const values = Array.from({ length: 10_000 }, (_, at) => `n${at}`);
  let rounds = 0;
  let stopping: Promise<unknown> | undefined;
  const status = await apply(laptop, await planFile(laptop, topic, values.join('\n')), async () => {
    if (++rounds === 5) stopping = cluster.nodes.find(({ id }) => id === leader)!.stop();
    // However fast the write is, the rest of it goes to another leader.
    if (rounds === 600) await stopping;
  });
  expect(status).toMatchObject({ state: 'done', written: values.length, unsure: 0 });
  expect((await cluster.kcat(['-C', '-e', '-t', topic])).stdout).toBe(`${values.join('\n')}\n`);
});
