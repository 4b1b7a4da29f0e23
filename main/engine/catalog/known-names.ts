import { formatSome } from '../../../shared/format.ts';
import { namedId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import { BUILT_IN_TAGS } from '../../../shared/metadata/sensitive.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Store } from '../store/store.ts';

/** Kinds that no edit by name may bring into being, so an unknown name is a typo. */
export const CLOSED_KINDS = ['tag', 'rule', 'environment'];

/** Those that were written about come first, so that their spelling wins. */
export function knownNames(store: Store, connections: Connection[], kind: string): string[] {
  const select = (sql: string) =>
    connections.flatMap(({ workspace }) =>
      store.all<{ name: string }>(sql, { workspace, kind }).map(({ name }) => name),
    );
  const written = select('SELECT name FROM annotations WHERE workspace = @workspace AND kind = @kind');
  if (kind === 'rule') return written;
  const inUse =
    kind === 'tag'
      ? [
          ...BUILT_IN_TAGS,
          ...select(
            "SELECT DISTINCT t.value AS name FROM annotations a, json_each(a.metadata, '$.tags') t WHERE workspace = @workspace",
          ),
        ]
      : [
          ...connections.flatMap(({ environment }) => environment ?? []),
          ...select(
            `SELECT DISTINCT value ->> '$' AS name FROM fields
             WHERE workspace = @workspace AND field = @kind AND json_type(value) = 'text'`,
          ),
        ];
  return [...new Set([...written, ...inUse])];
}

export function knownId(store: Store, connections: Connection[], kind: string, typed: string): string {
  const names = knownNames(store, connections, kind);
  const isAlike = (name: string) => name.toLowerCase() === typed.toLowerCase();
  // A tag's letter case never matters.
  const name = kind !== 'tag' && names.includes(typed) ? typed : names.find(isAlike);
  if (name !== undefined) return namedId(kind, name);
  fail(
    'not-found',
    `No ${kind} named ${typed} is known.`,
    `${names.length > 0 ? `There is: ${formatSome(names, 8)}. ` : ''}If you mean a new one, give its id: ${namedId(kind, typed)}`,
  );
}
