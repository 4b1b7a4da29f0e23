import type { Command } from 'commander';
import type { OwnEntity, PersonalView } from '../../../shared/contract/personal.ts';
import { fromCache } from '../cache.ts';
import { listOf, NONE } from '../columns.ts';
import type { Column } from '../output.ts';
import { collect, examples, withSession, type Session } from '../session.ts';

const COLUMNS: Column<OwnEntity>[] = [
  { header: 'NAME', cell: ({ name, favourite }) => (favourite ? `★ ${name}` : name) },
  { header: 'KIND', cell: ({ kind }) => kind },
  { header: 'OWNER', cell: ({ owner }) => owner ?? NONE },
  { header: 'TAGS', cell: ({ tags }) => listOf(tags) },
];

const show = ({ out }: Session, view: PersonalView) =>
  out.result(view, [
    `Teams: ${listOf(view.teams)}`,
    `Tags: ${listOf(view.tags)}`,
    `Favourites: ${view.favourites.length}`,
  ]);

async function list(session: Session): Promise<void> {
  const { call, out, cluster } = session;
  out.list(
    await fromCache(session, () => call('personal.entities', { cluster }), 'metadata'),
    COLUMNS,
    'Nothing is yours yet. Choose with `headwater mine choose --team NAME`.',
  );
}

async function choose(session: Session, { team, tag }: { team?: string[]; tag?: string[] }): Promise<void> {
  show(
    session,
    await session.call('personal.choose', { teams: team?.filter(Boolean), tags: tag?.filter(Boolean) }),
  );
}

const star = (starred: boolean) =>
  withSession(async (session: Session, entity: string) => {
    const { call, cluster } = session;
    show(
      session,
      await fromCache(session, () => call('personal.star', { cluster, entity, starred }), 'topics'),
    );
  });

export function addPersonalCommands(program: Command): void {
  const mine = program
    .command('mine')
    .description('list or choose what is yours: your teams, tags and favourites')
    .addHelpText(
      'after',
      examples('mine choose --team payments --tag PCI', 'mine star orders', 'mine --json'),
    );
  mine
    .command('list', { isDefault: true })
    .description('list it, favourites first')
    .action(withSession(list));
  mine
    .command('choose')
    .description('replace your teams or your tags; an empty value clears them')
    .option('--team <name>', 'repeat it for several', collect)
    .option('--tag <name>', 'repeat it for several', collect)
    .action(withSession(choose));
  mine.command('star <entity>').description('make it a favourite').action(star(true));
  mine.command('unstar <entity>').description('take it off the favourites').action(star(false));
}
