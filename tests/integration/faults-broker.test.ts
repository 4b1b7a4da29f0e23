import { expect, onTestFinished, test } from 'vitest';
import { startOwnBroker, until } from '../support/broker.ts';
import { newScene, PATIENT } from '../support/faults.ts';
import { askKafka } from '../support/kafka-tools.ts';
import { valuesOf } from '../support/messages.ts';

test('the leader of a tailed topic and of the governance topic is killed during a tail, syncs and edits', async () => {
  const kafka = await startOwnBroker({ nodes: 3, properties: { 'min.insync.replicas': 2 } });
  onTestFinished(() => kafka.dispose());
  const scene = await newScene(kafka, 3);
  async function leaderOf(topic: string): Promise<number> {
    return JSON.parse((await kafka.kcat(['-L', '-J', '-t', topic])).stdout).topics[0].partitions[0].leader;
  }
  const leader = await leaderOf(scene.topic);
  const doomed = kafka.nodes.find(({ id }) => id === leader)!;
  const replicas = [doomed, ...kafka.nodes.filter((node) => node !== doomed)].map(({ id }) => id).join(':');
  const layout = `--replica-assignment ${replicas} --config cleanup.policy=compact`;
  await askKafka(kafka.bootstrap, 'topics', `--create --topic ${scene.governanceTopic} ${layout}`);
  const ana = await scene.laptop({}, { background: true });
  const ben = await scene.laptop({}, { background: true });
  const { seen } = await ana.tail();

  const over = new AbortController();
  function repeat<T>(work: (round: number) => Promise<T>) {
    const results: T[] = [];
    const ended = (async () => {
      while (!over.signal.aborted) results.push(await work(results.length));
    })();
    return { results, ended };
  }
  const writes = repeat((round) =>
    kafka.kcat(['-P', '-t', scene.topic, '-X', 'enable.idempotence=true', '-X', 'linger.ms=100'], {
      stdin: Array.from({ length: 20 }, (_, at) => `${round}.${at}`).join('\n'),
    }),
  );
  const syncs = repeat(() => ana.sync());
  const edits = repeat((round) => ana.set('description', `Edit ${round}`));
  const loops = [writes, syncs, edits];
  async function threeMoreRounds() {
    const before = loops.map(({ results }) => results.length);
    await until(
      'more rounds',
      () => loops.every(({ results }, at) => results.length >= before[at]! + 3),
      PATIENT,
    );
  }
  try {
    await threeMoreRounds();
    await doomed.kill();
    for (const topic of [scene.topic, scene.governanceTopic])
      await until('a new leader', async () => ![-1, leader].includes(await leaderOf(topic)), PATIENT);
    await threeMoreRounds();
  } finally {
    over.abort();
    await Promise.all(loops.map(({ ended }) => ended));
  }

  const values = await scene.values();
  expect(values).toHaveLength(1 + 20 * writes.results.length);
  await expect.poll(() => valuesOf(seen.messages)).toEqual(values);
  expect(seen).toMatchObject({ failure: undefined, gaps: [], status: { unavailable: [], waiting: null } });

  expect(syncs.results.filter(({ reachable }) => !reachable)).toEqual([]);
  await ana.sync();
  const brokers = await ana.call('brokers.list', { cluster: 'test' });
  expect(brokers.filter(({ problem }) => problem)).toMatchObject([
    { id: leader, problem: { remedy: expect.any(String) } },
  ]);

  expect(edits.results.filter(({ state }) => state !== 'published' && state !== 'queued')).toEqual([]);
  await expect.poll(ana.status).toMatchObject({ queued: 0, blocked: 0, lost: null });
  expect(await scene.published()).toEqual(edits.results.flatMap(({ events }) => events));
  await expect
    .poll(ben.status, { timeout: 60_000 })
    .toMatchObject({ decisions: edits.results.length, lost: null });
});
