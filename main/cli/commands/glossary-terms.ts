import type { Command } from 'commander';
import type { Term } from '../../../shared/contract/glossary.ts';
import { formatSome, plural } from '../../../shared/format.ts';
import { splitList } from '../../../shared/wording/glossary.ts';
import { checkSources, fromCache } from '../cache.ts';
import { figure, listOf, NONE, section, typedName } from '../columns.ts';
import type { Column } from '../output.ts';
import { collect, ENTITY_HELP, examples, withSession, type Session } from '../session.ts';
import { reportDelivery } from './edit.ts';

const TERM_COLUMNS: Column<Term>[] = [
  { header: 'NAME', cell: ({ name, ancestors }) => '  '.repeat(ancestors.length) + name },
  figure('LINKS', ({ links }) => links),
  { header: 'STEWARD', cell: ({ steward }) => steward ?? NONE },
  { header: 'SYNONYMS', cell: ({ synonyms }) => listOf(synonyms) },
  { header: 'DEFINITION', cell: ({ description }) => description?.split('\n')[0] ?? NONE },
];

interface TermOptions {
  definition?: string;
  synonym?: string[];
  parent?: string;
  steward?: string;
  rename?: string;
}

async function list(session: Session): Promise<void> {
  const { call, out, cluster } = session;
  const terms = await fromCache(session, () => call('terms.list', { cluster }), 'metadata');
  out.list(
    terms,
    TERM_COLUMNS,
    'The glossary is empty. To start it: headwater terms set Customer --definition "…"',
  );
  const looping = terms.flatMap(({ name, inCycle }) => (inCycle ? name : []));
  if (looping.length > 0)
    out.note(`The parents of ${formatSome(looping)} form a circle. Give one another parent.`);
  await checkSources(session, ['metadata']);
}

async function show(session: Session, name: string): Promise<void> {
  const { call, out, cluster } = session;
  const { term, children, linked } = await fromCache(
    session,
    () => call('terms.get', { cluster, name }),
    'metadata',
  );
  out.result({ ...term, children: children.map((child) => child.name), linked }, [
    ['term', [...term.ancestors, term.name].join(' › ')],
    ['definition', term.description ?? NONE],
    ['synonyms', listOf(term.synonyms)],
    ['steward', term.steward ?? NONE],
    ['children', listOf(children.map((child) => child.name))],
  ]);
  out.text(section('Linked to', linked, [{ header: 'ENTITY', cell: typedName }]));
}

async function set(session: Session, name: string, { definition, synonym, ...rest }: TermOptions) {
  const draft = {
    ...rest,
    cluster: session.cluster,
    name,
    description: definition,
    synonyms: synonym?.flatMap(splitList),
  };
  const result = await fromCache(session, () => session.call('terms.save', draft), 'metadata');
  return reportDelivery(session, result, `Saved the term ${rest.rename ?? name}.`);
}

async function remove(session: Session, name: string) {
  const { call, cluster, confirm } = session;
  const { term } = await fromCache(session, () => call('terms.get', { cluster, name }), 'metadata');
  if (term.links > 0) await confirm(`Delete ${term.name}, and its ${plural(term.links, 'link')}?`);
  return reportDelivery(
    session,
    await call('terms.delete', { cluster, name }),
    `Deleted the term ${term.name}.`,
  );
}

const linking = (linked: boolean) => async (session: Session, name: string, entities: string[]) => {
  const result = await fromCache(session, () =>
    session.call('terms.link', { cluster: session.cluster, name, entities, linked }),
  );
  return reportDelivery(
    session,
    result,
    `${linked ? 'Linked' : 'Unlinked'} ${name} ${linked ? 'to' : 'from'} ${formatSome(entities)}.`,
  );
};

export function addTermCommands(program: Command): void {
  const terms = program
    .command('terms')
    .description('list, define and link the terms of the glossary')
    .addHelpText(
      'after',
      examples(
        'terms set Customer --definition "Someone who has ordered" --synonym client --steward ana',
        "terms link Customer customers 'orders#value.customerId'",
        'search client',
      ),
    );
  terms
    .command('list', { isDefault: true })
    .description('list them, each under its parent')
    .action(withSession(list));
  terms.command('show <name>').description('show a term and what is linked to it').action(withSession(show));
  terms
    .command('set <name>')
    .description('add or change a term; an empty value clears')
    .option('--definition <text>', 'what it means')
    .option('--synonym <words>', 'its synonyms, in place of those that it has; may be repeated', collect)
    .option('--parent <term>', 'the broader term')
    .option('--steward <name>', 'who looks after its meaning')
    .option('--rename <name>', 'a new name; links and children follow')
    .action(withSession(set));
  terms
    .command('delete <name>')
    .description('delete a term and its links; its children move up')
    .action(withSession(remove));
  for (const [verb, linked] of [
    ['link', true],
    ['unlink', false],
  ] as const) {
    terms
      .command(`${verb} <name> <entity...>`)
      .description(`${verb} topics, fields, tables or columns`)
      .addHelpText('after', ENTITY_HELP)
      .action(withSession(linking(linked)));
  }
}
