import type { Use } from './compilation.ts';
import { isAggregate } from './compile-call.ts';
import { joinBalanced, type Expressions } from './compile-expression.ts';
import type { Span } from './mistakes.ts';
import { pushdownOf } from './pushdown.ts';
import { canSplit, PartialAggregates } from './reduction.ts';
import {
  isTopicField,
  sameName,
  type DerivedColumn,
  type Field,
  type Table,
  type TopicTable,
} from './scope.ts';
import type { SelectionPlan } from './selection.ts';
import { filterOf, slotsIn, stageOf } from './stages.ts';
import { partsOf, termsOf, type Expr, type Query, type ResultColumn, type Select } from './syntax.ts';

const STAR_COLUMNS = ['partition', 'offset', 'timestamp', 'key', 'value', 'headers'];
const MAX_COLUMNS = 200;

/** One read of a topic, whose rows fill a table of the query's database. */
export interface Scan {
  topic: string;
  table: string;
  columns: string[];
  selection: SelectionPlan;
  ordered: boolean;
  /** A SELECT that gives fewer rows of the same shape, from which the query gets the same answer. */
  shrink?: string;
  /** The read may end once the table has this many rows, counted after shrinking. */
  enough?: number;
}

export interface Compiled {
  /** Each column `cN` is followed by `wN`, its JSON where the value alone does not say it. */
  sql: string;
  columns: (DerivedColumn & { field?: Field })[];
  /** Its rows are those of its one scan, so they need no second step. */
  streams: boolean;
}

export type Tail = Pick<Query, 'orderBy' | 'limit' | 'offset'>;

type Output = { name: string; expr: Expr };

export const limitSql = ({ limit, offset }: Tail) =>
  limit === null ? '' : ` LIMIT ${limit} OFFSET ${offset}`;
const clause = (keyword: string, terms: string[]) => (terms.length > 0 ? ` ${keyword} ${terms.join()}` : '');

/** The column that a number in GROUP BY or ORDER BY stands for. */
export function positionOf(
  compiler: Pick<Expressions, 'scope'>,
  term: Expr,
  count: number,
): number | undefined {
  if (term.kind !== 'number' || term.truth !== undefined || !/^-?\d+$/.test(term.digits)) return undefined;
  const position = Number(term.digits);
  if (position < 1 || position > count)
    compiler.scope.fail(
      term,
      `The result has no column ${term.digits}`,
      `Write a number from 1 to ${count}.`,
    );
  return position - 1;
}

/** Compiles one SELECT whose tables are in scope already, and plans the reads of the topics among them. */
export class SelectCompiler {
  readonly #compiler: Expressions;
  readonly #select: Select;
  readonly #tail: Tail;
  readonly #outputs: Output[];
  readonly #groups: Expr[];
  readonly #having: Expr | null;
  readonly #orderBy: Tail['orderBy'];
  /** The terms that each topic's scanner tests. */
  readonly #pushed = new Map<Table, { term: Expr; sql: string; uses: Use[] }[]>();

