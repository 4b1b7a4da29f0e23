import { SQL_FUNCTIONS } from '../../../shared/payloads/sql-words.ts';
import type { Compiler } from './compilation.ts';
import { nearest } from './mistakes.ts';
import type { Expr, ExprOf } from './syntax.ts';
import { spanMs } from './time.ts';

type Call = ExprOf<'call'>;

const GROWING = /^(?:concat|concat_ws|printf|format|hex|quote|strftime|group_concat|string_agg)$/;
const MAKES_JSON = /^json_(?:array|object|quote|group_array|group_object)$/;
const READS_JSON = /^json(?:_type|_array_length|_extract)?$/;
const READS_TIME = /^(?:date|time|datetime|julianday|unixepoch|strftime|timediff)$/;
const COLLECTING = /^(?:group_concat|string_agg|json_group_\w+|median|percentile\w*)$/;
/** Buckets count from Monday, 5 January 1970, so that weeks begin on Mondays. */
const FIRST_MONDAY_MS = 4 * 864e5;
const WEEK_MS = 7 * 864e5;

/** With several arguments, min and max are plain functions. */
export const isAggregate = (expr: Expr): boolean =>
  expr.kind === 'call' &&
  !expr.over &&
  SQL_FUNCTIONS.get(expr.name)?.kind === 'aggregate' &&
  !(/^m(?:in|ax)$/.test(expr.name) && expr.args.length > 1);

/** SQLite would count any text, a mask too, as 0 in an average. Read as a number, such text is null. */
export function numericArgument(compiler: Compiler, name: string, arg: Expr): string | undefined {
  if (name === 'min' || name === 'max') return compiler.sortable(arg);
  return /^(?:sum|total|avg|median|percentile\w*)$/.test(name) ? compiler.readAs(arg, 'number') : undefined;
}

/** What `count(DISTINCT path)` counts: numbers that SQLite would round to one stay apart, as in GROUP BY. */
export function countedArgument(compiler: Compiler, { name, distinct }: Call, arg: Expr): string | undefined {
  const identity = name === 'count' && distinct ? compiler.readAs(arg, 'identity') : undefined;
  return identity && `coalesce(CAST(${identity} AS BLOB),${compiler.sql(arg)})`;
}

/** The span of time that a call's first argument spells. */
export function spanOf(compiler: Compiler, call: Call): number {
  const [span = call] = call.args;
  const ms = span.kind === 'text' ? spanMs(span.value) : null;
  return (
    ms ??
    compiler.scope.fail(
      span,
      'This is not a span of time',
      "Write one such as '30s', '5m', '1h', '1d' or '1w'.",
    )
  );
}

