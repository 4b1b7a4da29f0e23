import kafkajs, { type Message } from 'kafkajs';
import { fork, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { run } from '../../kafka/java.ts';
import { freePorts, LOOPBACK } from '../../kafka/ports.ts';
import { until } from '../../kafka/until.ts';
import { CLI } from '../contenders.ts';

export interface Change {
  subject: string;
  field: string;
  value: string;
}

/** A way to get events onto a topic, and from there to someone else. */
export interface Contender {
  /** Encodes them ahead of the clock, and gives the call that sends them and waits for the acknowledgement. */
  prepare(changes: Change[]): () => Promise<unknown>;
  /** Returns when all that was acknowledged can be read from the sender's own cache, if it has one. */
  settle(): Promise<void>;
  /** Starts the far end. `arrivals` gives the values that came since it was last asked, with their times. */
  listen(): Promise<{ arrivals(): Promise<[string, number][]>; stop(): void }>;
  stop(): Promise<unknown>;
}

async function startListener(file: string, args: string[]) {
  const child = fork(join(import.meta.dirname, file), args);
  const answer = async () => ((await once(child, 'message')) as [[string, number][]])[0];
  await answer();
  return { arrivals: () => (child.send('report'), answer()), stop: () => child.disconnect() };
}

export async function bareKafkajs(bootstrap: string, topic: string): Promise<Contender> {
  const kafka = new kafkajs.Kafka({ brokers: [bootstrap], logLevel: kafkajs.logLevel.NOTHING });
  const [admin, producer] = [
    kafka.admin(),
    kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner }),
  ];
  const configEntries = [{ name: 'cleanup.policy', value: 'compact' }];
  await admin.createTopics({ topics: [{ topic, numPartitions: 1, configEntries }] });
  await Promise.all([admin.disconnect(), producer.connect()]);
  const headers = { 'content-type': 'application/cloudevents+json; charset=UTF-8' };
  const send = (messages: Message[]) => producer.send({ topic, acks: -1, messages });

  // kafkajs sends one request at a time and gathers nothing, so it would fall behind at a request for each event.
  const waiting: Message[] = [];
  let last: Promise<unknown> = Promise.resolve();
  function sendSoon(messages: Message[]) {
    if (waiting.length === 0) last = last.then(() => send(waiting.splice(0)));
    waiting.push(...messages);
    return last;
  }
  return {
    prepare(changes) {
      const messages = changes.map(({ subject, field, value }) => {
        const [id, time, source] = [randomUUID(), new Date().toISOString(), 'headwater://token/bench'];
        const data = { field, value, supersedes: [randomUUID()] };
        const event = {
          specversion: '1.0',
          id,
          source,
          time,
          type: 'headwater.metadata.set.v1',
          subject,
          data,
        };
        return { key: id, value: JSON.stringify(event), headers, partition: 0 };
      });
      return () => (messages.length > 1 ? send(messages) : sendSoon(messages));
    },
    settle: () => Promise.resolve(),
    listen: () => startListener('consumer.ts', [bootstrap, topic]),
    stop: () => producer.disconnect(),
  };
}

export async function service(bootstrap: string, topic: string, dir: string): Promise<Contender> {
  const cli = (folder: string, ...args: string[]) => [
    CLI,
    '--data-dir',
    join(dir, topic, folder),
    '--json',
    ...args,
  ];
  for (const folder of ['service', 'laptop'])
    await run(
      process.execPath,
      cli(folder, 'cluster', 'add', 'bench', '--bootstrap', bootstrap, '--governance-topic', topic),
    );
  const created = await run(process.execPath, cli('service', 'token', 'create', 'bench', '--role', 'editor'));
  const { token } = JSON.parse(created.stdout) as { token: string };
  const { port } = await freePorts('port');
  const log = openSync(join(dir, `${topic}.log`), 'w');
  const child = spawn(process.execPath, cli('service', 'serve', '--port', String(port)), {
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  const agent = new Agent({ keepAlive: true, maxSockets: 64 });

  const ask = (path: string, body?: Buffer, extra = {}) =>
    new Promise<{ status: number; body: string }>((resolve, reject) => {
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...extra };
      request({ host: LOOPBACK, port, path, agent, headers, method: body ? 'POST' : 'GET' }, (answer) =>
        text(answer).then((body) => resolve({ status: answer.statusCode ?? 0, body }), reject),
      )
        .on('error', reject)
        .end(body);
    });
  function prepare(changes: Change[]) {
    const isBatch = changes.length > 1;
    const body = Buffer.from(JSON.stringify(isBatch ? changes : changes[0]));
    const key = isBatch ? { 'idempotency-key': randomUUID() } : {};
    return async () => {
      const answer = await ask(isBatch ? '/api/v1/events/batch' : '/api/v1/events', body, key);
      if (answer.status !== 200) throw new Error(`The service answered ${answer.status}: ${answer.body}`);
    };
  }
  await until('the service', () =>
    prepare([{ subject: 'app://first', field: 'owner', value: 'first' }])().then(
      () => true,
      () => false,
    ),
  );
  return {
    prepare,
    async settle() {
      const value = randomUUID();
      await prepare([{ subject: 'app://first', field: 'owner', value }])();
      while (!(await ask('/api/v1/entities/app:first')).body.includes(value));
    },
    listen: () => startListener('laptop.ts', [join(dir, topic, 'laptop')]),
    stop() {
      agent.destroy();
      child.kill();
      return once(child, 'exit');
    },
  };
}
