import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { QUICK_START_FLAGS, TOOL_LOGGING } from '../../kafka/java.ts';
import { ensureKafka, ensureKafkaStreams } from '../../setup/kafka.ts';
import { ensurePythonClient } from '../../setup/python-client.ts';
import type { FleetBroker } from './broker.ts';
import { DENIED, FLEET, type Member } from './fleet.ts';

const PAUSE_MS = 700;

/** Starts every writer. `failed` rejects if one of them dies. */
export async function startClients(broker: FleetBroker) {
  const { dir, bootstrap, password } = broker;
  const headersSwitch = join(dir, 'headers-on');
  const members = FLEET.map((member, index) => ({
    ...member,
    password,
    jaas: broker.jaas(member.user),
    value: JSON.stringify({ writer: index }),
  }));
  const planFile = join(dir, 'plan.json');
  writeFileSync(planFile, JSON.stringify({ dir, bootstrap, headersSwitch, pauseMs: PAUSE_MS, members }));
  const stopping = new AbortController();
  const { signal } = stopping;

  async function runProgram(program: string, args: string[]) {
    const child = spawn(program, [...args, planFile], { stdio: ['pipe', 'ignore', 'pipe'] });
    signal.addEventListener('abort', () => child.stdin.end());
    const [errors] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    if (!signal.aborted) throw new Error(`${program} ended early:\n${errors.slice(-4000)}`);
  }

  async function runKafkajs(member: Member, value: string) {
    const { transactionalId, header, app } = member;
    const producer = broker.client(member.user, member.clientId).producer({
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
      idempotent: member.kind !== 'plain',
      transactionalId,
    });
    try {
      await producer.connect();
      for (let round = 0; !signal.aborted; round++) {
        const headers = header && existsSync(headersSwitch) ? { [header]: app } : {};
        const messages = [{ key: `key-${round % 7}`, value, headers }];
        const transaction = transactionalId ? await producer.transaction() : undefined;
        await (transaction ?? producer)
          .sendBatch({ topicMessages: member.topics.map((topic) => ({ topic, messages })) })
          .catch((error) => (member === DENIED ? sleep(5 * PAUSE_MS) : Promise.reject(error)));
        await transaction?.commit();
        await sleep(PAUSE_MS);
      }
    } finally {
      await producer.disconnect();
    }
  }

  const { java, classPath } = await ensureKafka();
  const libraries = [classPath, await ensureKafkaStreams()].join(delimiter);
  const python = await ensurePythonClient();
  const here = (file: string) => join(import.meta.dirname, file);
  const running = [
    runProgram(java, [...QUICK_START_FLAGS, '-Xmx512m', TOOL_LOGGING, '-cp', libraries, here('Fleet.java')]),
    runProgram(python, [here('fleet.py')]),
    ...members.filter(({ library }) => library === 'kafkajs').map((each) => runKafkajs(each, each.value)),
    runKafkajs(DENIED, '{}'),
  ];
  return {
    failed: Promise.all(running).then(() => new Promise<never>(() => {})),
    turnHeadersOn: () => writeFileSync(headersSwitch, ''),
    async stop() {
      stopping.abort();
      await Promise.allSettled(running);
    },
  };
}
