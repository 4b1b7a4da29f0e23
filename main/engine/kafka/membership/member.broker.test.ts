import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { attempt, toProblem } from '../../../../shared/problem.ts';
import { createTopic, testBroker, unique, withAdmin } from '../../../../tests/support/broker.ts';
import { parseAddress } from '../address.ts';
import { KafkaClient } from '../client.ts';
import { runMember } from './member.ts';
import type { Share } from './shares.ts';

function join(group: string, topic: string, instance: string, sessionMs = 6000) {
  const bootstrap = [parseAddress(testBroker().plaintext)];
  const client = new KafkaClient({ bootstrap, credentials: async () => ({}), readOnly: false });
  const stop = new AbortController();
  const [started, failures]: [Share[], string[]] = [[], []];
  const onFailure = (error: unknown) => error && failures.push(toProblem(error).code);
  const running = runMember(
    { client, group, topics: [topic], instance, sessionMs, onFailure },
    async (share) => {
      started.push(share);
      await once(share.signal, 'abort');
      await share.commit(BigInt(100 + share.partition));
    },
    stop.signal,
  );
  const leave = () => (stop.abort(), running);
  onTestFinished(() => leave().then(() => client.close()));
  return { client, started, failures, leave, held: () => started.filter(({ signal }) => !signal.aborted) };
}

const PATIENTLY = { timeout: 30_000 };

test('members hand partitions over with their last commit, and work that stays is not interrupted', async () => {
  const [topic, group] = [unique('shared'), unique('members')];
  await createTopic(topic, { partitions: 4 });
  const a = join(group, topic, 'a');
  await expect.poll(() => a.held().length, PATIENTLY).toBe(4);
  expect(a.held().map(({ committed }) => committed)).toEqual([null, null, null, null]);

  const b = join(group, topic, 'b');
  await expect.poll(() => b.held().length, PATIENTLY).toBe(2);
  expect([a.held().length, a.started.length]).toEqual([2, 4]);
  for (const { partition, committed } of b.held()) expect(committed).toBe(BigInt(100 + partition));
  const revoked = a.started.find(({ signal }) => signal.aborted);
  expect(await attempt(() => revoked?.commit(1n))).toMatchObject({ problem: { code: 'fenced' } });

  await a.leave();
  const [described] = (await withAdmin((admin) => admin.describeGroups([group]))).groups;
  expect(described).toMatchObject({ protocolType: 'consumer', members: [{}] });
  await expect.poll(() => b.held().length, PATIENTLY).toBe(4);
  const [offsets] = await withAdmin((admin) => admin.fetchOffsets({ groupId: group }));
  expect(offsets?.partitions.map(({ offset }) => offset).sort()).toEqual(['100', '101', '102', '103']);
  expect([...a.failures, ...b.failures].filter((code) => code !== 'broker-error')).toEqual([]);
});

test('a session timeout that the brokers refuse is named', async () => {
  const member = join(unique('members'), unique('any'), 'a', 2_000_000);
  await expect.poll(() => member.failures, PATIENTLY).toContain('bad-session-timeout');
});

test('a member that is cut off stops its work before another starts it', async () => {
  const [topic, group] = [await createTopic(unique('shared')), unique('members')];
  const members = [join(group, topic, 'a'), join(group, topic, 'b')];
  const isSettled = async () => {
    const [described] = (await withAdmin((admin) => admin.describeGroups([group]))).groups;
    const assigned = described?.members.filter(({ memberAssignment }) => memberAssignment.includes(topic));
    return (
      described?.members.length === 2 &&
      assigned?.length === 1 &&
      members.flatMap(({ held }) => held()).length === 1
    );
  };
  await expect.poll(isSettled, PATIENTLY).toBe(true);
  const [heir, holder] = members.sort((a, b) => a.held().length - b.held().length);
  const [share] = holder!.held();
  let overlapped: boolean | undefined;
  share?.signal.addEventListener('abort', () => (overlapped = heir!.held().length > 0));
  holder!.client.close();
  await expect.poll(() => heir!.held().length, PATIENTLY).toBe(1);
  expect(overlapped).toBe(false);
  expect(await attempt(() => share?.commit(1n))).toMatchObject({ problem: { code: 'fenced' } });
});
