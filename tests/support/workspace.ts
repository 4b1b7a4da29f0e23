import { randomUUID } from 'node:crypto';
import type { EngineOptions } from '../../main/engine/index.ts';
import type { Change } from '../../shared/contract/governance.ts';
import type { Input } from '../../shared/contract/index.ts';
import { createTopic, kcat, testBroker, unique, type Login } from './broker.ts';
import { connectedLaptop, type Laptop } from './laptop.ts';

type Settings = Partial<Input<'clusters.add'>>;

/** The settings that log in as one of the test broker's users, without touching the keychain. */
export function loggedInAs({ username, password }: Login, address = testBroker().saslPlaintext): Settings {
  const variable = `HEADWATER_TEST_PASSWORD_${username}`;
  process.env[variable] = password;
  return {
    bootstrap: [address],
    security: { sasl: { mechanism: 'PLAIN', username, password: { from: 'env', variable } } },
  };
}

/** Short forms of the governance methods, for one entity on the connection `test`. */
export function editorOf(laptop: Laptop, entity: string) {
  const cluster = 'test';
  const edit = (...changes: Change[]) =>
    laptop.call('metadata.edit', { targets: [{ cluster, entity }], changes });
  return {
    ...laptop,
    edit,
    set: (field: string, value: Change['value']) => edit({ field, value }),
    show: () => laptop.call('entities.get', { cluster, entity }),
    history: () => laptop.call('metadata.history', { cluster, entity }),
    exchange: () => laptop.call('governance.exchange', { cluster }),
    status: async () => (await laptop.call('governance.status', { cluster }))[0]!,
  };
}

/** A governance topic of its own on the shared broker, not yet created, with one entity to write about. */
export function newWorkspace() {
  const topic = unique('_headwater');
  const subject = `kafka://${testBroker().clusterId}/topic/orders`;
  return {
    topic,
    subject,
    /** A laptop that has read the topic once. */
    async laptop(settings: Settings = {}, options: Partial<EngineOptions> = {}) {
      const laptop = editorOf(
        await connectedLaptop({ governanceTopic: topic, ...settings }, options),
        subject,
      );
      await laptop.exchange();
      return laptop;
    },
    create: (config: Record<string, string | number> = {}) =>
      createTopic(topic, { config: { 'cleanup.policy': 'compact', ...config } }),
    /** A decision as another program would write it. */
    event: (data: object, envelope: object = {}) => ({
      specversion: '1.0',
      id: randomUUID() as string,
      source: 'https://ci.example/pipeline',
      time: new Date().toISOString(),
      type: 'headwater.metadata.set.v1',
      subject,
      data,
      ...envelope,
    }),
    /** Writes with kcat. An event goes under its id; a pair is a key and a value, where null is a tombstone. */
    async write(...records: ({ id: string } | [string, object | string | null])[]) {
      const lines = records.map((record) => {
        const [key, value] = Array.isArray(record) ? record : [record.id, record];
        return `${key}\t${value === null ? '' : typeof value === 'string' ? value : JSON.stringify(value)}\n`;
      });
      await kcat(['-P', '-t', topic, '-p', '0', '-K', '\t', '-Z'], { stdin: lines.join('') });
    },
    /** Every record on the topic, as kcat reads it. */
    async records(): Promise<{ partition: number; key: string; headers?: string[]; event: any }[]> {
      const { stdout } = await kcat(['-C', '-t', topic, '-e', '-J', '-X', 'fetch.wait.max.ms=10']);
      return stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line))
        .map(({ partition, key, headers, payload }) => ({
          partition,
          key,
          headers,
          event: JSON.parse(payload),
        }));
    },
  };
}
