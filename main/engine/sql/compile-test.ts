import type { Compiler } from './compilation.ts';
import { spanOf } from './compile-call.ts';
import { isTopicField } from './scope.ts';
import type { Expr, ExprOf } from './syntax.ts';
import { instantMs, sortableInstant } from './time.ts';
import { isTooLong, roundedOff, withoutPadding } from './values.ts';

const INTEGER_COLUMNS = /^(?:partition|offset|timestamp_ms|key_size|value_size)$/;

/** The instant that an expression stands for, if it is known before any record is read. */
export function constantMs(compiler: Compiler, expr: Expr): number | undefined {
  if (expr.kind === 'number') return /x/i.test(expr.digits) ? undefined : Number(expr.digits);
  if (expr.kind === 'call' && expr.name === 'now') return compiler.shared.nowMs;
  if (expr.kind === 'call' && expr.name === 'ago') return compiler.shared.nowMs - spanOf(compiler, expr);
  if (expr.kind !== 'text') return undefined;
  return (
    instantMs(expr.value) ??
    compiler.scope.fail(
      expr,
      'This is not a time',
      "Write '2026-03-01', '2026-03-01 09:30' for UTC, '2026-03-01T09:30:00+01:00', or ago('15m').",
    )
  );
}

/** Offsets are printed in quotes, and so get pasted with them. */
export function operandsOf(compiler: Compiler, { args }: Expr): Expr[] {
  const integer = args.some((arg) => {
    const field = compiler.field(arg);
    return isTopicField(field) && INTEGER_COLUMNS.test(field.column);
  });
  return args.map((arg) => {
    if (!integer || arg.kind !== 'text') return arg;
    if (!/^-?\d+$/.test(arg.value))
      compiler.scope.fail(
        arg,
        'This is text, and the column is a number',
        'Write a whole number. For a time, use timestamp.',
      );
    return { ...arg, kind: 'number', digits: arg.value };
  });
}

function compilePattern(compiler: Compiler, { op, args }: ExprOf<'test'>): string {
  const [text, pattern, escape] = args.map((arg) => compiler.sql(arg));
  if (op !== 'REGEXP') return `${text} ${op} ${pattern}${escape ? ` ESCAPE ${escape}` : ''}`;
  compiler.shared.patterns.push(...args.slice(1));
  return `regexp(CAST(${pattern} AS TEXT),CAST(${text} AS TEXT))`;
}

/** A number that SQLite would round is equal only to a field that is written with the same digits. */
function compileLongEquality(compiler: Compiler, op: string, operands: Expr[]): string | undefined {
  const isLong = (each: Expr) => each.kind === 'number' && !/x/i.test(each.digits) && isTooLong(each.digits);
  const [path, ...values] = op !== 'IN' && operands[0]?.kind === 'number' ? operands.toReversed() : operands;
  const identity = path && values.some(isLong) && compiler.readAs(path, 'identity');
  if (!identity) return undefined;
  const value = compiler.sql(path);
  const long = values.flatMap((each) =>
    each.kind === 'number' && isLong(each) ? `'${withoutPadding(each.digits)}'` : [],
  );
  const others = values.filter((each) => !isLong(each)).map((each) => compiler.sql(each));
  const test = `(coalesce(${identity},CAST(${value} AS TEXT)) IN (${long.join()}) OR ${value} IN (${others.join()}))`;
  return op === 'IS' ? `${test} IS TRUE` : test;
}

/** Pairs each operand with what rounding took from it, if a number among them needs that. */
function withRoundedOff(compiler: Compiler, operands: Expr[], compiled: string[]): string[] {
  if (!operands.some((each) => each.kind === 'number' && /^-?\d{19,20}$/.test(each.digits))) return compiled;
  const rests = operands.map((each) => {
    if (each.kind === 'number') return String(roundedOff(each.digits));
    const identity = compiler.readAs(each, 'identity');
    return identity && `rounded_off(coalesce(${identity},${compiler.sql(each)}))`;
  });
  return rests.includes(undefined) ? compiled : compiled.map((sql, at) => `(${sql},${rests[at]})`);
}

/** As text, 09:30:02.000Z comes before 09:30:02Z, and zones count for nothing. What is no time is still ranked as text. */
function compileTimeOrder(compiler: Compiler, op: string, operands: Expr[]): string | undefined {
  const texts = operands.flatMap((each) => (each.kind === 'text' ? each.value : []));
  if (!texts.some((text) => text.includes(':') && sortableInstant(text) !== null)) return undefined;
  const compare = ([left, ...right]: string[]) => `${left} ${op} ${right.join(' AND ')}`;
  const compiled = operands.map((each) => compiler.sql(each));
  return `coalesce(${compare(compiled.map((sql) => `sortable_instant(${sql})`))},${compare(compiled)})`;
}

function compileComparison(compiler: Compiler, test: ExprOf<'test'>): string {
  const { op, query, args } = test;
  const equality = op === '=' || op === 'IS' || op === 'IN';
  const last = args.at(-1);
  let operands: string[];
  if (query) operands = args.map((arg) => compiler.sql(arg));
  else if (op === 'IS' && last?.kind === 'number' && last.truth !== undefined && args[0])
    operands = [compiler.readAs(args[0], 'untyped') ?? compiler.sql(args[0]), last.truth ? 'TRUE' : 'FALSE'];
  else if (args.some((arg) => compiler.isTime(arg))) {
    operands = args.map((arg) => {
      const ms = constantMs(compiler, arg);
      return ms === undefined || !Number.isFinite(ms) ? compiler.epochMs(arg) : `(${ms})`;
    });
  } else {
    const typed = operandsOf(compiler, test);
    const special = (equality ? compileLongEquality : compileTimeOrder)(compiler, op, typed);
    if (special) return special;
    // SQLite ranks any text above every number, so the header '1' would be greater than 5.
    const numeric = typed.some(({ kind }) => kind === 'number') && !typed.some(({ kind }) => kind === 'text');
    const reading = equality ? 'untyped' : 'number';
    operands = typed.map((arg) => (numeric ? compiler.readAs(arg, reading) : undefined) ?? compiler.sql(arg));
    if (numeric && !equality) operands = withRoundedOff(compiler, typed, operands);
  }
  const [left, ...right] = operands;
  if (op !== 'IN') return `${left} ${op} ${right.join(' AND ')}`;
  return `${left} IN ${query ? compiler.subquery(test, query, false) : `(${right.join()})`}`;
}

export function compileTest(compiler: Compiler, test: ExprOf<'test'>): string {
  const sql = /LIKE|GLOB|REGEXP/.test(test.op)
    ? compilePattern(compiler, test)
    : compileComparison(compiler, test);
  return test.not ? `(NOT (${sql}))` : `(${sql})`;
}
