import { Option, type Command } from 'commander';
import { TIE_WORDS } from '../../../shared/metadata/app-fields.ts';
import type { Contact, InboxItem, Team, Tie } from '../../../shared/contract/apps.ts';
import type { TeamMember } from '../../../shared/contract/ranger.ts';
import { fromCache } from '../cache.ts';
import { figure, listOf, NONE } from '../columns.ts';
import type { Column } from '../output.ts';
import { withSession, type Session } from '../session.ts';
import { reportRegistered } from './apps.ts';
import { report } from './edit.ts';

const TEAM_COLUMNS: Column<Team>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  figure('APPS', ({ apps }) => apps),
  figure('TOPICS', ({ topics }) => topics),
  { header: 'MAIL', cell: ({ mail }) => mail ?? NONE },
  { header: 'CHAT', cell: ({ chat }) => chat ?? NONE },
  { header: 'ON CALL', cell: ({ onCall }) => onCall ?? NONE },
];
const MEMBER_COLUMNS: Column<TeamMember>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  { header: 'SAYS WHO', cell: ({ sources }) => listOf(sources) },
];
const INBOX_COLUMNS: Column<InboxItem>[] = [
  { header: 'KEY', cell: ({ key }) => key },
  { header: 'TOPICS', cell: ({ topics }) => listOf(topics) },
  {
    header: 'SUGGESTION',
    cell: ({ suggestion, candidates }) =>
      suggestion?.app ??
      (candidates.length > 0 ? `perhaps ${candidates.map(({ app }) => app).join(' or ')}` : NONE),
  },
  { header: 'WHY', cell: ({ suggestion, nextStep }) => suggestion?.why ?? nextStep ?? '' },
];

async function teams(session: Session): Promise<void> {
  const { call, out, cluster } = session;
  out.list(
    await fromCache(session, () => call('teams.list', { cluster }), 'metadata'),
    TEAM_COLUMNS,
    'Nothing has an owner yet.',
  );
}

async function members(session: Session, name: string): Promise<void> {
  const { call, out, cluster } = session;
  out.list(
    await fromCache(session, () => call('teams.members', { cluster, name }), 'metadata'),
    MEMBER_COLUMNS,
    `No member of ${name} is known.`,
  );
}

async function setContact(session: Session, name: string, contact: Partial<Contact>): Promise<number> {
  const result = await fromCache(
    session,
    () => session.call('teams.set', { cluster: session.cluster, name, ...contact }),
    'metadata',
  );
  return report(session, result, `Set the contacts of ${name}.`);
}

async function inbox(session: Session): Promise<void> {
  const { call, out, cluster } = session;
  const items = await fromCache(session, () => call('inbox.list', { cluster }), 'groups');
  out.list(
    items.filter(({ dismissed }) => !dismissed),
    INBOX_COLUMNS,
    'Every known group and producer has an application.',
  );
}

async function confirm(
  session: Session,
  key: string,
  chosen: { app?: string; tie?: Tie['kind'] },
): Promise<number> {
  return reportRegistered(
    session,
    await fromCache(
      session,
      () => session.call('inbox.confirm', { cluster: session.cluster, key, ...chosen }),
      'groups',
    ),
  );
}

export function addTeamCommands(program: Command): void {
  program.command('teams').description('list the owners, with their contacts').action(withSession(teams));
  program.command('members <team>').description("list a team's members").action(withSession(members));
  program
    .command('team <name>')
    .description("set a team's contacts; an empty value clears one")
    .option('--mail <address>', 'its mail address')
    .option('--chat <channel>', 'a channel, or a link to one')
    .option('--on-call <link>', 'a link to its rota, or a phone number')
    .action(withSession(setContact));
  const box = program
    .command('inbox')
    .description('list or confirm the groups and producers that no application claims');
  box
    .command('list', { isDefault: true })
    .description('list them, with a suggestion each')
    .action(withSession(inbox));
  box
    .command('confirm <key>')
    .description('give one to an application, for the whole team')
    .option('--app <name>', 'in place of the suggestion')
    .addOption(new Option('--tie <kind>', 'what the application is to claim').choices(Object.keys(TIE_WORDS)))
    .action(withSession(confirm));
}
