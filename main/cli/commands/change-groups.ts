import type { Command } from 'commander';
import type { ResetTarget } from '../../../shared/contract/changes.ts';
import { fail } from '../../../shared/problem.ts';
import { collect, examples } from '../session.ts';
import { offsetOrTime, partitionsOf } from './change-topics.ts';
import { changeAction, wholeNumber } from './change.ts';

interface ResetOptions {
  to?: string;
  shift?: number;
  topic?: string[];
}

function targetOf({ to, shift }: ResetOptions): ResetTarget {
  if (shift !== undefined && to === undefined) return { type: 'shift', by: shift };
  if (to === undefined || shift !== undefined)
    fail('bad-input', 'It is not clear where to reset it to.', 'Give either --to or --shift.');
  if (to === 'earliest' || to === 'latest') return { type: to };
  return offsetOrTime(to);
}

function placeOf(typed: string) {
  const [, topic = typed, partitions] = /^([^:]*):(.*)$/s.exec(typed) ?? [];
  return { topic, partitions: partitions === undefined ? undefined : partitionsOf(partitions) };
}

export function addGroupChangeCommands(program: Command): void {
  const group = program.command('group').description('reset or delete a consumer group that has no members');
  changeAction(
    group
      .command('reset <group>')
      .description('move its offsets')
      .option('--to <earliest|latest|offset|time>', 'where to')
      .option('--shift <count>', 'forwards, or with a minus backwards', wholeNumber)
      .option(
        '--topic <topic[:partitions]>',
        'only there; may be repeated (default: each topic that it has offsets on)',
        collect,
      )
      .addHelpText(
        'after',
        examples('group reset billing --to 2h', 'group reset billing --topic orders:0,3 --shift -100 --yes'),
      ),
    (name: string, options: ResetOptions) => ({
      kind: 'offsets-reset',
      group: name,
      topics: options.topic?.map(placeOf),
      to: targetOf(options),
    }),
  );
  changeAction(group.command('delete <group>').description('delete it with its offsets'), (name: string) => ({
    kind: 'group-delete',
    group: name,
  }));
}
