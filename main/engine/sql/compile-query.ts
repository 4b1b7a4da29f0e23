import { Compilation } from './compilation.ts';
import { Expressions } from './compile-expression.ts';
import {
  limitSql,
  positionOf,
  SelectCompiler,
  type Compiled,
  type Scan,
  type Tail,
} from './compile-select.ts';
import { sameName, Scope } from './scope.ts';
import type { FromItem, Query, Select } from './syntax.ts';

const MAX_SELECTS = 60;
const MAX_TABLES = 8;
const NO_TAIL: Tail = { orderBy: [], limit: null, offset: 0 };

/** A query of WITH. It is compiled when it is first used, so that an unused one reads nothing. */
interface Named {
  definition: Query['named'][number];
  visible: Named[];
  compiled?: { id: string; columns: Compiled['columns']; selects: number };
}

/** Whether rows anywhere in a query are compared with each other. */
const mergesRows = (node: unknown): boolean =>
  typeof node === 'object' &&
  node !== null &&
  Object.entries(node).some(
    ([name, value]) =>
      (name === 'distinct' && value === true) ||
      ((name === 'groupBy' || name === 'rest') && (value as unknown[]).length > 0) ||
      mergesRows(value),
  );

/** Turns a whole query into reads of topics, and SQL over the tables that they fill. */
export class QueryCompiler {
  readonly shared = new Compilation();
  readonly scans: Scan[] = [];
  readonly #text: string;
  readonly #definitions: string[] = [];
  #visible: Named[] = [];
  #selects = 0;
  #ids = 0;

  constructor(text: string) {
    this.#text = text;
    this.shared.subquery = (query, outer, exists) => {
      const { sql, columns } = this.#query(query, outer, false);
      if (exists) return sql;
      if (columns.length > 1)
        outer.fail(query.first, 'This subquery must give one column', 'Select only one.');
      return `SELECT c0 FROM (${sql})`;
    };
  }

  compile(query: Query): Compiled {
    if (mergesRows(query)) this.shared.spelling = 'identity';
    const compiled = this.#query(query, null, true);
    const named = this.#definitions.length > 0 ? `WITH ${this.#definitions.join()} ` : '';
    return { ...compiled, sql: named + compiled.sql };
  }

  #query(query: Query, outer: Scope | null, outermost: boolean): Compiled {
    const before = this.#visible;
    for (const definition of query.named)
      this.#visible = [{ definition, visible: this.#visible }, ...this.#visible];
    const compiled =
      query.rest.length > 0
        ? this.#compound(query, outer)
        : this.#select(query.first, query, outer, outermost);
    this.#visible = before;
    return compiled;
  }

  #compound(query: Query, outer: Scope | null): Compiled {
    const scope = new Scope(this.#text, outer);
    const first = this.#select(query.first, NO_TAIL, outer, false);
    const columns = first.columns.map(({ field, ...column }) => column);
    let { sql } = first;
    for (const { op, select } of query.rest) {
      const next = this.#select(select, NO_TAIL, outer, false);
      if (next.columns.length !== columns.length)
        scope.fail(
          select,
          `Each side of ${op} needs the same number of columns`,
          `Select ${columns.length} here.`,
        );
      for (const [at, column] of columns.entries()) {
        column.time &&= next.columns[at]?.time ?? false;
        column.written ||= next.columns[at]?.written ?? false;
      }
      sql += ` ${op} ${next.sql}`;
    }
    const orderings = query.orderBy.map(({ by, direction }) => {
      const typed =
        by.kind === 'name' && by.steps.length === 0 ? by.root : this.#text.slice(by.start, by.end);
      const at =
        positionOf({ scope }, by, columns.length) ?? columns.findIndex(({ name }) => sameName(name, typed));
      if (at < 0) scope.fail(by, 'This is not a column of the result', "Order by a column's name or number.");
      return `${2 * at + 1}${direction}`;
    });
    const order = orderings.length > 0 ? ` ORDER BY ${orderings.join()}` : '';
    return { sql: sql + order + limitSql(query), columns, streams: false };
  }

  #select(select: Select, tail: Tail, outer: Scope | null, outermost: boolean): Compiled {
    const scope = new Scope(this.#text, outer);
    const sources = select.from.map((item) => this.#addTable(scope, item));
    if (++this.#selects > MAX_SELECTS || sources.length > MAX_TABLES)
      scope.fail(
        select,
        'The query is too complex',
        `Use at most ${MAX_SELECTS} SELECTs, of ${MAX_TABLES} tables each.`,
      );
    return new SelectCompiler(new Expressions(this.shared, scope), select, tail).compile(
      sources,
      outermost,
      this.scans,
    );
  }

  #addTable(scope: Scope, item: FromItem): string {
    const { source, alias } = item;
    const id = `t${this.#ids++}`;
    const name = alias ?? (typeof source === 'string' ? source : '');
    if (typeof source !== 'string') {
      const { sql, columns } = this.#query(source, scope.outer, false);
      scope.tables.push({ kind: 'derived', id, name, columns });
      // The OFFSET keeps SQLite from copying its expressions into the outer query, which can grow exponentially.
      return `(SELECT * FROM (${sql}) LIMIT -1 OFFSET 0) ${id}`;
    }
    const named = this.#visible.find(({ definition }) => sameName(definition.name, source));
    if (!named) {
      if (!/^[\w.-]{1,249}$/.test(source) && !source.startsWith('kafka://'))
        scope.fail(
          item,
          'No topic can have this name',
          'A name has only letters, digits, dots, dashes and underscores.',
        );
      scope.tables.push({ kind: 'topic', id, name, topic: source, slots: new Map() });
      return id;
    }
    // SQLite expands it at each use.
    this.#selects += named.compiled?.selects ?? 0;
    named.compiled ??= this.#define(scope, named);
    scope.tables.push({ kind: 'derived', id, name, columns: named.compiled.columns });
    return `${named.compiled.id} ${id}`;
  }

  #define(scope: Scope, { definition, visible }: Named): NonNullable<Named['compiled']> {
    const [before, selectsBefore] = [this.#visible, this.#selects];

    const itself = definition.query.rest
      .flatMap(({ select }) => select.from)
      .find(({ source }) => source === definition.name);
    if (itself)
      scope.fail(
        itself,
        'Recursive queries are not supported',
        'If this is a topic, give WITH another name.',
      );
    this.#visible = visible;
    const { sql, columns } = this.#query(definition.query, null, false);
    this.#visible = before;
    if (definition.columns.length > 0 && definition.columns.length !== columns.length)
      scope.fail(definition, 'The names do not match the columns', `Give ${columns.length}.`);
    const id = `q${this.#ids++}`;
    this.#definitions.push(`${id} AS MATERIALIZED (${sql})`);
    return {
      id,
      columns: columns.map((column, at) => ({ ...column, name: definition.columns[at] ?? column.name })),
      selects: this.#selects - selectsBefore,
    };
  }
}
