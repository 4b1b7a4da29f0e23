const WRITTEN_TABLE = /\b(?:INTO|(?<!DO )UPDATE(?: OR \w+)?|DELETE\s+FROM)\s+(?:\w+\.)?"?(\w+)/g;
const REMOVES = /\b(?:DELETE|REPLACE)\b/;
const PARENT = /\bREFERENCES (\w+)(?: ?\([^)]*\))? ON DELETE/g;

const captured = (sql: string, pattern: RegExp) => [...sql.matchAll(pattern)].map(([, name = '']) => name);

/** Only a write that removes rows sets off a cascade, so it has a name of its own. */
const removal = (table: string) => `-${table}`;

/** What a statement does: the names of the tables that it writes, and of its removals. */
export const writesOf = (sql: string): string[] =>
  captured(sql, WRITTEN_TABLE).flatMap((table) => (REMOVES.test(sql) ? [table, removal(table)] : table));

/** Every table that a statement reads is among these. */
export const wordsOf = (sql: string): string[] => sql.match(/\w+/g) ?? [];

/** A row of `sqlite_schema`. */
export interface Definition {
  type: string;
  table: string;
  sql: string;
}

type Effect = [cause: string, write: string];

/** Which writes may bring about others: by a trigger, by a cascade, or in a view. */
function effectsOf({ type, table, sql }: Definition): Effect[] {
  if (type === 'trigger') return writesOf(sql.slice(sql.indexOf('BEGIN'))).map((write) => [table, write]);
  if (type === 'view') return wordsOf(sql).map((word) => [word, table]);
  return captured(sql, PARENT).flatMap((parent) =>
    [table, removal(table)].map((write): Effect => [removal(parent), write]),
  );
}

/** In which order the tables were last written through one connection. */
export class WriteLog {
  readonly #readSchema: () => Definition[];
  readonly #lastWrites = new Map<string, number>();
  #effects: Map<string, Effect[]> | undefined;
  #count = 0;

  constructor(readSchema: () => Definition[]) {
    this.#readSchema = readSchema;
  }

  get count(): number {
    return this.#count;
  }

  note(writes: string[]): void {
    for (const write of writes) this.#lastWrites.set(write, ++this.#count);
  }

  forgetSchema(): void {
    this.#effects = undefined;
  }

  /** The tables and views that may have changed since the log had that count. */
  since(count: number, ignored: string[]): Set<string> {
    const changed = new Set<string>();
    const skipped = new Set(ignored.flatMap((table) => [table, removal(table)]));
    for (const [write, last] of this.#lastWrites) if (last > count && !skipped.has(write)) changed.add(write);
    // The loop also visits what it adds.
    for (const write of changed) {
      this.#effects ??= Map.groupBy(this.#readSchema().flatMap(effectsOf), ([cause]) => cause);
      for (const [, effect] of this.#effects.get(write) ?? []) changed.add(effect);
    }
    return changed;
  }
}
