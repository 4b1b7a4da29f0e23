import { InvalidArgumentError, Option, type Command } from 'commander';
import { resolve } from 'node:path';
import type { Position } from '../../../shared/contract/messages.ts';
import { FORMAT_CHOICES, type FormatChoice, type Side } from '../../../shared/contract/payload.ts';
import { INPUT_FORMATS, type InputFormat, type TypedHeader } from '../../../shared/contract/produce.ts';
import { fail } from '../../../shared/problem.ts';
import { examples, withSession, type Session } from '../session.ts';
import { planAndWrite } from './write-plan.ts';

type SideOptions = { [Name in `${Side}${'Subject' | 'Schema' | 'Message'}`]?: string } & {
  [Name in `${Side}Format`]?: FormatChoice;
} & { [Name in `${Side}Version`]?: number };

interface ProduceOptions extends SideOptions {
  key?: string;
  value?: string;
  tombstone?: boolean;
  file?: string;
  inputFormat?: InputFormat;
  header?: TypedHeader[];
  partition?: number;
  repartition?: boolean;
  newTimestamps?: boolean;
  dryRun?: boolean;
}

const DRY_RUN = ['--dry-run', 'only show the plan; works in any mode'] as const;

function parseNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number.');
}

function parseHeader(text: string, earlier: TypedHeader[] = []): TypedHeader[] {
  const [, key, value = null] = /^([^=]+)(?:=(.*))?$/s.exec(text) ?? [];
  if (key === undefined) throw new InvalidArgumentError('Write NAME=VALUE, or NAME for a null value.');
  return [...earlier, { key, value }];
}

function parsePosition(text: string, earlier: Position[] = []): Position[] {
  const [, partition, offset] = /^(\d{1,9}):(\d+)$/.exec(text) ?? [];
  if (offset === undefined) throw new InvalidArgumentError('Write PARTITION:OFFSET, such as 3:81200.');
  return [...earlier, { partition: Number(partition), offset }];
}

function chooseInput({ engine }: Session, { value, tombstone, file, inputFormat: format }: ProduceOptions) {
  if (tombstone || value !== undefined) return { value: value ?? null };
  if (file === undefined && process.stdin.isTTY)
    fail('usage', 'There is nothing to produce.', 'Give --value, --tombstone or --file, or pipe records in.');
  return {
    file: engine.issueTicket({
      access: 'read',
      path: file === undefined || file === '-' ? null : resolve(file),
    }),
    format,
  };
}

function encodingOf(options: SideOptions, side: Side) {
  const schemaFile = options[`${side}Schema`];
  return {
    format: options[`${side}Format`],
    subject: options[`${side}Subject`],
    version: options[`${side}Version`],
    schemaFile: schemaFile && resolve(schemaFile),
    message: options[`${side}Message`],
  };
}

function produce(session: Session, topic: string, options: ProduceOptions) {
  const { key, header: headers, partition, repartition, newTimestamps } = options;
  if (options.tombstone && key === undefined)
    fail('usage', 'A tombstone needs a key.', 'Add --key with the key that it should delete.');
  const request = {
    action: 'produce' as const,
    cluster: session.cluster,
    topic,
    input: chooseInput(session, options),
    key,
    headers,
    partition,
    repartition,
    newTimestamps,
    keyEncoding: encodingOf(options, 'key'),
    valueEncoding: encodingOf(options, 'value'),
  };
  return planAndWrite(session, request, options.dryRun);
}

function redrive(
  session: Session,
  topic: string,
  positions: Position[],
  options: { where?: string; all?: boolean; dryRun?: boolean },
) {
  const where = options.all ? 'TRUE' : options.where;
  if (positions.length > 0 === (where !== undefined))
    fail(
      'usage',
      'Choose the dead letters in one way.',
      'Give PARTITION:OFFSET for each, or --where, or --all.',
    );
  const choice = where === undefined ? { positions } : { where };
  return planAndWrite(
    session,
    { action: 'redrive', cluster: session.cluster, topic, choice },
    options.dryRun,
  );
}

/** Named as for reading, where there is such an option. */
function addEncodingOptions(command: Command, side: Side): void {
  const format = `how to encode ${side}s (default: as the topic is set up)`;
  command
    .addOption(new Option(`--${side}-format <format>`, format).choices(FORMAT_CHOICES))
    .option(`--${side}-subject <name>`, `the registry's subject for ${side}s (default: TOPIC-${side})`)
    .option(`--${side}-version <n>`, "that subject's version (default: the latest)", parseNumber)
    .option(`--${side}-schema <file>`, `an .avsc or .proto file to encode ${side}s with`)
    .option(`--${side}-message <name>`, `the Protobuf message of the ${side}s`);
}

export function addProduceCommands(program: Command): void {
  const command = program
    .command('produce <topic>')
    .description('write one record, a file or standard input (needs the mode full)')
    .option('--key <text>', 'the key, for values that come without one')
    .addOption(
      new Option('--value <text>', 'the value of one record').conflicts(['tombstone', 'file', 'inputFormat']),
    )
    .addOption(new Option('--tombstone', 'one record with a null value').conflicts(['file', 'inputFormat']))
    .option('--file <file>', 'read the records from this file (default: standard input)')
    .addOption(
      new Option('--input-format <format>', 'what the input holds (default: detected)').choices(
        INPUT_FORMATS,
      ),
    )
    .option('-H, --header <name=value>', 'a header for every record; may be repeated', parseHeader)
    .option('-p, --partition <n>', "write to this partition, not the key's", parseNumber)
    .addOption(
      new Option('--repartition', 'place by key, whatever partition the input names').conflicts('partition'),
    )
    .option('--new-timestamps', 'do not keep the timestamps of byte-exact records')
    .option(...DRY_RUN)
    .addHelpText(
      'after',
      examples(
        `produce orders --key ord-1 --value '{"id":"ord-1"}' --header source=ops`,
        'produce customers --key c-7 --tombstone',
        'produce orders --yes < orders.jsonl',
        'messages orders --last 100 --format raw | headwater produce orders-copy --yes',
      ),
    )
    .action(withSession(produce));
  addEncodingOptions(command, 'key');
  addEncodingOptions(command, 'value');

  program
    .command('resend')
    .description('write records again, byte for byte (needs the mode full)')
    .argument('<topic>')
    .argument('<records...>', 'PARTITION:OFFSET of each', parsePosition)
    .option('--to <topic>', 'another topic of the same cluster')
    .option(...DRY_RUN)
    .addHelpText(
      'after',
      examples('resend orders 3:81200 3:81207', 'resend orders 3:81200 --to orders-replay'),
    )
    .action(
      withSession(
        (session, topic: string, positions: Position[], { to, dryRun }: { to?: string; dryRun?: boolean }) =>
          planAndWrite(session, { action: 'resend', cluster: session.cluster, topic, positions, to }, dryRun),
      ),
    );

  program
    .command('redrive')
    .description('send dead letters back to their source topic (needs the mode full)')
    .argument('<topic>', 'the dead-letter topic')
    .argument('[records...]', 'PARTITION:OFFSET of each', parsePosition, [])
    .option('--where <expr>', 'those for which this SQL expression is true')
    .addOption(new Option('--all', 'all of them').conflicts('where'))
    .option(...DRY_RUN)
    .addHelpText(
      'after',
      examples('redrive orders-dlq 0:17 0:18', `redrive orders-dlq --where "value.country = 'DE'" --dry-run`),
    )
    .action(withSession(redrive));
}
