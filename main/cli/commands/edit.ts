import type { Command } from 'commander';
import type { Change, EditResult } from '../../../shared/contract/governance.ts';
import { copiesRemain } from '../../../shared/wording/edit-warnings.ts';
import { EACH, fieldName } from '../../../shared/metadata/field-paths.ts';
import { isMemberField, isTextField, tagField, TEXT_FIELDS } from '../../../shared/metadata/fields.ts';
import { describeEffect } from '../../../shared/wording/glossary.ts';
import { attempt, problem } from '../../../shared/problem.ts';
import { marksSensitive, sensitiveAmong, tagKey } from '../../../shared/metadata/sensitive.ts';
import { fromCache } from '../cache.ts';
import { listOf, tagsOf, typedName } from '../columns.ts';
import { ENTITY_HELP, examples, Exit, withSession, type Session } from '../session.ts';

export const DELIVERY: Record<EditResult['state'], string> = {
  published: 'Published.',
  queued: 'Queued: the next sync sends it.',
  blocked: 'Blocked: it is kept, and the next sync tries again.',
  local: 'Local: it stays on this computer.',
};

/** Says what was done and how far it got. Returns the exit code. */
export function reportDelivery({ out }: Session, result: EditResult, done: string): number {
  const { events, state, problem: cause } = result;
  const unchanged = events.length === 0;
  const delivery = unchanged && state === 'published' ? '' : ` ${DELIVERY[state]}`;
  out.result(result, [`${unchanged ? 'Nothing to change.' : done}${delivery}`]);
  if (cause) out.problem(cause, state === 'blocked' ? 'error' : 'warning');
  return state === 'blocked' ? Exit.FAILED : Exit.DONE;
}

/** Also warns of conflicts, and of ids that name nothing. */
export async function report(session: Session, result: EditResult, done: string): Promise<number> {
  const { call, out } = session;
  const current = await Promise.all(
    result.entities.map(({ cluster, id }) => call('entities.get', { cluster, entity: id })),
  );
  const code = reportDelivery(session, result, done);
  for (const entity of current.filter(({ conflicts }) => conflicts.length > 0)) {
    const message = `${typedName(entity)} has edits that disagree: ${entity.conflicts.join(', ')}.`;
    out.problem(problem('conflict', message, 'To see them: headwater conflicts'), 'warning');
  }
  // An id is taken as given, so nothing else would show a typo in one.
  for (const entity of current.filter(({ id, visible }) => !visible && id.startsWith('kafka://'))) {
    const message = `${entity.id} was not visible on ${entity.cluster} at the last sync.`;
    out.problem(problem('not-visible', message, 'If it exists, run: headwater sync'), 'warning');
  }
  return code;
}

