import type { SavedQuery } from '../../../shared/contract/sql.ts';
import { fail } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';

const SELECT = 'SELECT name, query, saved_at AS savedAt FROM saved_queries';

export const listQueries = ({ store }: Context): SavedQuery[] =>
  store.all(`${SELECT} ORDER BY fold(name), name`);

const find = ({ store }: Context, name: string) =>
  store.get<SavedQuery>(`${SELECT} WHERE name = :name`, { name });

export const getQuery = (context: Context, name: string): SavedQuery =>
  find(context, name) ??
  fail('unknown-query', `There is no saved query "${name}".`, 'The command `queries` lists them.');

function failOnTaken(name: string): never {
  fail('query-exists', `Another query is saved as "${name}".`, 'Choose another name, or replace that query.');
}

export function saveQuery(context: Context, name: string, query: string, replace: boolean): SavedQuery {
  const saved = { name, query, savedAt: context.now() };
  context.store.transaction(() => {
    if (!replace && (find(context, name)?.query ?? query) !== query) failOnTaken(name);
    context.store.run('INSERT OR REPLACE INTO saved_queries VALUES (:name, :query, :savedAt)', saved);
  });
  return saved;
}

export function renameQuery(context: Context, name: string, to: string): SavedQuery {
  return context.store.transaction(() => {
    const saved = getQuery(context, name);
    if (to !== name && find(context, to)) failOnTaken(to);
    context.store.run('UPDATE saved_queries SET name = :to WHERE name = :name', { name, to });
    return { ...saved, name: to };
  });
}

export function deleteQuery(context: Context, name: string): SavedQuery {
  return context.store.transaction(() => {
    const saved = getQuery(context, name);
    context.store.run('DELETE FROM saved_queries WHERE name = :name', { name });
    return saved;
  });
}
