import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../scripts/kafka/cluster.ts';
import type { NodeLayout } from '../../scripts/kafka/config.ts';
import { brokerTools } from '../support/broker-tools.ts';
import { freePorts, until } from '../support/broker.ts';
import { testDraft } from '../support/connection-test.ts';
import { startForward } from '../support/forward.ts';
import { openLaptop } from '../support/laptop.ts';
import { readAll } from '../support/messages.ts';
import { scratchDir } from '../support/scratch.ts';

/** On loopback, but no broker binds to it. */
const ADVERTISED = '127.0.0.2';

test('brokers that advertise what cannot be reached are read through a port-forward each', async () => {
  const ids = [1, 2];
  const ports = await freePorts(...ids.flatMap((id) => [`controller${id}`, `inner${id}`, `outer${id}`]));
  const nodes = ids.map((id): NodeLayout => ({
    id,
    controllerPort: ports[`controller${id}`]!,
    listeners: [
      { name: 'INNER', protocol: 'PLAINTEXT', port: ports[`inner${id}`]! },
      { name: 'OUTER', protocol: 'PLAINTEXT', port: ports[`outer${id}`]!, advertisedHost: ADVERTISED },
    ],
  }));
  const cluster = await startCluster({ dir: scratchDir(), nodes, authorizer: false });
  onTestFinished(() => cluster.kill());
  const kafka = brokerTools(() => `127.0.0.1:${ports.inner1}`);
  await until('both brokers', () =>
    kafka.withAdmin(async (admin) => (await admin.describeCluster()).brokers.length === 2),
  );
  const topic = await kafka.createTopic('spread', { partitions: 2 });
  await kafka.produce(
    topic,
    [0, 1].map((partition) => ({ partition, value: `in ${partition}` })),
  );
  const addressMap = await Promise.all(
    ids.map(async (id) => {
      const advertised = `${ADVERTISED}:${ports[`outer${id}`]}`;
      return { advertised, reachable: (await startForward(advertised)).address };
    }),
  );
  const first = addressMap[0]!.reachable;

  const { suggestion } = (await testDraft(first)).steps.brokers!;
  expect(suggestion).toMatchObject({
    answers: false,
    entries: expect.arrayContaining(
      addressMap.map(({ advertised }) => ({ advertised, reachable: expect.any(String) })),
    ),
  });
  const allToOne = await testDraft(first, { addressMap: [{ advertised: ADVERTISED, reachable: first }] });
  expect(allToOne.steps.brokers?.findings.at(-1)).toMatchObject({ label: first, state: 'warning' });
  expect((await testDraft(first, { addressMap })).steps.brokers?.state).toBe('ok');

  const laptop = openLaptop();
  await laptop.call('clusters.add', { name: 'far', bootstrap: [first], security: { addressMap } });
  expect((await readAll(laptop, { topic })).values.sort()).toEqual(['in 0', 'in 1']);
});
