import type { Command } from 'commander';
import type { Mode } from '../../../shared/contract/clusters.ts';
import { examples, withSession } from '../session.ts';

interface AddOptions {
  bootstrap?: string;
  config?: string;
  mode?: Mode;
  governanceTopic?: string;
  governanceCluster?: string;
}

export function addClusterCommands(program: Command): void {
  const cluster = program.command('cluster').description('add, list, test and remove connections');

  cluster
    .command('add <name>')
    .description('save a connection')
    .option('--bootstrap <hosts>', 'broker addresses, separated by commas')
    .option('--config <file>', 'a client.properties or a kcat config')
    .option('--mode <mode>', 'read-only, metadata or full')
    .option('--governance-topic <topic>', 'the topic that carries what the team writes')
    .option('--governance-cluster <name>', 'the connection whose cluster holds that topic')
    .addHelpText('after', examples('cluster add local --bootstrap localhost:9092'))
    .action(
      withSession(async ({ call, out }, name: string, { bootstrap, config, ...options }: AddOptions) => {
        const imported = config ? await call('clusters.import', { path: config }) : { bootstrap: [] };
        const added = await call('clusters.add', {
          name,
          ...imported,
          ...(bootstrap && { bootstrap: [bootstrap] }),
          ...options,
        });
        out.result(added, [`Added ${added.name}.`]);
      }),
    );
}
