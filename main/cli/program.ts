import { Command } from 'commander';
import { version } from '../../package.json';
import { COMMAND_MODULES, type CommandModule } from './command-modules.ts';
import { examples } from './session.ts';

/** Where the first argument stands that is none of the program's own options, or -1. */
function commandIndex({ options }: Command, argv: string[]): number {
  const optionOf = (arg = '') =>
    options.find(({ long, short }) => arg.split('=')[0] === long || arg === short);
  const isValue = (index: number) => optionOf(argv[index - 1])?.required && !argv[index - 1]?.includes('=');
  return argv.findIndex((arg, index) => index > 1 && !optionOf(arg) && !isValue(index));
}

/** Undefined for all of them, which the help lists and a typo is compared with. */
function modulesFor(program: Command, argv: string[]): CommandModule[] | undefined {
  const name = argv[commandIndex(program, argv)];
  if (name === undefined) return argv.includes('--version') ? [] : undefined;
  const module = Object.values(COMMAND_MODULES)
    .flat()
    .find(([names]) => names.split(' ').includes(name));
  return module && [module];
}

/** The program's own --version would take that of `schema`, and print Headwater's version. */
export function withSchemaVersionFlag(program: Command, argv: string[]): string[] {
  const at = commandIndex(program, argv);
  if (argv[at] !== 'schema') return argv;
  return argv.map((arg, index) => (index > at ? arg.replace(/^--version(?==|$)/, '--schema-version') : arg));
}

/** Every command, or only those that `argv` needs, with nothing parsed or run yet. */
export async function createProgram(json: boolean, argv?: string[]): Promise<Command> {
  const program = new Command('headwater')
    .description('A console for Kafka operators: find, tag, trace and tail.')
    // No -V: a value such as "-Very late" would print the version and exit 0.
    .version(version, '--version')
    .option('--data-dir <dir>', 'the data folder (default: the one that the app uses)')
    .option('--cluster <name>', 'the cluster to use (needless with one)')
    .option('--json', 'print one JSON object a line, and errors as JSON on standard error')
    .option('-y, --yes', 'answer yes to any confirmation')
    .configureHelp({ showGlobalOptions: true })
    // With --json, standard error holds JSON alone, so not the help for a missing command.
    .configureOutput({ outputError: () => {}, writeErr: (text) => json || process.stderr.write(text) })
    .exitOverride()
    .addHelpText(
      'after',
      examples(
        'cluster add prod --config client.properties',
        'search "orders tag:PII"',
        'set orders owner payments',
        'messages orders --last 5',
      ),
    );

  const wanted = argv && modulesFor(program, argv);
  for (const [heading, modules] of Object.entries(COMMAND_MODULES)) {
    const adders = await Promise.all(
      modules.filter((each) => wanted?.includes(each) ?? true).map(([, load]) => load()),
    );
    program.commandsGroup(heading);
    for (const add of adders) add(program);
  }
  return program;
}
