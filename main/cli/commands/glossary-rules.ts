import { InvalidArgumentError, Option, type Command } from 'commander';
import {
  NameRule,
  RULE_KINDS,
  type RuleInfo,
  type RuleKind,
  type RuleMatch,
} from '../../../shared/contract/glossary.ts';
import {
  describeEffect,
  describePattern,
  describePreview,
  RULE_KIND_PLURALS,
  splitList,
} from '../../../shared/wording/glossary.ts';
import { fail, problem } from '../../../shared/problem.ts';
import { checkSources, findEntity, fromCache } from '../cache.ts';
import { figure, listOf, NONE, typedName } from '../columns.ts';
import type { Column } from '../output.ts';
import { collect, examples, withSession, type Session } from '../session.ts';
import { reportDelivery } from './edit.ts';

const RULE_COLUMNS: Column<RuleInfo>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  { header: 'FOR', cell: ({ rule }) => (rule ? RULE_KIND_PLURALS[rule.kind] : NONE) },
  { header: 'PATTERN', cell: ({ rule }) => (rule ? describePattern(rule) : NONE) },
  { header: 'OWNER', cell: ({ rule }) => rule?.owner ?? NONE },
  { header: 'TAGS', cell: ({ rule }) => listOf(rule?.tags ?? []) },
  { header: 'PRIORITY', cell: ({ rule }) => String(rule?.priority ?? NONE), right: true },
  figure('MATCHES', ({ matches }) => matches),
  {
    header: 'NOTE',
    cell: ({ trouble, disputed }) => trouble ?? (disputed > 0 ? `The owner of ${disputed} is disputed.` : ''),
  },
];

const MATCH_COLUMNS: Column<RuleMatch>[] = [
  { header: 'ENTITY', cell: typedName },
  { header: 'NOTE', cell: ({ note }) => note ?? '' },
];

interface RuleOptions {
  for?: RuleKind;
  pattern?: string;
  within?: string;
  owner?: string;
  tag?: string[];
  priority?: number;
  dryRun?: boolean;
}

const rulesOf = (session: Session) =>
  fromCache(session, () => session.call('rules.list', { cluster: session.cluster }));

const savedRule = async (session: Session, name: string) =>
  (await rulesOf(session)).find((each) => each.name.toLowerCase() === name.trim().toLowerCase());

async function list(session: Session): Promise<void> {
  session.out.list(
    await rulesOf(session),
    RULE_COLUMNS,
    "There are no rules. To add one: headwater rules set payments --pattern 'payments.*' --owner payments",
  );
  await checkSources(session, ['metadata']);
}

async function printMatches({ call, out, cluster }: Session, name: string, rule: NameRule): Promise<void> {
  const preview = await call('rules.preview', { cluster, name, rule });
  if (preview.total > 0) out.list(preview.matches, MATCH_COLUMNS, '');
  out.note(describePreview(rule.kind, preview));
}

async function show(session: Session, name: string): Promise<void> {
  const saved = await savedRule(session, name);
  if (!saved?.rule)
    fail('not-found', saved?.trouble ?? `There is no rule named ${name}.`, 'To list them: headwater rules');
  await printMatches(session, name, saved.rule);
}

async function set(session: Session, name: string, { for: kind, tag, dryRun, ...given }: RuleOptions) {
  const { call, out, cluster } = session;
  const saved = (await savedRule(session, name))?.rule;
  if (!saved && given.pattern === undefined)
    fail('usage', 'A new rule needs a pattern.', "Add one, such as --pattern 'payments.*'");
  const rule = NameRule.parse({
    ...saved,
    ...given,
    kind: kind ?? saved?.kind ?? 'topic',
    tags: tag?.flatMap(splitList) ?? saved?.tags,
  });
  if (dryRun) return printMatches(session, name, rule).then(() => undefined);
  const code = reportDelivery(
    session,
    await call('rules.save', { cluster, name, rule }),
    `Saved the rule ${name}.`,
  );
  const preview = await call('rules.preview', { cluster, name, rule, limit: 0 });
  const summary = describePreview(rule.kind, preview);
  if (preview.disputed === 0) out.note(summary);
  else
    out.problem(
      problem('rules-disagree', summary, 'They have no owner until one rule has a higher --priority.'),
      'warning',
    );
  return code;
}

async function remove(session: Session, name: string) {
  const result = await fromCache(session, () =>
    session.call('rules.delete', { cluster: session.cluster, name }),
  );
  return reportDelivery(session, result, `Deleted the rule ${name}, and what it gave.`);
}

async function explain(session: Session, entity: string): Promise<void> {
  const { cluster, id } = await findEntity(session, entity);
  const effects = await session.call('rules.explain', { cluster, entity: id });
  session.out.list(effects, [{ header: entity, cell: describeEffect }], `No rule matches ${entity}.`);
}

function wholeNumber(text: string): number {
  if (!/^-?\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

export function addRuleCommands(program: Command): void {
  const rules = program
    .command('rules')
    .description('assign owners and tags by name pattern')
    .addHelpText(
      'after',
      examples(
        "rules set payments --pattern 'payments.*' --owner payments --dry-run",
        "rules set mail --for field --pattern '*email*' --tag PII",
        'rules explain payments.dlq',
      ),
    );
  rules.command('list', { isDefault: true }).description('list them').action(withSession(list));
  rules.command('show <name>').description('list what a rule matches').action(withSession(show));
  rules
    .command('set <name>')
    .description('add or change a rule; an empty value clears')
    .addOption(new Option('--for <kind>', 'what it names (default: topic)').choices(RULE_KINDS))
    .option('--pattern <pattern>', 'globs with * and ?, separated by commas, or a /regular expression/')
    .option('--within <pattern>', 'for a field or a column, a pattern for its topic, index or table')
    .option('--owner <team>', 'the owner to give')
    .option('--tag <tag>', 'a tag to give; may be repeated', collect)
    .option(
      '--priority <number>',
      'of rules that name an owner, the highest counts (default: 0)',
      wholeNumber,
    )
    .option('--dry-run', 'only list what it would match')
    .action(withSession(set));
  rules
    .command('delete <name>')
    .description('delete a rule, and with it what it gave')
    .action(withSession(remove));
  rules
    .command('explain <entity>')
    .description('say which rules give an entity its owner and tags')
    .action(withSession(explain));
}
