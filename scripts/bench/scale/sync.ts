// The whole `headwater sync` process beside Kafka's own tool, on a real broker.
import { cpSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Group } from '../../../shared/contract/catalog.ts';
import { run, TOOL_LOGGING } from '../../kafka/java.ts';
import { say } from '../../setup/boot/error.js';
import { ensureKafka } from '../../setup/kafka.ts';
import { CLI } from '../contenders.ts';
import type { Row } from '../rows.ts';
import { withRealCluster } from './real-cluster.ts';
import { alternate, formatMs } from './timing.ts';

const [TOPICS, GROUPS] = [500, 2000];
const TIMES_AS_FAST = 3;

const headwater = async (dataDir: string, ...args: string[]) =>
  (await run(process.execPath, [CLI, '--data-dir', dataDir, ...args])).stdout;

async function describeGroups(bootstrap: string): Promise<string> {
  const { java, classPath } = await ensureKafka();
  const tool = 'org.apache.kafka.tools.consumer.group.ConsumerGroupCommand';
  const args = ['--bootstrap-server', bootstrap, '--describe', '--all-groups', '--timeout', '600000'];
  return (await run(java, [TOOL_LOGGING, '-cp', classPath, tool, ...args], { timeoutMs: 900_000 })).stdout;
}

/** Both must have seen every group, each with the same lag. */
async function compare(dataDir: string, described: string): Promise<void> {
  const theirs = new Map<string, number>();
  for (const [, group = '', lag] of described.matchAll(/^(\S+) +\S+ +\d+ +\d+ +\d+ +(\d+) /gm))
    theirs.set(group, (theirs.get(group) ?? 0) + Number(lag));
  const lines = (await headwater(dataDir, 'groups', '--json')).trim().split('\n');
  const same = lines
    .map((line) => JSON.parse(line) as Group)
    .filter(({ name, lag }) => theirs.get(name) === lag);
  if ([theirs.size, lines.length, same.length].some((count) => count !== GROUPS))
    throw new Error(
      `Kafka's tool saw ${theirs.size} groups and Headwater ${lines.length}. ${same.length} agree.`,
    );
}

export function measureSync(dir: string, rounds: number): Promise<Row[]> {
  say(`Filling a broker with ${TOPICS} topics and ${GROUPS} groups…`);
  return withRealCluster(dir, TOPICS, async ({ bootstrap, addGroups }) => {
    await addGroups(0, GROUPS);
    const empty = join(dir, 'empty');
    await headwater(empty, 'cluster', 'add', 'bench', '--bootstrap', bootstrap);
    let [dataDir, described] = ['', ''];
    function syncAfresh(...flags: string[]) {
      cpSync(empty, (dataDir = mkdtempSync(join(dir, 'laptop-'))), { recursive: true });
      return headwater(dataDir, 'sync', ...flags);
    }
    say("Syncing, in turns with Kafka's tool…");
    const { tool, ...ours } = await alternate(rounds, {
      tool: async () => (described = await describeGroups(bootstrap)),
      'the first, with `--no-sample`': () => syncAfresh('--no-sample'),
      'the first, which also samples topics': () => syncAfresh(),
      'a later one': () => headwater(dataDir, 'sync'),
    });
    await compare(dataDir, described);
    return Object.entries(ours).map(([which, ms]) => ({
      work: `\`sync\` of 500 topics and 2,000 groups, real: ${which}`,
      figure: formatMs(ms),
      baseline: `\`ConsumerGroupCommand\`: ${formatMs(tool)}`,
      target: {
        text: `${(tool / ms).toFixed(1)} times as fast; at least ${TIMES_AS_FAST}`,
        isMet: tool >= TIMES_AS_FAST * ms,
      },
    }));
  });
}
