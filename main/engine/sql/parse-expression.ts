import { sqlName } from '../../../shared/payloads/sql-paths.ts';
import { Lexer } from './lexer.ts';
import type { Expr, ExprNode, Ordering, Query, Step, Window } from './syntax.ts';

/** Words that cannot begin a name. `partition`, `offset`, `key` and the like can. */
export const RESERVED = new Set(
  `ALL AND AS BETWEEN BY CASE COLLATE CROSS DISTINCT ELSE END ESCAPE EXCEPT EXISTS FROM FULL GLOB GROUP HAVING ILIKE IN
  INNER INTERSECT IS JOIN LEFT LIKE LIMIT NATURAL NOT NULL ON OR ORDER REGEXP RIGHT SELECT THEN UNION USING WHEN WHERE
  WINDOW WITH`.split(/\s+/),
);

/** SQLite's, from the loosest to the tightest. */
const INFIX_LEVELS = [
  ['<', '<=', '>', '>='],
  ['&', '|', '<<', '>>'],
  ['+', '-'],
  ['*', '/', '%'],
  ['||', '->', '->>'],
];
const EQUALITY: Record<string, [op: string, not: boolean]> = {
  '=': ['=', false],
  '==': ['=', false],
  '!=': ['=', true],
  '<>': ['=', true],
  'IS NOT DISTINCT FROM': ['IS', false],
  'IS DISTINCT FROM': ['IS', true],
  'IS NOT': ['IS', true],
  IS: ['IS', false],
};
const CAST_TYPES = /^(?:(?:BIG|SMALL)?INT|INTEGER|REAL|FLOAT|DOUBLE|NUMERIC|DECIMAL|TEXT|VARCHAR|CHAR|BLOB)$/;
const FRAME_WORDS = /^(?:ROWS|RANGE|GROUPS|BETWEEN|AND|UNBOUNDED|PRECEDING|FOLLOWING|CURRENT|ROW|\d+)$/i;
const MAX_DEPTH = 150;
/** No payload is read as JSON below this depth. */
const MAX_STEPS = 200;

export abstract class ExpressionParser extends Lexer {
  #depth = 0;

  protected abstract query(): Query;

  expression(): Expr {
    return this.#logic('OR', () => this.#logic('AND', () => this.#negation()));
  }

  protected list<Item>(item: () => Item): Item[] {
    const items = [item()];
    while (this.accept(',')) items.push(item());
    return items;
  }

  protected orderBy(): Ordering[] {
    if (!this.accept('ORDER')) return [];
    this.expect('BY');
    return this.list(() => {
      const by = this.expression();
      const words = [this.acceptOne('ASC', 'DESC'), this.acceptOne('NULLS FIRST', 'NULLS LAST')];
      return { by, direction: words.map((word) => (word ? ` ${word}` : '')).join('') };
    });
  }

  protected nested<Result>(parse: () => Result): Result {
    const depth = this.#depth;
    this.#deepen();
    const result = parse();
    this.#depth = depth;
    return result;
  }

  #deepen(): void {
    if (++this.#depth > MAX_DEPTH)
      this.fail(this.next, 'The SQL is nested too deeply', 'Write it more simply.');
  }

