import type { Command } from 'commander';
import type { Mode } from '../../../shared/contract/clusters.ts';
import { examples, withSession } from '../session.ts';

interface AddOptions {
  bootstrap: string;
  mode?: Mode;
  governanceTopic?: string;
  governanceCluster?: string;
}

export function addClusterCommands(program: Command): void {
  const cluster = program.command('cluster').description('add, list, test and remove connections');

  cluster
    .command('add <name>')
    .description('save a connection')
    .requiredOption('--bootstrap <hosts>', 'broker addresses, separated by commas')
    .option('--mode <mode>', 'read-only, metadata or full')
    .option('--governance-topic <topic>', 'the topic that carries what the team writes')
    .option('--governance-cluster <name>', 'the connection whose cluster holds that topic')
    .addHelpText('after', examples('cluster add local --bootstrap localhost:9092'))
    .action(
      withSession(async ({ call, out }, name: string, { bootstrap, ...options }: AddOptions) => {
        const added = await call('clusters.add', { name, bootstrap: bootstrap.split(','), ...options });
        out.result(added, [`Added ${added.name}.`]);
      }),
    );
}
