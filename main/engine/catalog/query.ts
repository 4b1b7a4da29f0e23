import type { SqlParams } from '../store/store.ts';

const FILTERS = ['tag', 'owner', 'service', 'sla', 'sensitivity', 'cluster', 'kind'] as const;

/** Words and filters, all of which must match. Case never matters. */
export interface Query<Own extends string = never> {
  words: string[];
  filters: { name: (typeof FILTERS)[number] | Own; value: string }[];
}

const MAX_TERMS = 32;
const termOf = (names: string[]) =>
  new RegExp(`(?:(${names.join('|')}):)?(?:"((?:[^"]|"")*)"?|([^\\s"]*))`, 'gi');

/** `own` are filters that only the caller's table has. */
export function parseQuery<Own extends string = never>(text: string, own: Own[] = []): Query<Own> {
  const names = [...FILTERS, ...own];
  const query: Query<Own> = { words: [], filters: [] };
  const terms = [...text.replace(/\p{Cc}/gu, ' ').matchAll(termOf(names))].filter(([whole]) => whole !== '');
  for (const [, filter, quoted, bare] of terms.slice(0, MAX_TERMS)) {
    const value = quoted?.replaceAll('""', '"') ?? bare ?? '';
    const name = names.find((each) => each === filter?.toLowerCase());
    if (name) query.filters.push({ name, value: value.toLowerCase() });
    else if (value) query.words.push(value);
  }
  return query;
}

/** Short, and of characters that JSON does not escape. */
const isPlain = (word: string) => /^[ !#-[\]-~]{1,1000}$/.test(word);

/** For LIKE with the escape `\`. It refuses a long pattern, so only the start counts. */
export const likeLiteral = (text: string): string => text.slice(0, 1000).replace(/[%_\\]/g, '\\$&');

/** For MATCH, where it then stands for itself. */
export const phraseOf = (word: string): string => `"${word.replaceAll('"', '""')}"`;

/** Whether it asks for something that only people give an entity. */
export const asksForNotes = ({ filters }: Query): boolean =>
  filters.some(({ name }) => name !== 'cluster' && name !== 'kind');

/** Collects the conditions of a WHERE clause. What people typed goes in only as a bound value. */
export class Conditions {
  readonly params: SqlParams = {};
  readonly #parts: string[] = [];

  bind(value: SqlParams[string]): string {
    const name = `p${Object.keys(this.params).length}`;
    this.params[name] = value;
    return `@${name}`;
  }

  add(condition: string): this {
    this.#parts.push(`(${condition})`);
    return this;
  }

  get sql(): string {
    return this.#parts.join(' AND ') || 'TRUE';
  }

  contains(column: string, word: string): string {
    // LIKE ignores the case of ASCII alone, but needs no call into JavaScript for each row.
    if (isPlain(word)) return `${column} LIKE ${this.bind(`%${likeLiteral(word)}%`)} ESCAPE '\\'`;
    return `instr(fold(${column}), ${this.bind(word.toLowerCase())})`;
  }

  /** The trigram index finds any substring of three characters or more; shorter ones need a scan. */
  matches(index: string, rowId: string, column: string, word: string): string {
    if ([...word].length < 3) return this.contains(column, word);
    return `${rowId} IN (SELECT rowid FROM ${index} WHERE ${index} MATCH ${this.bind(phraseOf(word))})`;
  }

  /** For a query over connections `c` and, if there is a `kind`, annotations `a`. A filter with no value asks for any. */
  addFilters({ filters }: Query, kind: string | null): this {
    for (const { name, value } of filters) {
      const equals = (column: string) =>
        value ? `fold(${column}) = ${this.bind(value)}` : `${column} NOT NULL`;
      if (name === 'cluster') this.add(equals('c.name'));
      else if (kind === null) this.add('FALSE');
      else if (name === 'kind') this.add(equals(kind));
      else {
        // Most rows are ruled out before their JSON is parsed.
        if (isPlain(value)) this.add(this.contains('a.metadata', value));
        this.add(
          name === 'tag'
            ? `EXISTS (SELECT 1 FROM json_each(a.metadata, '$.tags') t WHERE ${equals('t.value')})`
            : equals(`a.metadata ->> '${name}'`),
        );
      }
    }
    return this;
  }

  /** For a query over ENTITY_TABLES. A word may be in the name or in what people wrote. */
  addEntityQuery(query: Query): this {
    for (const word of query.words) {
      const inName = this.matches('cache_name_search', 'e.id', 'e.name', word);
      this.add(`${inName} OR ${this.matches('annotation_search', 'a.id', 'a.text', word)}`);
    }
    return this.addFilters(query, 'e.kind');
  }
}

export const ENTITY_TABLES = `cache_entities e
  JOIN connections c ON c.id = e.connection
  LEFT JOIN annotations a ON a.workspace = c.workspace AND a.subject = e.subject`;