  #node(start: number, node: ExprNode, args: Expr[] = []): Expr {
    return { ...node, args, start, end: this.position };
  }

  #logic(op: 'AND' | 'OR', term: () => Expr): Expr {
    const { start } = this.next;
    const first = this.nested(term);
    const args = [first];
    while (this.accept(op)) args.push(this.nested(term));
    if (this.next.key === '&&') this.unexpected('AND');
    return args.length > 1 ? this.#node(start, { kind: 'logic', op }, args) : first;
  }

  #negation(): Expr {
    const { start } = this.next;
    if (this.accept('NOT'))
      return this.#node(start, { kind: 'prefix', op: 'NOT' }, [this.nested(() => this.#negation())]);
    let left = this.#infix(0);
    for (let test; (test = this.#test(start, left)); this.#deepen()) left = test;
    return left;
  }

  #test(start: number, left: Expr): Expr | undefined {
    const done = (op: string, not: boolean, args: Expr[], query?: Query) =>
      this.#node(start, { kind: 'test', op, not, query }, [left, ...args]);
    const equality = EQUALITY[this.acceptOne(...Object.keys(EQUALITY)) ?? ''];
    if (equality) return done(...equality, [this.#infix(0)]);
    const nullTest = this.acceptOne('ISNULL', 'NOTNULL', 'NOT NULL');
    if (nullTest) return done('IS', nullTest !== 'ISNULL', [this.#node(start, { kind: 'null' })]);

    const not = this.accept('NOT');
    const op = this.acceptOne('BETWEEN', 'IN', 'LIKE', 'ILIKE', 'GLOB', 'REGEXP');
    if (!op) return not ? this.unexpected('IN, LIKE, BETWEEN or NULL') : undefined;
    if (op === 'IN') {
      this.expect('(');
      const query = this.#startsQuery() ? this.query() : undefined;
      const items = query || this.next.key === ')' ? [] : this.list(() => this.expression());
      this.expect(')');
      return done(op, not, items, query);
    }
    const args = [this.#infix(0)];
    if (op === 'BETWEEN') this.expect('AND');
    if (op === 'BETWEEN' || (op.endsWith('LIKE') && this.accept('ESCAPE'))) args.push(this.#infix(0));
    return done(op === 'ILIKE' ? 'LIKE' : op, not, args);
  }

  #infix(level: number): Expr {
    const ops = INFIX_LEVELS[level];
    if (!ops) return this.#collated();
    const { start } = this.next;
    let left = this.#infix(level + 1);
    for (; ops.includes(this.next.key); this.#deepen()) {
      const op = this.take().key;
      const args = [left, this.#infix(level + 1)];
      left = this.#node(start, level === 0 ? { kind: 'test', op, not: false } : { kind: 'infix', op }, args);
    }
    return left;
  }

  #collated(): Expr {
    const { start } = this.next;
    const operand = this.#signed();
    if (!this.accept('COLLATE')) return operand;
    const collation =
      this.acceptOne('NOCASE', 'BINARY', 'RTRIM') ?? this.unexpected('NOCASE, BINARY or RTRIM');
    return this.#node(start, { kind: 'collate', collation }, [operand]);
  }

  #signed(): Expr {
    const { start } = this.next;
    const op = this.acceptOne('-', '+', '~');
    if (!op) return this.#primary();
    if (op === '-' && this.next.kind === 'number')
      return this.#node(start, { kind: 'number', digits: `-${this.take().value}` });
    return this.#node(start, { kind: 'prefix', op }, [this.nested(() => this.#signed())]);
  }

  #startsQuery(): boolean {
    return this.next.key === 'SELECT' || this.next.key === 'WITH';
  }

  #primary(): Expr {
    const { kind, key, start } = this.next;
    if (kind === 'text') return this.#node(start, { kind, value: this.take().value });
    if (kind === 'number') return this.#node(start, { kind, digits: this.take().value });
    if (this.accept('NULL')) return this.#node(start, { kind: 'null' });
    if (this.acceptOne('TRUE', 'FALSE'))
      return this.#node(start, { kind: 'number', digits: key === 'TRUE' ? '1' : '0', truth: key === 'TRUE' });
    if (this.accept('CURRENT_TIMESTAMP'))
      return this.#node(start, { kind: 'call', name: 'now', distinct: false, orderBy: [] });
    if (this.accept('CASE')) return this.#case(start);
    if (this.accept('CAST', '(')) return this.#cast(start);
    if (this.acceptOne('(', 'EXISTS (')) {
      const exists = key === 'EXISTS';
      const query = exists || this.#startsQuery() ? this.query() : undefined;
      const inner = query ? this.#node(start, { kind: 'subquery', exists, query }) : this.expression();
      this.expect(')');
      return { ...inner, start, end: this.position };
    }
    if (kind !== 'quoted' && (kind !== 'word' || RESERVED.has(key)))
      this.unexpected('a column, a value or an expression');
    const root = this.take().value;
    if (kind === 'word' && this.look(/\s*\(/y)) return this.#call(start, root.toLowerCase());
    const steps = this.#steps(start);
    return this.#node(start, { kind: 'name', root, steps, quoted: kind === 'quoted' });
  }

  #steps(start: number): Step[] {
    const steps: Step[] = [];
    for (;;) {
      if (steps.length > MAX_STEPS)
        this.fail({ start, end: this.position }, `A path has more than ${MAX_STEPS} steps`, 'Shorten it.');
      if (this.takeRaw(/\./y)) {
        const nameStart = this.position;
        const bare = this.takeRaw(/[\p{L}\p{M}\p{N}_$@#]+/uy);
        if (bare) this.#refuseDash(start, nameStart);
        else if (this.next.kind !== 'quoted' && this.next.kind !== 'text') this.unexpected("a field's name");
        steps.push(bare ?? this.take().value);
      } else if (this.takeRaw(/\[/y)) {
        const index = this.takeRaw(/-?\d+/y, true);
        if (index) steps.push(Number(index));
        else if (this.next.kind === 'text' || this.next.kind === 'quoted') steps.push(this.take().value);
        else {
          this.accept('*');
          steps.push(null);
        }
        this.expect(']');
      } else return steps;
    }
  }

  /** `headers.trace-id` would be a subtraction, and `headers.x-key` even a valid one. */
  #refuseDash(pathStart: number, nameStart: number): void {
    const before = this.text.slice(pathStart, nameStart);
    const rest = this.look(/(?:^|\.)headers\./i.test(before) ? /(?:-\w+)+/y : /(?:-[a-z_]\w*)+(?![\w.(])/iy);
    if (!rest) return;
    const end = this.position + rest.length;
    this.fail(
      { start: nameStart, end },
      'A name with a dash needs double quotes',
      `Write ${before}${sqlName(this.text.slice(nameStart, end))}. To subtract, put spaces around the minus.`,
    );
  }

  #case(start: number): Expr {
    const words: string[] = [];
    const args: Expr[] = [];
    const part = (word: string) => {
      if (word) this.expect(word);
      words.push(word);
      args.push(this.expression());
    };
    if (this.next.key !== 'WHEN') part('');
    do ['WHEN', 'THEN'].forEach(part);
    while (this.next.key === 'WHEN');
    if (this.next.key === 'ELSE') part('ELSE');
    this.expect('END');
    return this.#node(start, { kind: 'case', words }, args);
  }

  #cast(start: number): Expr {
    const operand = this.expression();
    this.expect('AS');
    if (!CAST_TYPES.test(this.next.key)) this.unexpected('INTEGER, REAL, NUMERIC or TEXT');
    const type = this.take().key;
    this.takeRaw(/\([\d, ]+\)/y, true);
    this.expect(')');
    return this.#node(start, { kind: 'cast', type }, [operand]);
  }

  #call(start: number, name: string): Expr {
    this.expect('(');
    const distinct = this.accept('DISTINCT');
    const none = !distinct && ((name === 'count' && this.accept('*')) || this.next.key === ')');
    const args = none ? [] : this.list(() => this.expression());
    const orderBy = this.orderBy();
    this.expect(')');
    const filter = this.accept('FILTER', '(', 'WHERE') ? this.expression() : undefined;
    if (filter) this.expect(')');
    const over = this.accept('OVER') ? this.#window() : undefined;
    return this.#node(start, { kind: 'call', name, distinct, orderBy, filter, over }, args);
  }

  #window(): Window {
    this.expect('(');
    const partitionBy = this.accept('PARTITION', 'BY') ? this.list(() => this.expression()) : [];
    const orderBy = this.orderBy();
    const frame: string[] = [];
    while (FRAME_WORDS.test(this.text.slice(this.next.start, this.next.end))) frame.push(this.take().value);
    this.expect(')');
    return { partitionBy, orderBy, frame: frame.join(' ') };
  }
}