  constructor(compiler: Expressions, select: Select, tail: Tail) {
    const { scope } = compiler;
    this.#compiler = compiler;
    this.#select = select;
    this.#tail = tail;
    this.#outputs = select.columns.flatMap((column) => this.#outputsOf(column));
    if (this.#outputs.length > MAX_COLUMNS)
      scope.fail(select, 'There are too many columns', `Select at most ${MAX_COLUMNS}.`);
    for (const { expr, name } of select.columns.toReversed())
      if (expr && name) scope.aliases.set(name.toLowerCase(), expr);
    this.#groups = select.groupBy.map((term) => this.#meaning(term, false));
    this.#having = select.having && scope.expand(select.having);
    this.#orderBy = tail.orderBy.map((ordering) => ({ ...ordering, by: this.#meaning(ordering.by, true) }));
  }

  /** `outermost` says that its rows go straight to the caller. `sources` has the SQL of each table. */
  compile(sources: string[], outermost: boolean, scans: Scan[]): Compiled {
    const compiler = this.#compiler;
    const { shared, scope } = compiler;
    const { distinct } = this.#select;
    const { from, conditions } = this.#from(sources);
    const exprs = [
      ...this.#outputs.map(({ expr }) => expr),
      ...this.#groups,
      ...this.#orderBy.map(({ by }) => by),
      ...(this.#having ? [this.#having] : []),
    ];
    const aggregated = this.#groups.length > 0 || exprs.flatMap(partsOf).some(isAggregate);
    if (this.#having && !aggregated)
      scope.fail(this.#having, 'HAVING needs GROUP BY or an aggregate', 'Test single records with WHERE.');
    const [table, ...joined] = scope.tables;
    const alone =
      table?.kind === 'topic' && joined.length === 0 && conditions.length === 0 && this.#isLocal(exprs)
        ? table
        : null;
    const partial =
      alone && (aggregated ? canSplit(exprs) : distinct) ? new PartialAggregates(compiler) : null;
    compiler.splitAggregate = partial && ((call) => partial.split(call));

    const written = (expr: Expr) => compiler.readAs(expr, shared.spelling);
    const pairs = this.#outputs.map(({ expr }) => [compiler.term(expr), written(expr)] as const);
    const list = pairs.map(([value, json = 'NULL'], at) => `${value} c${at},${json} w${at}`).join();
    const groups = compiler.within('GROUP BY', () =>
      this.#groups.flatMap((expr) => [compiler.term(expr), written(expr) ?? []].flat()),
    );
    const having = this.#having ? ` HAVING ${compiler.sql(this.#having)}` : '';
    const order = shared.apart(() => compiler.orderings(this.#orderBy, { exact: true }));
    shared.uses.push(...order.uses);

    const { limit, offset } = this.#tail;
    const needed = limit === null ? undefined : limit + offset;
    const plain = alone !== null && !aggregated && !distinct;
    const streams = outermost && plain && order.made === '';
    for (const each of scope.tables) {
      if (each.kind !== 'topic') continue;
      const scan = this.#scanOf(each);
      scans.push(scan);
      if (partial) {
        this.#reduce(
          scan,
          each,
          partial,
          aggregated ? groups : pairs.flat().filter((sql) => sql !== undefined),
        );
        if (!aggregated && order.made === '') scan.enough = needed;
      } else if (plain && order.made === '') scan.enough = needed;
      else if (plain && needed !== undefined) {
        const best = `FROM ${each.id}${order.made} LIMIT ${needed}`;
        Object.assign(scan, { ordered: false, shrink: `SELECT ${scan.columns.join()} ${best}` });
        scan.selection.shortlist = stageOf(each, order.uses, `SELECT n ${best}`);
      }
      if (streams) scan.selection.projection = stageOf(each, shared.uses, `SELECT ${list} FROM ${each.id}`);
    }

    // Each loop of the query asks whether it may go on.
    const ticks = scope.tables.map(
      ({ kind, id }) => `tick(${kind === 'topic' ? `${id}.n` : `typeof(${id}.c0)`})`,
    );
    const where = ` WHERE ${joinBalanced([...(ticks.length > 0 ? ticks : ['tick()']), ...conditions], 'AND')}`;
    return {
      sql: `SELECT ${distinct ? 'DISTINCT ' : ''}${list}${from}${where}${clause('GROUP BY', groups)}${having}${order.made}${limitSql(this.#tail)}`,
      columns: this.#outputs.map(({ name, expr }, at) => ({
        name,
        time: compiler.isTime(expr),
        aggregate: partsOf(expr).some((part) => this.#holdsAggregate(part)),
        written: pairs[at]?.[1] !== undefined,
        field: compiler.field(expr),
      })),
      streams,
    };
  }

  #holdsAggregate(expr: Expr): boolean {
    const field = this.#compiler.field(expr);
    return field && !isTopicField(field)
      ? field.column.aggregate && this.#groups.length === 0
      : isAggregate(expr);
  }

  #outputsOf({ expr, name, start, end }: ResultColumn): Output[] {
    const { scope } = this.#compiler;
    if (expr) return [{ expr, name: name ?? scope.text.slice(start, end) }];
    const span: Span = { start, end };
    const tables = scope.tables.filter((table) => name === null || sameName(table.name, name));
    if (tables.length === 0) scope.fail(span, 'There is no such table for this *', 'Name a topic with FROM.');
    return tables.flatMap((table) =>
      (table.kind === 'topic' ? STAR_COLUMNS : table.columns.map((column) => column.name)).map(
        (column, at) => ({
          name: tables.length > 1 && table.name ? `${table.name}.${column}` : column,
          expr: {
            kind: 'name',
            root: column,
            steps: [],
            quoted: false,
            args: [],
            star: [table.id, at],
            ...span,
          },
        }),
      ),
    );
  }

  /** What a term of GROUP BY or ORDER BY stands for. In ORDER BY an alias comes before a column, as in SQLite. */
  #meaning(term: Expr, aliasFirst: boolean): Expr {
    const { scope } = this.#compiler;
    if (term.kind === 'collate')
      return { ...term, args: term.args.map((arg) => this.#meaning(arg, aliasFirst)) };
    const numbered = this.#outputs[positionOf(this.#compiler, term, this.#outputs.length) ?? -1];
    if (numbered) return numbered.expr;
    const bare = term.kind === 'name' && term.steps.length === 0 && (aliasFirst || !scope.own(term));
    const named = bare ? this.#outputs.find(({ name }) => sameName(name, term.root)) : undefined;
    return named?.expr ?? scope.expand(term);
  }

  /** Whether these give the same for a record wherever and however often they are computed. */
  #isLocal(exprs: Expr[]): boolean {
    return exprs.flatMap(partsOf).every((part) => {
      if (part.kind === 'name') return this.#compiler.scope.own(part) !== undefined;
      if (part.kind === 'call') return !part.over && part.name !== 'random';
      return part.kind !== 'collate' && !('query' in part && part.query);
    });
  }

  /** Hands each term that reads one topic to its scanner, unless a LEFT JOIN needs the records that fail it. */
  #from(sources: string[]): { from: string; conditions: string[] } {
    const compiler = this.#compiler;
    const { shared, scope } = compiler;
    const { from: items, where } = this.#select;
    const inner = scope.tables.filter((_, at) => !items[at]?.left);
    const rest = (condition: Expr | null, name: string, allowed: Table[]) =>
      termsOf(condition && scope.expand(condition)).flatMap((term) => {
        const { made: sql, uses } = shared.apart(() => compiler.within(name, () => compiler.sql(term)));
        const table = uses.length > 0 ? uses[0]?.table : scope.tables.length === 1 ? allowed[0] : undefined;
        if (table?.kind === 'topic' && allowed.includes(table) && uses.every((use) => use?.table === table)) {
          this.#pushed.set(table, [...(this.#pushed.get(table) ?? []), { term, sql, uses }]);
          return [];
        }
        shared.uses.push(...uses);
        return [sql];
      });
    const joins = items.map(({ left, on }, at) => {
      const terms = rest(on, 'ON', left ? scope.tables.slice(at, at + 1) : inner);
      const join = at === 0 ? 'FROM' : left ? 'LEFT JOIN' : 'JOIN';
      return ` ${join} ${sources[at]}${terms.length > 0 ? ` ON ${joinBalanced(terms, 'AND')}` : ''}`;
    });
    return { from: joins.join(''), conditions: rest(where, 'WHERE', inner) };
  }

