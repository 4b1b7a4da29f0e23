import type { Command } from 'commander';
import { describeRepair } from '../../../shared/repair.ts';
import { resolveDataDir } from '../../engine/data-dir.ts';
import { Output } from '../output.ts';
import { examples, withSession } from '../session.ts';

export function addDataFolderCommands(program: Command): void {
  program
    .command('diagnostics')
    .description('print versions, counts and recent errors for a bug report; no name, secret or payload')
    .action(
      withSession(async ({ call, out }) => {
        const report = await call('diagnostics.get', {});
        out.result(report, JSON.stringify(report, null, 2).split('\n'));
      }),
    );

  // No session, since the engine may not open.
  program
    .command('repair')
    .description('check the database, and if it is damaged, rescue what people wrote into a new one')
    .addHelpText('after', examples('repair', 'repair --json'))
    .action(async function (this: Command) {
      const { dataDir, json = false } = this.optsWithGlobals<{ dataDir?: string; json?: boolean }>();
      const { repairDataFolder } = await import('../../engine/repair/repair.ts');
      const repair = repairDataFolder(resolveDataDir(dataDir));
      const { title, details } = describeRepair(repair);
      new Output(json).result(repair, [title, ...details]);
    });
}
