// A first sync of some groups, ACLs or governance events on a real broker, and of ten times as many.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { formatCount } from '../../../shared/format.ts';
import { withEngine } from '../../demo/engine.ts';
import { aclEntries } from '../../kafka/acl.ts';
import { until } from '../../kafka/until.ts';
import { say } from '../../setup/boot/error.js';
import { median, type Row } from '../rows.ts';
import { generatedEvents } from './generated-cluster.ts';
import { groupName, topicName } from './names.ts';
import { withRealCluster, type RealCluster } from './real-cluster.ts';
import { formatMs, timeOf } from './timing.ts';

/** So few that they hide nothing of the growth. */
const TOPICS = 10;
const AT_MOST_TIMES = 12;
const PER_REQUEST = 1000;
const EVENTS_TOPIC = '_bench.governance';

interface Growing {
  what: string;
  few: number;
  counted: 'groups' | 'acls' | 'decisions';
  add(cluster: RealCluster, from: number, to: number): Promise<void>;
}

async function addAcls({ admin }: RealCluster, from: number, to: number): Promise<void> {
  for (let start = from; start < to; start += PER_REQUEST) {
    const acl = Array.from({ length: PER_REQUEST }, (_, at) => start + at).flatMap((index) =>
      aclEntries(groupName(Math.floor(index / 5)), [{ topic: topicName(index), operations: ['READ'] }]),
    );
    await admin.createAcls({ acl });
  }
}

async function addEvents({ admin, producer }: RealCluster, from: number, to: number): Promise<void> {
  if (from === 0) {
    const configEntries = [{ name: 'cleanup.policy', value: 'compact' }];
    await admin.createTopics({
      topics: [{ topic: EVENTS_TOPIC, numPartitions: 1, configEntries }],
      waitForLeaders: false,
    });
    await until('the governance topic', () =>
      admin.fetchTopicOffsets(EVENTS_TOPIC).then(Boolean, () => false),
    );
  }
  const events = generatedEvents({ topics: 50_000, events: to }, (await admin.describeCluster()).clusterId);
  for (let start = from; start < to; start += PER_REQUEST)
    await producer.send({ topic: EVENTS_TOPIC, messages: events.slice(start, start + PER_REQUEST) });
}

const GROWING: Growing[] = [
  { what: 'groups', few: 1000, counted: 'groups', add: (cluster, from, to) => cluster.addGroups(from, to) },
  { what: 'ACLs', few: 5000, counted: 'acls', add: addAcls },
  { what: 'governance events', few: 10_000, counted: 'decisions', add: addEvents },
];

/** Without the process's start, which would flatter the ratio. Null if the broker does not show them all yet. */
function firstSync(
  dir: string,
  bootstrap: string,
  { counted }: Growing,
  count: number,
): Promise<number | null> {
  return withEngine({ dataDir: mkdtempSync(join(dir, 'laptop-')) }, async (call) => {
    await call('clusters.add', { name: 'bench', bootstrap: [bootstrap], governanceTopic: EVENTS_TOPIC });
    const ms = await timeOf(() => call('sync.run', { sample: 'none' }));
    const [[status], [workspace]] = [await call('sync.status', {}), await call('governance.status', {})];
    return { ...status?.counts, decisions: workspace?.decisions }[counted] === count ? ms : null;
  });
}

function measure(dir: string, growing: Growing, rounds: number): Promise<Row> {
  const { what, few } = growing;
  return withRealCluster(dir, TOPICS, async (cluster) => {
    async function timeAt(from: number, to: number): Promise<number> {
      say(`Syncing ${formatCount(to)} ${what}…`);
      await growing.add(cluster, from, to);
      const sync = () =>
        until(`${to} ${what}`, () => firstSync(dir, cluster.bootstrap, growing, to), { timeoutMs: 300_000 });
      const times = [];
      for (let round = 0; round <= rounds; round++) times.push(await sync());
      // The first warms up the broker and the engine.
      return median(times.slice(1));
    }
    const [fewMs, manyMs] = [await timeAt(0, few), await timeAt(few, 10 * few)];
    return {
      work: `First sync of ${formatCount(10 * few)} ${what}, real`,
      figure: formatMs(manyMs),
      baseline: `${formatCount(few)}: ${formatMs(fewMs)}`,
      target: {
        text: `${(manyMs / fewMs).toFixed(1)} times; at most ${AT_MOST_TIMES}`,
        isMet: manyMs <= AT_MOST_TIMES * fewMs,
      },
    };
  });
}

export async function measureGrowth(dir: string, rounds: number): Promise<Row[]> {
  const rows = [];
  for (const growing of GROWING)
    rows.push(await measure(join(dir, growing.counted), growing, Math.min(rounds, 3)));
  return rows;
}
