import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Producer } from '../../../shared/contract/producers.ts';
import { lastOf, withEngine } from '../../demo/engine.ts';
import { startFleetBroker, type FleetBroker } from './broker.ts';
import { startClients } from './clients.ts';
import { FLEET, TOPICS } from './fleet.ts';
import { LEVELS, type Level } from './levels.ts';
import { verdictOf, type Verdict } from './score.ts';
import { readTruth, type Truth } from './truth.ts';

const START_MS = 180_000;
/** Long enough for every writer's batches to overlap with its neighbours'. */
const WRITING_MS = 15_000;

export interface Outcome {
  level: Level;
  lines: { truth: Truth; answer: Producer | undefined; verdict: Verdict }[];
}

/** As a new laptop with only this level's evidence. */
const ask = (broker: FleetBroker, level: Level): Promise<Producer[]> =>
  withEngine({ dataDir: join(broker.dir, `laptop-${LEVELS.indexOf(level)}`) }, async (call, engine) => {
    const { security } = await call('clusters.import', { path: broker.propertiesFile(level.viewer) });
    await call('clusters.add', { name: 'fleet', bootstrap: [broker.bootstrap], security });
    await call('sync.run', {});
    if (level.apps.length > 0) await call('apps.register', { apps: level.apps, wait: false });
    const topics = (await call('catalog.search', { query: '', limit: 1000 })).flatMap(({ kind, name }) =>
      kind === 'topic' && !name.startsWith('_') ? name : [],
    );
    for (const topic of topics) await call('producers.refresh', { topic });
    for (const log of level.logs ?? []) {
      const file = engine.issueTicket({ access: 'read', path: join(broker.nodeDir, log) });
      await lastOf(engine.stream('ingest.file', { file }, new AbortController().signal));
    }
    const answers = [];
    for (const topic of topics) answers.push(...((await call('producers.list', { topic }))?.producers ?? []));
    return answers;
  });

async function untilAllWrite({ nodeDir }: FleetBroker): Promise<void> {
  for (const endMs = Date.now() + START_MS; ; await sleep(3000)) {
    const truth = await readTruth(nodeDir);
    const silent = FLEET.filter((member) =>
      member.topics.some(
        (topic) => !truth.some((line) => line.topic === topic && line.writers.includes(member)),
      ),
    );
    if (silent.length === 0) return;
    if (Date.now() > endMs) throw new Error(`These never wrote: ${silent.map(({ app }) => app).join(', ')}`);
  }
}

/** So that the levels with headers see no record from before there were any. */
const dropEarlierRecords = ({ withAdmin }: FleetBroker) =>
  withAdmin(async (admin) => {
    // Kafkajs deletes only from topics that it has looked up.
    for (const topic of TOPICS) await admin.fetchTopicOffsets(topic);
    for (const topic of TOPICS)
      await admin.deleteTopicRecords({
        topic,
        partitions: [0, 1].map((partition) => ({ partition, offset: '-1' })),
      });
  });

/** Runs the fleet on a broker of its own, and scores every level against the broker's files. */
export async function measureAttribution(dir: string): Promise<Outcome[]> {
  const broker = await startFleetBroker(dir);
  try {
    const clients = await startClients(broker);
    const answers = new Map<Level, Producer[]>();
    const askAll = async () => {
      await untilAllWrite(broker);
      for (const withHeaders of [false, true]) {
        if (withHeaders) {
          clients.turnHeadersOn();
          await sleep(3000);
          await dropEarlierRecords(broker);
        }
        await sleep(WRITING_MS);
        for (const level of LEVELS.filter(({ headers = false }) => headers === withHeaders))
          answers.set(level, await ask(broker, level));
      }
    };
    await Promise.race([askAll(), clients.failed]).finally(clients.stop);
    const truths = await readTruth(broker.nodeDir);
    return [...answers].map(([level, producers]) => ({
      level,
      lines: truths.map((truth) => {
        const answer = producers.find(
          ({ topic, producerId }) => topic === truth.topic && producerId === truth.producerId,
        );
        return { truth, answer, verdict: verdictOf(truth, answer) };
      }),
    }));
  } finally {
    await broker.kill();
  }
}

export const countOf = ({ lines }: Outcome, wanted: Verdict): number =>
  lines.filter(({ verdict }) => verdict === wanted).length;

/** Of the lines that have one registered application to name. */
export const shareRight = (outcome: Outcome): number =>
  countOf(outcome, 'right') / (outcome.lines.length - countOf(outcome, 'withheld'));

export const describeLine = ({ truth, answer, verdict }: Outcome['lines'][number]): string =>
  `${verdict}: ${truth.topic}, producer ${truth.producerId ?? 'with no id'}, is ${truth.writers.map(({ app }) => app).join(' and ')}. ` +
  `Headwater: ${JSON.stringify([answer?.app, answer?.owner, answer?.clientId, answer?.principal, answer?.candidates.map(({ app }) => app)])}`;