/** A mask on a misspelt path hides nothing, and nothing else would say so. */
async function warnOfUnknownField({ call, out }: Session, { entities }: EditResult, changes: Change[]) {
  const tags = entities[0]?.kind === 'field' ? await call('tags.list', { cluster: entities[0].cluster }) : [];
  const isSensitive = sensitiveAmong(tags.flatMap(({ name, sensitive }) => (sensitive ? tagKey(name) : [])));
  if (!changes.some(({ field, value }) => marksSensitive(field, value, isSensitive))) return;
  const bare = (path: string) => `${path.replaceAll(EACH, '')}.`;
  for (const { kind, name, cluster } of entities) {
    const [topic = '', path = ''] = name.split('#');
    if (kind !== 'field' || !/^(key|value)[.[]/.test(path)) continue;
    const reply = await attempt(() => call('fields.list', { cluster, topic }));
    const known = reply.ok ? reply.value.fields.map((field) => field.path) : [];
    if (known.length === 0 || known.some((each) => bare(each).startsWith(bare(path)))) continue;
    const alike = known.find((each) => fieldName(each).toLowerCase() === fieldName(path).toLowerCase());
    const message = `No schema or sample of ${topic} has ${path}, so this may mask nothing.`;
    const remedy = alike
      ? `Did you mean ${alike}?`
      : `To list its fields: headwater fields ${topic} --sample`;
    out.problem(problem('unknown-field', message, remedy), 'warning');
  }
}

async function noteRuledOwner({ call, out }: Session, { entities }: EditResult): Promise<void> {
  for (const { cluster, id } of entities) {
    for (const effect of await call('rules.explain', { cluster, entity: id }))
      if (effect.field === 'owner' && effect.state === 'given')
        out.note(`${describeEffect(effect)} To have no owner, clear it once more.`);
  }
}

const edit = (session: Session, entity: string, changes: Change[]) =>
  fromCache(session, () =>
    session.call('metadata.edit', { targets: [{ cluster: session.cluster, entity }], changes }),
  );

const tagging = (value: boolean) => async (session: Session, entity: string, tags: string[]) => {
  const changes = [...new Set(tags)].map((tag) => ({ field: tagField(tag), value }));
  const result = await edit(session, entity, changes);
  const found = await session.call('entities.get', { cluster: session.cluster, entity });
  const now = found.tags.length > 0 ? `is tagged ${tagsOf(found)}` : 'has no tags';
  const code = await report(session, result, `${entity} ${now}.`);
  await warnOfUnknownField(session, result, changes);
  // Tags keep their case, so `untag orders pii` leaves PII.
  if (result.events.length === 0) session.out.note(`${entity} ${now}.`);
  return code;
};

async function set(session: Session, entity: string, typed: string, text: string): Promise<number> {
  const field = typed.trim();
  const term = /^term:(?!\/\/)(.+)$/s.exec(entity)?.[1];
  if (term !== undefined && (field === 'parent' || field === 'steward')) {
    // The glossary checks that a parent exists and closes no circle.
    const draft = { cluster: session.cluster, name: term, [field]: text };
    return report(
      session,
      await fromCache(session, () => session.call('terms.save', draft)),
      `Set ${field} of ${entity}.`,
    );
  }
  const isOfTag = entity.startsWith('tag:') && (field === 'sensitive' || field === 'spreads');
  const isFlag = (isMemberField(field) || isOfTag) && /^(true|false)$/i.test(text);
  const value = isFlag ? text.toLowerCase() === 'true' : text.trim() || null;
  const result = await edit(session, entity, [{ field, value }]);
  const code = await report(session, result, `${value === null ? 'Cleared' : 'Set'} ${field} of ${entity}.`);
  await warnOfUnknownField(session, result, [{ field, value }]);
  if (value === null && field.toLowerCase() === 'owner') await noteRuledOwner(session, result);
  if (value !== null && !isTextField(field.toLowerCase()) && !isMemberField(field) && !isOfTag)
    session.out.note(`${field} is kept as a field of your own. Built in: ${TEXT_FIELDS.join(', ')}.`);
  return code;
}

async function undo(session: Session, decision: string): Promise<number> {
  const { call, cluster } = session;
  const result = await fromCache(session, () => call('metadata.undo', { cluster, decision }));
  return report(session, result, `Undid the edit of ${result.entities.map(typedName).join()}.`);
}

async function erase(
  session: Session,
  decision: string,
  { everywhere }: { everywhere?: boolean },
): Promise<number> {
  const { call, cluster, confirm } = session;
  const scope = everywhere ? ', and of every edit with the same value,' : '';
  await confirm(`Erase the value of edit ${decision}${scope} for everyone? This cannot be undone.`);
  const result = await fromCache(session, () => call('metadata.erase', { cluster, decision, everywhere }));
  const code = await report(session, result, `Erased it from ${listOf(result.entities.map(typedName))}.`);
  const remain = copiesRemain(result.copies);
  if (remain) session.out.problem(remain, 'warning');
  session.out.note(
    'The brokers keep the old record until they compact the topic. If it was a secret, change it.',
  );
  return code;
}

export function addEditCommands(program: Command): void {
  program
    .command('tag <entity> <tag...>')
    .description('add tags')
    .addHelpText('after', ENTITY_HELP + examples('tag orders PII tier-1', "tag 'orders#value.email' PII"))
    .action(withSession(tagging(true)));

  program
    .command('untag <entity> <tag...>')
    .description('remove tags')
    .addHelpText('after', ENTITY_HELP + examples('untag orders deprecated'))
    .action(withSession(tagging(false)));

  program
    .command('set <entity> <field> <value>')
    .summary('set a field, or clear it with ""')
    .description(`Set ${TEXT_FIELDS.join(', ')} or a field of your own. An empty value clears it.`)
    .addHelpText(
      'after',
      ENTITY_HELP +
        examples(
          'set orders owner payments',
          'set group:billing description "Sends the invoices"',
          'set orders sla ""',
          'set -- orders description "- starts with a dash"',
        ),
    )
    .action(withSession(set));

  program
    .command('undo <id>')
    .description('bring back what an edit replaced; `history` gives its id')
    .addHelpText('after', examples('undo 0193f6c2-7b1e-7c55-a3d4-5e0c1f2a9b77'))
    .action(withSession(undo));

  program
    .command('erase <id>')
    .description("remove an edit's value for everyone, such as a pasted secret")
    .option('--everywhere', 'also from other fields and entities that were given the same value')
    .addHelpText('after', examples('erase 0193f6c2-7b1e-7c55-a3d4-5e0c1f2a9b77 --yes'))
    .action(withSession(erase));
}
