import { expect } from 'vitest';
import type { EngineOptions } from '../../main/engine/index.ts';
import type { Input } from '../../shared/contract/index.ts';
import { kafkaId } from '../../shared/ids.ts';
import { unique, until, type OwnBroker } from './broker.ts';
import { operatorOf } from './changes.ts';
import { connectedLaptop } from './laptop.ts';
import { startRead } from './messages.ts';
import { startWiretap } from './wiretap.ts';
import { editorOf } from './workspace.ts';

type Settings = Partial<Input<'clusters.add'>>;

/** Longer than a request's time-out and the tries that follow it. */
export const PATIENT = { timeoutMs: 180_000, intervalMs: 250 };

/** A problem of this kind, which says what to do. */
export const withRemedy = (code: string, remedy: RegExp) => ({ code, remedy: expect.stringMatching(remedy) });

/** A new topic with one record, and a team whose governance topic is its own. */
export async function newScene(kafka: OwnBroker, replicas = 1) {
  const [topic, governanceTopic] = [unique('orders'), unique('_headwater')];
  await kafka.createTopic(topic, { replicas });
  await kafka.produce(topic, ['first']);

  /** In full mode, and synced once. It edits the scene's topic. */
  async function laptop(settings: Settings = {}, options: Partial<EngineOptions> = {}) {
    const base = await connectedLaptop(
      { bootstrap: kafka.addresses, governanceTopic, mode: 'full', sampling: false, ...settings },
      options,
    );
    const sync = async () => (await base.call('sync.run', { sample: 'none' }))[0]!;
    await sync();
    async function tail() {
      const read = startRead(base, { topic, follow: true });
      await until('the tail to be live', () => read.seen.status?.phase === 'live');
      return read;
    }
    return {
      ...operatorOf(base),
      ...editorOf(base, kafkaId(kafka.clusterId, 'topic', topic)),
      sync,
      tail,
      reach: async () => (await base.call('sync.status', {}))[0]!,
    };
  }

  async function tappedLaptop(options: Partial<EngineOptions> = {}) {
    const tap = await startWiretap(kafka.bootstrap);
    return { tap, ...(await laptop({ bootstrap: [tap.address] }, options)) };
  }

  const read = async (name: string) =>
    (await kafka.kcat(['-C', '-e', '-t', name])).stdout.split('\n').slice(0, -1);

  return {
    topic,
    governanceTopic,
    laptop,
    tappedLaptop,
    /** The topic's values, as kcat reads them. */
    values: () => read(topic),
    /** The ids of the decisions on the governance topic, as kcat reads them. One that was sent twice counts once. */
    async published(): Promise<string[]> {
      const events = (await read(governanceTopic)).filter(Boolean).map((line) => JSON.parse(line));
      return [
        ...new Set<string>(events.flatMap(({ type, id }) => (type.includes('.metadata.set.') ? id : []))),
      ];
    },
  };
}