  #scanOf(table: TopicTable): Scan {
    const { uses } = this.#compiler.shared;
    const pushed = this.#pushed.get(table) ?? [];
    const slots = slotsIn(table, uses).map(({ name }) => name);
    const columns = slots.length > 0 ? slots : ['n'];
    const selection: SelectionPlan = {
      pushdown: pushdownOf(
        this.#compiler,
        pushed.map(({ term }) => term),
      ),
      projection: stageOf(table, uses, `SELECT ${columns.join()} FROM ${table.id}`),
    };
    if (pushed.length > 0)
      selection.filter = filterOf(
        table,
        pushed.flatMap((each) => each.uses),
        pushed.map(({ sql }) => sql),
      );
    return { topic: table.topic, table: table.id, columns, selection, ordered: true };
  }

  #reduce(scan: Scan, table: TopicTable, { parts, keys, uses }: PartialAggregates, groups: string[]): void {
    const grouped = (results: string[]) =>
      `SELECT ${[...scan.columns, ...results].join()} FROM ${table.id}${clause('GROUP BY', [...groups, ...keys])}`;
    scan.selection.projection = stageOf(
      table,
      [...this.#compiler.shared.uses, ...uses],
      grouped(parts.map(({ first }) => first)),
    );
    scan.shrink = grouped(parts.map(({ merge }) => merge));
    scan.columns = [...scan.columns, ...parts.map(({ name }) => name)];
    scan.ordered = false;
  }
}

/** Where a result has the position of a record. */
export function recordColumns({ columns }: Compiled) {
  const fields = columns.map(({ field }) => (isTopicField(field) ? field : undefined));
  const offset = fields.findIndex((field) => field?.column === 'offset');
  const table = fields[offset]?.table;
  const partition = fields.findIndex((field) => field?.column === 'partition' && field.table === table);
  return table && partition >= 0 ? { topic: table.topic, partition, offset } : null;
}
