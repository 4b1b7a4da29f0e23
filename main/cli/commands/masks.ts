import type { Command } from 'commander';
import type { Activity } from '../../../shared/contract/activity.ts';
import type { Mask } from '../../../shared/contract/masking.ts';
import type { Column } from '../output.ts';
import { examples, withSession, type Session } from '../session.ts';

const MASK_COLUMNS: Column<Mask>[] = [
  { header: 'CLUSTER', cell: ({ cluster }) => cluster },
  { header: 'FIELD', cell: ({ topic, path }) => `${topic}#${path}` },
  {
    header: 'WHY',
    cell: ({ reasons, waiting }) =>
      waiting ? `was ${reasons.join(', ')}; the removal waits to be accepted` : reasons.join(', '),
  },
];

const ACTIVITY_COLUMNS: Column<Activity>[] = [
  { header: 'TIME', cell: ({ time }) => time },
  { header: 'USER', cell: ({ user }) => user },
  { header: 'CLUSTER', cell: ({ cluster }) => cluster },
  {
    header: 'ACTION',
    cell: ({ action, outcome }) => (outcome === 'done' ? action : `${action} (${outcome})`),
  },
  { header: 'TOPIC', cell: ({ topic }) => topic ?? '' },
  {
    header: 'DETAIL',
    cell: ({ detail, fields }) => (fields.length > 0 ? `${detail} [${fields.join(', ')}]` : detail),
  },
];

async function printMasks(
  { call, out, cluster, confirm }: Session,
  topic: string | undefined,
  { accept }: { accept?: boolean },
) {
  let listed = await call('masks.list', { cluster, topic, catchUp: true });
  for (const problem of listed.problems) out.problem(problem, 'warning');
  const waiting = listed.masks.filter((mask) => mask.waiting);
  if (accept && waiting.length > 0) {
    await confirm(`Stop masking ${waiting.map((mask) => `${mask.topic}#${mask.path}`).join(', ')}?`);
    for (const { id, cluster } of waiting) await call('masks.accept', { cluster, entity: id });
    listed = await call('masks.list', { cluster, topic });
  }
  const { masks, unmasked } = listed;
  out.list(
    masks,
    MASK_COLUMNS,
    `No field is masked by a tag. To mask one: headwater tag '${topic ?? 'TOPIC'}#value.email' PII`,
  );
  if (!accept && waiting.length > 0)
    out.note('Someone else removed a tag. Its field stays masked here until you add --accept.');
  for (const each of unmasked)
    out.note(
      `${each.topic} is marked sensitive as a whole, which masks nothing. Tag its fields, or ${each.topic}#value.`,
    );
}

export function addMaskCommands(program: Command): void {
  program
    .command('masks [topic]')
    .description('list the fields that are masked, and why')
    .option('--accept', 'stop masking the listed fields whose tags someone else has removed')
    .addHelpText(
      'after',
      examples("tag 'orders#value.customer.email' PII", 'masks orders', 'masks orders --accept'),
    )
    .action(withSession(printMasks));

  program
    .command('activity')
    .description('list what was revealed, exported and written from this data folder, newest first')
    .option('--topic <name>', 'only on this topic')
    .option(
      '--action <name>',
      'only reveal, unmask, subject-search, export, produce, resend, redrive, request-log, unlock or a kind of change',
    )
    .addHelpText('after', examples('activity', 'activity --action reveal --json'))
    .action(
      withSession(async ({ call, out, cluster }, options: { topic?: string; action?: string }) =>
        out.list(
          await call('activity.list', { cluster, ...options }),
          ACTIVITY_COLUMNS,
          'Nothing is recorded.',
        ),
      ),
    );
}
