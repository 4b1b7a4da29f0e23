// A scanner's thread: it runs one job at a time, over sockets of its own.
import { once } from 'node:events';
import { flushCompileCache } from 'node:module';
import {
  MessageChannel,
  parentPort,
  receiveMessageOnPort,
  workerData,
  type MessagePort,
} from 'node:worker_threads';
import { attempt, unwrap, type Reply } from '../../../../shared/problem.ts';
import { KafkaClient } from '../../kafka/client.ts';
import { Topic } from '../../kafka/records/topic.ts';
import { tlsOptions } from '../../kafka/tls-source.ts';
import type { Job } from '../job.ts';
import { read } from '../read.ts';
import type { Cluster, FromThread, Questions, ThreadData, ToThread } from './protocol.ts';

/** So that this thread works on the next portion while the engine's is busy with one. */
const PORTIONS_AHEAD = 2;
/** A search of many topics logs in once. */
const KEEP_SOCKETS_MS = 500;

const engine = parentPort as MessagePort;
const { replies, replied } = workerData as ThreadData;
const send = (message: FromThread) => engine.postMessage(message);

type Answer<Name extends keyof Questions> = Awaited<ReturnType<Questions[Name]>>;

function ask<Name extends keyof Questions>(name: Name, ...[argument]: Parameters<Questions[Name]>) {
  Atomics.store(replied, 0, 0);
  send({ type: 'question', name, argument });
  Atomics.wait(replied, 0, 0);
  return receiveMessageOnPort(replies)?.message as Reply<Answer<Name>>;
}

/** For what may take seconds, during which the other brokers' sockets must go on. */
async function askAside<Name extends keyof Questions>(
  name: Name,
  ...[argument]: Parameters<Questions[Name]>
): Promise<Answer<Name>> {
  const { port1, port2 } = new MessageChannel();
  engine.postMessage({ type: 'question', name, argument, port: port2 } satisfies FromThread, [port2]);
  const [reply] = (await once(port1, 'message')) as [Reply<Answer<Name>>];
  port1.close();
  return unwrap(reply);
}

let kept: { identity: string; client: KafkaClient; timer: NodeJS.Timeout } | undefined;

function openClient({ bootstrap, identity }: Cluster): KafkaClient {
  const last = kept;
  kept = undefined;
  clearTimeout(last?.timer);
  if (last?.identity === identity) return last.client;
  last?.client.close();
  let checkedId: string | undefined;
  return new KafkaClient({
    bootstrap,
    readOnly: true,
    async credentials(address) {
      const { bearer, route, ...credentials } = unwrap(ask('credentials', address));
      return {
        ...credentials,
        tls: credentials.tlsSource && tlsOptions(credentials.tlsSource),
        bearer: bearer ? () => askAside('bearer') : undefined,
        route: route ? (broker) => askAside('route', broker) : undefined,
      };
    },
    onLoginRefused: (refusal) => void ask('noteRefusal', refusal),
    onClusterId(clusterId) {
      if (clusterId !== checkedId) unwrap(ask('checkCluster', clusterId));
      checkedId = clusterId;
    },
  });
}

function keepForAWhile({ identity }: Cluster, client: KafkaClient): void {
  const timer = setTimeout(() => {
    kept = undefined;
    client.close();
  }, KEEP_SOCKETS_MS);
  kept = { identity, client, timer };
}

let stopping = new AbortController();
let reading: KafkaClient | undefined;
let credit = 0;
let wake = () => {};

async function run(job: Job, cluster: Cluster): Promise<void> {
  const { signal } = (stopping = new AbortController());
  // A paused tail holds nothing that could go stale.
  credit = job.query.follow ? 1 : PORTIONS_AHEAD;
  const client = (reading = openClient(cluster));
  const close = () => client.close();
  signal.addEventListener('abort', close);
  const outcome = await attempt(async () => {
    const topic = await Topic.open(client, job.topic);
    for await (const portion of read(topic, job, (ref) => ask('findSchema', ref), signal)) {
      send({ type: 'portion', portion });
      if (portion.status.phase === 'done') return;
      for (credit--; credit === 0 && !signal.aborted;) await new Promise<void>((resolve) => (wake = resolve));
      signal.throwIfAborted();
    }
  });
  signal.removeEventListener('abort', close);
  if (outcome.ok && !signal.aborted && !job.query.follow) keepForAWhile(cluster, client);
  else close();
  // A thread is ended from outside, which leaves it no moment to do this.
  flushCompileCache();
  send({ type: 'ended', problem: outcome.ok ? null : outcome.problem });
}

engine.on('message', (message: ToThread) => {
  if (message.type === 'run') return void run(message.job, message.cluster);
  if (message.type === 'redial') return reading?.redial();
  if (message.type === 'more') credit++;
  else stopping.abort();
  wake();
});
