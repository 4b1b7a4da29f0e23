import type { Command } from 'commander';
import { describeConfig } from '../../../shared/wording/config.ts';
import type { Setting } from '../../../shared/contract/housekeeping.ts';
import { instantOf } from '../../../shared/parse-time.ts';
import { fail } from '../../../shared/problem.ts';
import { orUnknown } from '../columns.ts';
import type { Column } from '../output.ts';
import { collect, examples, withSession } from '../session.ts';
import { changeAction, pairsOf, wholeNumber } from './change.ts';
import { addHousekeepingCommands } from './housekeeping.ts';

const SETTING_COLUMNS: Column<Setting>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  {
    header: 'VALUE',
    cell: ({ name, value, sensitive }) =>
      sensitive ? 'hidden' : value === null ? 'not set' : describeConfig(name, value),
  },
  { header: 'SOURCE', cell: ({ source }) => source },
  {
    header: 'DEFAULT',
    cell: ({ name, inherited, source }) =>
      source === 'topic' ? orUnknown(inherited, (value) => describeConfig(name, value)) : '',
  },
];

export const offsetOrTime = (typed: string) =>
  /^\d+$/.test(typed)
    ? ({ type: 'offset', offset: typed } as const)
    : ({ type: 'time', time: instantOf(typed) } as const);

export const partitionsOf = (typed: string): number[] =>
  typed.split(',').map((each) => wholeNumber(each.trim()));

function cutOf({ before, all }: { before?: string; all?: boolean }) {
  if ((before === undefined) === !all)
    fail(
      'bad-input',
      'It is not clear which records to delete.',
      'Give either --before OFFSET|TIME or --all.',
    );
  return before === undefined ? ({ type: 'latest' } as const) : offsetOrTime(before);
}

export function addTopicChangeCommands(program: Command): void {
  const topic = program
    .command('topic')
    .description('create, change, delete and compare topics, and find unused ones');
  changeAction(
    topic
      .command('create <topic>')
      .description("create a topic; the brokers' defaults stand for what is left out")
      .option('--partitions <count>', 'how many', wholeNumber)
      .option('--replicas <count>', 'the replication factor', wholeNumber)
      .option('--config <key=value>', 'a setting; may be repeated', collect)
      .addHelpText(
        'after',
        examples('topic create orders --partitions 6 --config retention.ms=86400000 --yes'),
      ),
    (
      name: string,
      { partitions, replicas, config = [] }: { partitions?: number; replicas?: number; config?: string[] },
    ) => ({
      kind: 'topic-create',
      topic: name,
      partitions,
      replicationFactor: replicas,
      configs: Object.fromEntries(pairsOf(config)),
    }),
  );
  changeAction(
    topic.command('delete <topic>').description('delete a topic and its records, for good'),
    (name: string) => ({ kind: 'topic-delete', topic: name }),
  );
  changeAction(
    topic.command('partitions <topic> <total>').description('add partitions, up to a new total'),
    (name: string, total: string) => ({
      kind: 'topic-partitions',
      topic: name,
      partitions: wholeNumber(total),
    }),
  );
  changeAction(
    topic
      .command('delete-records <topic>')
      .description('delete the oldest records, for good')
      .option('--before <offset|time>', 'keep this one and all after it')
      .option('--all', 'keep none')
      .option('--partition <numbers>', 'only these, as in 0,3', partitionsOf)
      .addHelpText('after', examples('topic delete-records orders --before 7d --yes')),
    (name: string, options: { before?: string; all?: boolean; partition?: number[] }) => ({
      kind: 'records-delete',
      topic: name,
      partitions: options.partition,
      before: cutOf(options),
    }),
  );
  changeAction(
    topic.command('elect [topic]').description('give partitions back to their preferred leaders'),
    (name: string | undefined) => ({ kind: 'leaders-elect', topic: name }),
  );
  changeAction(
    topic
      .command('abort <topic> <producer>')
      .description("abort a producer's open transaction; `producers TOPIC` gives the id"),
    (name: string, producerId: string) => ({ kind: 'transaction-abort', topic: name, producerId }),
  );
  addHousekeepingCommands(program, topic);

  const config = program.command('config').description("read and change a topic's settings");
  config
    .command('get <topic>')
    .description('list each setting with its source and its default')
    .action(
      withSession(async ({ out, call, cluster }, name: string) =>
        out.list(await call('topics.settings', { cluster, topic: name }), SETTING_COLUMNS, ''),
      ),
    );
  changeAction(
    config
      .command('set <topic> <key=value...>')
      .description('change these settings, and no other')
      .addHelpText('after', examples('config set orders retention.ms=604800000 --yes')),
    (name: string, pairs: string[]) => ({
      kind: 'topic-config',
      topic: name,
      configs: Object.fromEntries(pairsOf(pairs)),
    }),
  );
  changeAction(
    config.command('unset <topic> <key...>').description("go back to the brokers' defaults for these"),
    (name: string, keys: string[]) => ({
      kind: 'topic-config',
      topic: name,
      configs: Object.fromEntries(keys.map((key) => [key, null])),
    }),
  );
}