function check(compiler: Compiler, call: Call): void {
  const { name, args, over, distinct, filter, orderBy, start } = call;
  const fail = (message: string, remedy: string) =>
    compiler.scope.fail({ start, end: start + name.length }, message, remedy);
  const known = SQL_FUNCTIONS.get(name);
  if (!known) {
    const near = nearest(name, [...SQL_FUNCTIONS.keys()]);
    return fail(
      `There is no function ${name}()`,
      near ? `Did you mean ${near}()?` : 'docs/reference/records/sql.md lists the functions.',
    );
  }
  if (args.length < known.minArgs || args.length > known.maxArgs)
    fail(
      `${name}() cannot take ${args.length} argument${args.length === 1 ? '' : 's'}`,
      `Write ${known.signature}.`,
    );
  if (known.kind === 'window' && !over) fail(`${name}() needs a window`, 'Add OVER (ORDER BY …).');
  if (known.kind === 'scalar' && (over || distinct || filter || orderBy.length > 0))
    fail(`${name}() is not an aggregate`, 'Remove DISTINCT, ORDER BY, FILTER or OVER.');
  if (compiler.noAggregatesIn && (over || isAggregate(call)))
    fail(
      `${name}() cannot be used in ${compiler.noAggregatesIn}`,
      'Test an aggregate with HAVING, or compute it in a subquery.',
    );
  const [format = call] = args;
  if (
    /^(?:printf|format)$/.test(name) &&
    (format.kind !== 'text' || /%[-+ #!,.\d]*(?:\*|\d{4})/.test(format.value))
  )
    compiler.scope.fail(
      format,
      'The format must be plain text, with widths below 1000',
      "Write one such as '%.2f'.",
    );
}

function compileArguments(compiler: Compiler, call: Call): string[] {
  const { name, args } = call;
  const now = `'${new Date(compiler.shared.nowMs).toISOString()}'`;
  return args.map((arg, at) => {
    if (READS_TIME.test(name) && arg.kind === 'text' && arg.value.toLowerCase() === 'now') return now;
    const sql =
      numericArgument(compiler, name, arg) ?? countedArgument(compiler, call, arg) ?? compiler.sql(arg);
    const isName = name.endsWith('object') && at % 2 === 0;
    const readsJson = READS_JSON.test(name) && at === 0;
    const written =
      readsJson || (MAKES_JSON.test(name) && !isName)
        ? compiler.readAs(arg, compiler.shared.spelling)
        : undefined;
    if (written) return `json(coalesce(${written},iif(${sql} IS NULL,NULL,json_quote(${sql}))))`;
    return readsJson ? `json_or_null(${sql})` : sql;
  });
}

function compileAggregate(compiler: Compiler, call: Call): string {
  const { name, distinct, orderBy, filter, over } = call;
  const compile = () => {
    const conditions = filter ? [compiler.sql(filter)] : [];
    // These hold all that they are given, in a loop that no other tick reaches.
    if (COLLECTING.test(name)) conditions.unshift('tick()');
    const inner = `${distinct ? 'DISTINCT ' : ''}${compileArguments(compiler, call).join()}${compiler.orderings(orderBy)}`;
    return `${name}(${inner})${conditions.length > 0 ? ` FILTER (WHERE ${conditions.join(' AND ')})` : ''}`;
  };
  if (!over) return compiler.within('another aggregate', () => compiler.splitAggregate?.(call) ?? compile());
  const keys = over.partitionBy.map((key) => compiler.term(key));
  const partition = keys.length > 0 ? `PARTITION BY ${keys.join()}` : '';
  return `${compile()} OVER (${partition}${compiler.orderings(over.orderBy)} ${over.frame})`;
}

function compileScalar(compiler: Compiler, call: Call): string {
  const { name, args } = call;
  const [first = call, second = call, third] = args;
  const text = (arg: Expr) => `CAST(${compiler.sql(arg)} AS TEXT)`;
  switch (name) {
    case 'any':
      return compiler.anyElement(first, () => compiler.sql(first));
    case 'now':
    case 'ago':
      return `'${new Date(compiler.shared.nowMs - (name === 'ago' ? spanOf(compiler, call) : 0)).toISOString()}'`;
    case 'epoch_ms':
      return compiler.epochMs(first);
    case 'time_bucket': {
      const size = spanOf(compiler, call);
      const origin = size % WEEK_MS === 0 ? FIRST_MONDAY_MS : 0;
      const startMs = `floor((${compiler.epochMs(second)}-${origin})/${size}.0)*${size}+${origin}`;
      return `strftime('%Y-%m-%dT%H:%M:%fZ',(${startMs})/1000.0,'unixepoch')`;
    }
    case 'regexp_extract':
      compiler.shared.patterns.push(second);
      return `regexp_extract(${text(first)},${text(second)},${third ? compiler.sql(third) : 'NULL'})`;
    case 'replace':
      return `bounded_replace(${args.map(text).join()})`;
    default:
      return `${name}(${compileArguments(compiler, call).join()})`;
  }
}

export function compileCall(compiler: Compiler, call: Call): string {
  check(compiler, call);
  const sql =
    call.over || isAggregate(call) ? compileAggregate(compiler, call) : compileScalar(compiler, call);
  if (MAKES_JSON.test(call.name)) return `json(bounded(${sql}))`;
  return GROWING.test(call.name) ? `bounded(${sql})` : sql;
}
