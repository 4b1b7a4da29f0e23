import { synonymOf, termField } from '../../../shared/metadata/fields.ts';
import { namedId } from '../../../shared/ids.ts';
import type { Store } from '../store/store.ts';

/** The range is spelled as in the index, which SQLite would not use otherwise. */
const LINKS = `fields INDEXED BY fields_linking_terms
  WHERE workspace = @workspace AND field >= 'term:' AND field < 'term;' AND value = 'true'`;

export const linkCounts = (store: Store, workspace: number | null) =>
  store.all<{ field: string; count: number }>(
    `SELECT field, count(*) AS count FROM ${LINKS} GROUP BY field`,
    {
      workspace,
    },
  );

export const linkedTo = (store: Store, workspace: number | null, term: string): string[] =>
  store
    .all<{ subject: string }>(`SELECT subject FROM ${LINKS} AND field = @field ORDER BY subject`, {
      workspace,
      field: termField(term),
    })
    .map(({ subject }) => subject);

/** The words that find what is linked to a term: its name and synonyms, or none once it is deleted. */
export function wordsOfTerm(store: Store, workspace: number, term: string): string[] {
  const rows = store.all<{ field: string; value: string }>(
    'SELECT field, value FROM fields WHERE workspace = @workspace AND subject = @id',
    { workspace, id: namedId('term', term) },
  );
  if (rows.some(({ field, value }) => field === 'exists' && value === 'false')) return [];
  return [term, ...rows.flatMap(({ field, value }) => (value === 'true' && synonymOf(field)) || [])];
}
