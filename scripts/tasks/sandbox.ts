import { Command } from 'commander';
import {
  DEFAULT_PORT,
  sandboxDown,
  sandboxStatus,
  sandboxUp,
  type SandboxStatus,
  type UpOptions,
} from '../sandbox/index.ts';
import { EXTRA_NAMES } from '../sandbox/extras.ts';
import { parseDir, parseExtras, parsePort, WITH_HELP } from '../sandbox/options.ts';
import { EXTRAS } from '../sandbox/settings.ts';
import { SetupError } from '../setup/error.ts';

const HEADLINES: Record<SandboxStatus['state'], string> = {
  up: 'The sandbox is up.',
  starting: 'The sandbox is starting.',
  partial: 'Only part of the sandbox is running. `up` starts the rest.',
  down: 'The sandbox is down.',
};

const quoted = (path: string) =>
  /^[\w@%+=:,./\\-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;

function describe(status: SandboxStatus): string {
  const { state, dir, bootstrap, clientProperties, kcatConfig } = status;
  if (state === 'down') return HEADLINES.down;
  const running = (pid: number | null) => (pid ? `process ${pid}` : 'not running');
  const lines = [
    HEADLINES[state],
    '',
    `  Kafka       ${bootstrap ? `${bootstrap}, ` : ''}${running(status.brokerPid)}`,
    `  Shop        ${running(status.shopPid)}`,
    ...EXTRAS.flatMap((name) => {
      const extra = status[name];
      return extra ? `  ${EXTRA_NAMES[name].padEnd(12)}${extra.url}, ${running(extra.pid)}` : [];
    }),
    `  Folder      ${dir}`,
  ];
  if (state === 'up' && clientProperties && kcatConfig)
    lines.push(
      '  Logins      client.properties (operator), viewer.properties (restricted), admin.properties',
      '',
      'Connect by dropping client.properties on the app, or with one of:',
      `  npm run -s headwater -- cluster add sandbox --config ${quoted(clientProperties)}`,
      `  kcat -F ${quoted(kcatConfig)} -C -t orders.created -o -1`,
    );
  if (state === 'up' && status.postgres)
    lines.push(`  PGPASSFILE=${quoted(status.postgres.pgpass)} psql ${status.postgres.url}`);
  return lines.join('\n');
}

const program = new Command('npm run -s sandbox --')
  .description('A real Kafka broker on this machine, with a small shop running on it.')
  .option('--dir <folder>', 'where its data and logins are kept (default: .sandbox)', parseDir)
  .option(
    '--port <number>',
    `for up; 0 picks a free one (default: the last one used, or ${DEFAULT_PORT})`,
    parsePort,
  )
  .option('--with <servers>', `for up; ${WITH_HELP}`, parseExtras)
  .option('--json', 'print the status as one JSON object')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));

type Options = UpOptions & { json?: boolean };

function command(name: string, description: string, action?: (options: Options) => Promise<unknown>) {
  program
    .command(name)
    .description(description)
    .action(async () => {
      const options = program.opts<Options>();
      try {
        await action?.(options);
      } catch (error) {
        if (!options.json || !(error instanceof SetupError)) throw error;
        console.error(
          JSON.stringify({ code: 'sandbox-failed', message: error.message, remedy: error.remedy }),
        );
        process.exitCode = 1;
        return;
      }
      const status = await sandboxStatus(options);
      console.log(options.json ? JSON.stringify(status) : describe(status));
    });
}

command('up', 'start whatever is not running, and print how to connect', sandboxUp);
command('down', 'stop everything, keeping the data', sandboxDown);
command('status', 'say what is running');
await program.parseAsync();
