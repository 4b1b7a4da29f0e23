import type { Side } from '../../../shared/contract/payload.ts';
import { least, greatest } from '../../../shared/lists.ts';
import { MASK } from '../../../shared/payloads/payload.ts';
import type { Expressions } from './compile-expression.ts';
import { constantMs, operandsOf } from './compile-test.ts';
import { hasPaths, isTopicField, type TopicField } from './scope.ts';
import type { Pushdown } from './selection.ts';
import { termsOf, type Expr } from './syntax.ts';

const MIRRORED: Record<string, string> = { '=': '=', IS: 'IS', '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
const MAX_OFFSET = 2n ** 63n - 1n;
const MAX_ALTERNATIVES = 32;
/** A shorter part of a pattern is in nearly every batch. */
const MIN_PATTERN_RUN = 3;

const nothing = (): Pushdown => ({ literals: [] });
const known = <T>(all: (T | undefined)[]) => all.filter((each) => each !== undefined);

function allOf(parts: Pushdown[]): Pushdown {
  const pick = <T>(values: (T | undefined)[], choose: (all: T[]) => T) =>
    known(values).length > 0 ? choose(known(values)) : undefined;
  return {
    partitions: pick(
      parts.map((part) => part.partitions),
      (lists) => lists.reduce((a, b) => a.filter((each) => b.includes(each))),
    ),
    minOffset: pick(
      parts.map((part) => part.minOffset),
      greatest,
    ),
    maxOffset: pick(
      parts.map((part) => part.maxOffset),
      least,
    ),
    minTimeMs: pick(
      parts.map((part) => part.minTimeMs),
      greatest,
    ),
    literals: parts.flatMap((part) => part.literals),
  };
}

/** Only what every alternative promises. */
function anyOf(parts: Pushdown[]): Pushdown {
  const pick = <T>(values: (T | undefined)[], choose: (all: T[]) => T) =>
    values.length > 0 && !values.includes(undefined) ? choose(known(values)) : undefined;
  const union = <T>(lists: T[][]) => [...new Set(lists.flat())];
  const texts = pick(
    parts.map((part) => part.literals[0]?.texts),
    union,
  );
  const sides = union(parts.map((part) => part.literals[0]?.sides ?? []));
  return {
    partitions: pick(
      parts.map((part) => part.partitions),
      union,
    ),
    minOffset: pick(
      parts.map((part) => part.minOffset),
      least,
    ),
    maxOffset: pick(
      parts.map((part) => part.maxOffset),
      greatest,
    ),
    minTimeMs: pick(
      parts.map((part) => part.minTimeMs),
      least,
    ),
    literals: texts && texts.length <= MAX_ALTERNATIVES ? [{ texts, sides }] : [],
  };
}

/** The mask and the replacement character are in what SQLite sees, and not in the record. */
const needs = (text: string, sides: Side[]): Pushdown =>
  text === '' || text.includes(MASK.charAt(0)) || text.includes('\ufffd') || !text.isWellFormed()
    ? nothing()
    : { literals: [{ texts: [text], sides }] };

function fromText(op: string, text: string, sides: Side[]): Pushdown {
  // An object or an array equals its JSON, which is no single string. A number never equals text.
  if (op === '=' || op === 'IS') return /^[{[]/.test(text) ? nothing() : needs(text, sides);
  // A pattern also matches the text of numbers and objects, unless it begins as none of them does ("Inf" among them).
  if ((op !== 'LIKE' && op !== 'GLOB') || /^[-{[\d%_*?iI]/.test(text) || text.includes('\0'))
    return nothing();
  // LIKE ignores the case of ASCII letters.
  const runs = op === 'LIKE' ? text.split(/[%_a-z]/i) : text.replace(/\[[^]*/, '').split(/[*?]/);
  const longest = runs.reduce((a, b) => (b.length > a.length ? b : a));
  return longest.length < MIN_PATTERN_RUN || /[\ufffe\uffff]/.test(longest)
    ? nothing()
    : needs(longest, sides);
}

function fromComparison(compiler: Expressions, { column }: TopicField, op: string, operand: Expr): Pushdown {
  if (hasPaths(column))
    return operand.kind === 'text'
      ? fromText(op, operand.value, column === 'headers' ? [] : [column])
      : nothing();
  const equal = op === '=' || op === 'IS';
  const from = equal || op.startsWith('>');
  if (column === 'timestamp' || (column === 'timestamp_ms' && operand.kind === 'number')) {
    const ms = from ? constantMs(compiler, operand) : undefined;
    return ms !== undefined && ms > 0 && ms < 2 ** 53
      ? { minTimeMs: Math.floor(ms), literals: [] }
      : nothing();
  }
  if (operand.kind !== 'number' || !/^\d{1,19}$/.test(operand.digits)) return nothing();
  const number = BigInt(operand.digits);
  if (column === 'partition' && equal)
    return { partitions: number < 2 ** 31 ? [Number(number)] : [], literals: [] };
  if (column !== 'offset' || number >= MAX_OFFSET) return nothing();
  return {
    minOffset: from ? number + (op === '>' ? 1n : 0n) : undefined,
    maxOffset: equal || op.startsWith('<') ? number - (op === '<' ? 1n : 0n) : undefined,
    literals: [],
  };
}

function impliedBy(compiler: Expressions, expr: Expr): Pushdown {
  const each = (exprs: Expr[]) => exprs.map((arg) => impliedBy(compiler, arg));
  if (expr.kind === 'logic') return expr.op === 'AND' ? allOf(each(termsOf(expr))) : anyOf(each(expr.args));
  if (expr.kind === 'call' && expr.name === 'any') return allOf(each(expr.args));
  if (expr.kind !== 'test' || expr.not || expr.query) return nothing();
  const isPattern = /LIKE|GLOB|REGEXP/.test(expr.op);
  const typed = isPattern ? expr.args : operandsOf(compiler, expr);
  const mirrored = typed[0]?.kind !== 'name' ? MIRRORED[expr.op] : undefined;
  const [subject = expr, ...operands] = mirrored ? typed.toReversed() : typed;
  const op = mirrored ?? expr.op;
  const field = compiler.field(subject);
  if (!isTopicField(field) || (isPattern && operands.length > 1)) return nothing();
  // Beside a time, text stands for an instant, which has many spellings.
  if (field.column !== 'timestamp' && operands.some((operand) => compiler.isTime(operand))) return nothing();
  const compare = (by: string, operand: Expr) => fromComparison(compiler, field, by, operand);
  if (op === 'IN') return anyOf(operands.map((operand) => compare('=', operand)));
  return allOf(
    operands.map((operand, at) => compare(op !== 'BETWEEN' ? op : at === 0 ? '>=' : '<=', operand)),
  );
}

/** What follows from terms that must all be true, and that read one topic only. */
export function pushdownOf(compiler: Expressions, terms: Expr[]): Pushdown {
  const all = allOf(terms.map((term) => impliedBy(compiler, term)));
  return Object.fromEntries(
    Object.entries(all).filter(([, value]) => value !== undefined),
  ) as unknown as Pushdown;
}
