import type { Command } from 'commander';
import { parseConnectorConfig } from '../../../shared/connections/connector-config.ts';
import { decodeText, readUserInput } from '../../engine/clusters/user-files.ts';
import { collect, examples, withSession, type Session } from '../session.ts';
import { changeAction, pairsOf, planAndApply, withChangeFlags, type ChangeOptions } from './change.ts';

type Options = ChangeOptions & { endpoint?: string; file?: string; unset?: string[] };

async function settingsOf(pairs: string[], { file }: Options): Promise<Record<string, string>> {
  const bytes =
    file === undefined ? null : await readUserInput(file === '-' ? null : file, "connector's config");
  return { ...(bytes && parseConnectorConfig(decodeText(bytes))), ...Object.fromEntries(pairsOf(pairs)) };
}

async function create(session: Session, connector: string, pairs: string[], options: Options): Promise<void> {
  await planAndApply(
    session,
    {
      kind: 'connector-create',
      connector,
      endpoint: options.endpoint,
      config: await settingsOf(pairs, options),
    },
    options,
  );
}

async function edit(session: Session, connector: string, pairs: string[], options: Options): Promise<void> {
  const config = {
    ...(await settingsOf(pairs, options)),
    ...Object.fromEntries(options.unset?.map((key) => [key, null]) ?? []),
  };
  await planAndApply(
    session,
    { kind: 'connector-config', connector, endpoint: options.endpoint, config },
    options,
  );
}

export function addConnectorCommands(program: Command): void {
  const parent = program.command('connector').description('show and change a connector of Kafka Connect');
  const command = (usage: string, description: string) =>
    parent
      .command(usage)
      .description(description)
      .option('--endpoint <name>', 'which Connect (needless with one)');
  const withFile = (each: Command) =>
    withChangeFlags(each).option(
      '--file <path>',
      'settings as JSON or properties, or - for standard input; the way to give a password',
    );

  command('show <name>', 'print its config, with secrets hidden').action(
    withSession(async ({ out, call, cluster }, connector: string, { endpoint }: Options) => {
      const config = await call('connectors.config', { cluster, connector, endpoint });
      out.result(config, Object.entries(config));
    }),
  );
  const actions = {
    pause: 'pause it and its tasks',
    resume: 'let it run again',
    restart: 'restart what has failed, or else all of it',
    stop: 'shut its tasks down (Connect 3.5 or later)',
  };
  for (const action of ['pause', 'resume', 'restart', 'stop'] as const)
    changeAction(
      command(`${action} <name>`, actions[action]),
      (connector: string, { endpoint }: Options) => ({
        kind: 'connector-state',
        connector,
        endpoint,
        action,
      }),
    );
  withFile(command('create <name> [key=value...]', 'have Connect check a config, and start it'))
    .addHelpText('after', examples('connector create orders-sink --file orders-sink.json --yes'))
    .action(withSession(create));
  withFile(command('edit <name> [key=value...]', 'change these settings, and no other'))
    .option('--unset <key>', 'take a setting away; may be repeated', collect)
    .action(withSession(edit));
  changeAction(command('delete <name>', 'delete it'), (connector: string, { endpoint }: Options) => ({
    kind: 'connector-delete',
    connector,
    endpoint,
  }));
}
