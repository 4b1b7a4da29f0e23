import { Option, type Command } from 'commander';
import type { Decoding, SideDecoding } from '../../../shared/contract/decoding.ts';
import { FORMAT_CHOICES, type FormatChoice, type Side } from '../../../shared/contract/payload.ts';
import { fail } from '../../../shared/problem.ts';
import { collect, examples, withSession, type Session } from '../session.ts';

export type DecodingOptions = { importRoot?: string[] } & {
  [Name in `${Side}${'Schema' | 'Message' | 'Columns' | 'Delimiter'}`]?: string;
} & { [Name in `${Side}Format`]?: FormatChoice };

const SIDES = ['key', 'value'] as const;

/** All but `--key-format` and `--value-format`. */
export function addDecodingOptions(command: Command): Command {
  for (const side of SIDES) {
    command
      .option(`--${side}-schema <file>`, `an .avsc, .proto or JSON Schema file to decode ${side}s with`)
      .option(`--${side}-message <name>`, 'the message in that .proto file')
      .option(`--${side}-columns <names>`, `names for the columns of CSV ${side}s, separated by commas`)
      .option(`--${side}-delimiter <char>`, `the delimiter of CSV ${side}s: one character, or "tab"`);
  }
  return command.option(
    '--import-root <dir>',
    "where a schema file's imports are, if not beside or above it; may be repeated",
    collect,
  );
}

/** The sides that the options of `addDecodingOptions` say something about. */
export function decodingOf(options: DecodingOptions): Partial<Decoding> {
  if (options.importRoot && !options.keySchema && !options.valueSchema)
    fail('usage', '--import-root needs a schema file.', 'Add --value-schema or --key-schema.');
  const decoding: Partial<Decoding> = {};
  for (const side of SIDES) {
    const schemaFile = options[`${side}Schema`];
    const delimiter = options[`${side}Delimiter`];
    const settings: SideDecoding = {
      schemaFile,
      importRoots: schemaFile === undefined ? undefined : options.importRoot,
      message: options[`${side}Message`],
      columns: options[`${side}Columns`]?.split(',').map((name) => name.trim()),
      delimiter: delimiter === 'tab' || delimiter === '\\t' ? '\t' : delimiter,
    };
    if (Object.values(settings).some((each) => each !== undefined)) decoding[side] = settings;
  }
  return decoding;
}

function describe({ format, schemaFile, message, importRoots, columns, delimiter }: SideDecoding): string {
  const parts = [
    format ?? 'auto (detected for each record)',
    schemaFile && `schema ${schemaFile}`,
    message && `message ${message}`,
    importRoots && `imports from ${importRoots.join(', ')}`,
    columns && `columns ${columns.join(', ')}`,
    delimiter && `delimiter ${JSON.stringify(delimiter)}`,
  ];
  return parts.filter(Boolean).join('; ');
}

async function decode(
  { call, out, cluster }: Session,
  topic: string,
  options: DecodingOptions & { clear?: true },
) {
  const changes = decodingOf(options);
  for (const side of SIDES) {
    const format = options[`${side}Format`];
    if (format || options.clear) changes[side] = { ...changes[side], format };
  }
  const { key, value } =
    changes.key || changes.value
      ? await call('decoding.set', { cluster, topic, ...changes })
      : await call('decoding.get', { cluster, topic });
  out.result({ topic, key: { format: 'auto', ...key }, value: { format: 'auto', ...value } }, [
    ['Keys', describe(key)],
    ['Values', describe(value)],
  ]);
}

export function addDecodingCommand(program: Command): void {
  const command = program
    .command('decoding <topic>')
    .description("show or save how a topic's keys and values are decoded");
  for (const side of SIDES)
    command.addOption(
      new Option(`--${side}-format <format>`, `how to decode ${side}s`).choices(FORMAT_CHOICES),
    );
  addDecodingOptions(command)
    .option('--clear', 'forget what is saved, and detect each record again')
    .addHelpText(
      'after',
      `\nOptions for keys, or for values, replace all that is saved for that side.\n${examples(
        'decoding orders',
        'decoding orders --key-format int64',
        'decoding orders --value-schema protos/order.proto --value-message shop.Order',
        'decoding stock --value-columns sku,warehouse,count --value-delimiter ";"',
        'decoding orders --clear',
      )}`,
    )
    .action(withSession(decode));
}
