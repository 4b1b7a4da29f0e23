import { InvalidArgumentError, Option, type Command } from 'commander';
import { DEFAULT_PORT } from '../../../shared/service/listener.ts';
import { resolveDataDir } from '../../engine/data-dir.ts';
import { Output } from '../output.ts';
import { examples, Exit } from '../session.ts';

interface ServeOptions {
  port?: number;
  host?: string;
  config?: string;
  check?: boolean;
  openapi?: boolean;
  dataDir?: string;
  json?: boolean;
}

function toPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

/** A second signal ends the process at once. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    let signals = 0;
    for (const signal of ['SIGTERM', 'SIGINT'])
      process.on(signal, () => (signals++ === 0 ? resolve() : process.exit(Exit.FAILED)));
  });
}

// The service's libraries load late, so that no other command pays for them.
async function serve(this: Command): Promise<void> {
  const options = this.optsWithGlobals<ServeOptions>();
  const out = new Output(options.json ?? false);
  if (options.openapi) {
    const { openApiDocument } = await import('../../service/offline.ts');
    return void process.stdout.write(`${JSON.stringify(await openApiDocument(), null, out.json ? 0 : 2)}\n`);
  }

  const dataDir = resolveDataDir(options.dataDir);
  const { loadConfig } = await import('../../service/config-file.ts');
  const loaded = loadConfig(options.config);
  loaded.config.port = options.port ?? loaded.config.port;
  loaded.config.host = options.host || loaded.config.host;
  // Every relative path in the config then goes by its folder, whichever part reads it.
  process.chdir(loaded.folder);
  if (options.check) {
    const { checkConfig } = await import('../../service/offline.ts');
    const clusters = await checkConfig(dataDir, loaded);
    return out.result({ valid: true, clusters }, [`The config is valid. It serves ${clusters.join(', ')}.`]);
  }

  const signalled = stopSignal();
  const { startService } = await import('../../service/service.ts');
  const { stop, ...listening } = await startService(dataDir, loaded);
  out.result(listening, [`Headwater is listening on ${listening.url}`]);
  await signalled;
  await stop();
  // A request to a host that never answers must not keep the process alive.
  setTimeout(() => process.exit(), 1000).unref();
}

export function addServeCommands(program: Command): void {
  program
    .command('serve')
    .description('run the service: an HTTP API for metadata, destinations and always-on checks')
    .option('--port <number>', `the port (default: ${DEFAULT_PORT}); 0 takes a free one`, toPort)
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--config <file>', 'settings in YAML or JSON; needless with one connection')
    .option('--check', 'check the config and exit; contacts nothing')
    .addOption(new Option('--openapi', 'print the OpenAPI document and exit').conflicts('check'))
    .addHelpText(
      'after',
      examples(
        'serve',
        'serve --config headwater.yaml --host 0.0.0.0 --port 8443',
        'serve --config headwater.yaml --check',
        'serve --openapi > openapi.json',
      ),
    )
    .action(serve);
}
