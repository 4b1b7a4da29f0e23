import { Option, type Command } from 'commander';
import { COLORS } from '../../../shared/contract/clusters.ts';
import type { TagDraft, TagInfo } from '../../../shared/contract/glossary.ts';
import { formatSome } from '../../../shared/format.ts';
import { checkSources, fromCache } from '../cache.ts';
import { figure, NONE } from '../columns.ts';
import type { Column } from '../output.ts';
import { examples, withSession, type Session } from '../session.ts';
import { reportDelivery } from './edit.ts';

const TAG_COLUMNS: Column<TagInfo>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  figure('USES', ({ uses }) => uses),
  {
    header: 'SENSITIVE',
    cell: ({ builtIn, held, sensitive }) =>
      builtIn ? 'always' : held ? 'only here' : sensitive ? 'yes' : 'no',
  },
  { header: 'SPREADS', cell: ({ spreads }) => (spreads ? 'yes' : 'no') },
  { header: 'COLOUR', cell: ({ color }) => color ?? NONE },
  { header: 'DESCRIPTION', cell: ({ description }) => description?.split('\n')[0] ?? NONE },
];

async function list(session: Session): Promise<void> {
  const { call, out, cluster } = session;
  const tags = await fromCache(session, () => call('tags.list', { cluster }), 'metadata');
  out.list(tags, TAG_COLUMNS, 'There are no tags.');
  const held = tags.filter((tag) => tag.held).map(({ name }) => name);
  if (held.length > 0)
    out.note(
      `Someone else made ${formatSome(held)} not sensitive. Fields stay masked here until: headwater tags accept NAME`,
    );
  await checkSources(session, ['metadata']);
}

async function set(session: Session, name: string, draft: TagDraft) {
  const result = await fromCache(
    session,
    () => session.call('tags.save', { ...draft, cluster: session.cluster, name }),
    'metadata',
  );
  return reportDelivery(session, result, `Saved the tag ${name}.`);
}

async function remove(session: Session, name: string) {
  const result = await fromCache(
    session,
    () => session.call('tags.delete', { cluster: session.cluster, name }),
    'metadata',
  );
  return reportDelivery(session, result, `Deleted the definition of ${name}. Entities keep the tag.`);
}

async function accept({ call, out, cluster, confirm }: Session, name: string): Promise<void> {
  await confirm(`Stop masking the fields that are only tagged ${name}?`);
  await call('tags.accept', { cluster, name });
  out.result({ name, sensitive: false }, [`${name} is no longer sensitive here.`]);
}

export function addTagCommands(program: Command): void {
  const tags = program
    .command('tags')
    .description('list tags, and define what they mean')
    .addHelpText(
      'after',
      examples(
        'tags set GDPR --sensitive --color violet --description "In scope of the GDPR"',
        'tags set tier-1 --spreads',
      ),
    );
  tags
    .command('list', { isDefault: true })
    .description('list those that are defined or in use')
    .action(withSession(list));
  tags
    .command('set <name>')
    .description('define a tag, for every letter case of its name')
    .option('--description <text>', 'what it means')
    .addOption(new Option('--color <color>', 'the colour of its chips').choices(COLORS))
    .option('--sensitive', 'mask the fields that have it')
    .option('--no-sensitive', 'do not')
    .option('--spreads', 'follow the data downstream, as a sensitive tag does by default')
    .option('--no-spreads', 'do not')
    .action(withSession(set));
  tags
    .command('delete <name>')
    .description('delete its definition; entities keep the tag')
    .action(withSession(remove));
  tags
    .command('accept <name>')
    .description('accept that someone else made it not sensitive')
    .action(withSession(accept));
}
