import { Compilation } from './compilation.ts';
import { Expressions } from './compile-expression.ts';
import { PATTERN_REMEDY } from './database.ts';
import { failAt } from './mistakes.ts';
import { parseCondition } from './parse.ts';
import { pushdownOf } from './pushdown.ts';
import { Scope, type TopicTable } from './scope.ts';
import type { SelectionPlan } from './selection.ts';
import { createSelector } from './selector.ts';
import { filterOf } from './stages.ts';
import { termsOf } from './syntax.ts';

export async function checkPatterns(text: string, { patterns }: Compilation): Promise<void> {
  for (const pattern of patterns) {
    if (pattern.kind !== 'text') continue;
    const { RE2JS } = await import('re2js');
    try {
      RE2JS.compile(pattern.value);
    } catch (error) {
      const reason = (error as Error).message.replace('error parsing regexp: ', '');
      failAt(text, pattern, `The pattern is not valid: ${reason}`, PATTERN_REMEDY);
    }
  }
}

export async function compileWhere(text: string): Promise<SelectionPlan> {
  const condition = parseCondition(text);
  const table: TopicTable = { kind: 'topic', id: 't', name: '', topic: '', slots: new Map() };
  const scope = new Scope(text, null);
  scope.tables.push(table);
  const shared = new Compilation();
  const compiler = new Expressions(shared, scope);
  const sql = compiler.within('a condition', () => compiler.sql(condition));
  await checkPatterns(text, shared);
  const plan = {
    filter: filterOf(table, shared.uses, [sql]),
    pushdown: pushdownOf(compiler, termsOf(condition)),
    regexp: shared.patterns.length > 0,
  };
  // What only SQLite objects to is better heard before any record is read.
  (await createSelector(plan)).close();
  return plan;
}
