import type { Use } from './compilation.ts';
import { joinBalanced } from './compile-expression.ts';
import type { TopicTable } from './scope.ts';
import type { Stage } from './selection.ts';
import type { Slot } from './slots.ts';

export const slotsIn = (table: TopicTable, uses: Use[]): Slot[] => [
  ...new Set(uses.flatMap((use) => (use?.table === table && use.slot ? [use.slot] : []))),
];

export const stageOf = (table: TopicTable, uses: Use[], sql: string): Stage => ({
  table: table.id,
  slots: slotsIn(table, uses),
  sql,
});

export const filterOf = (table: TopicTable, uses: Use[], terms: string[]): Stage =>
  stageOf(table, uses, `SELECT n FROM ${table.id} WHERE ${joinBalanced(terms, 'AND')}`);
