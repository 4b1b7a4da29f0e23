// Whole runs of the command line, beside a Node that does nothing.
import { run } from '../../kafka/java.ts';
import { CLI } from '../contenders.ts';
import type { Row } from '../rows.ts';
import type { Caches } from './generated-cache.ts';
import { alternate, formatMs } from './timing.ts';

const COMMANDS = ['--version', 'topics --help', 'topics', 'search orders', 'apps'];

export async function measureCli(cache: Caches, rounds: number): Promise<Row[]> {
  const dataDir = await cache('small');
  const node = (args: string[]) => () => run(process.execPath, args);
  const { bare, ...commands } = await alternate(2 * rounds, {
    bare: node(['-e', '0']),
    ...Object.fromEntries(
      COMMANDS.map((line) => [line, node([CLI, '--data-dir', dataDir, ...line.split(' ')])]),
    ),
  });
  return Object.entries<number>(commands).map(([line, ms]) => ({
    work: `\`headwater ${line}\`, 500 generated topics`,
    figure: formatMs(ms),
    baseline: `\`node -e 0\`: ${formatMs(bare)}`,
  }));
}
