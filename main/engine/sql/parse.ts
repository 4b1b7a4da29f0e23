import { ExpressionParser, RESERVED } from './parse-expression.ts';
import type { Expr, FromItem, Query, ResultColumn, Select } from './syntax.ts';

const CHANGES =
  /^(?:INSERT|UPDATE|DELETE|REPLACE|CREATE|DROP|ALTER|ATTACH|DETACH|VACUUM|PRAGMA|BEGIN|COMMIT|ANALYZE|REINDEX|EXPLAIN)$/;
const JOINS = [',', 'JOIN', 'INNER JOIN', 'CROSS JOIN', 'LEFT JOIN', 'LEFT OUTER JOIN'];

class Parser extends ExpressionParser {
  query(): Query {
    return this.nested(() => {
      const named = this.accept('WITH') ? this.#named() : [];
      const first = this.#select();
      const rest: Query['rest'] = [];
      for (let op; (op = this.acceptOne('UNION ALL', 'UNION', 'INTERSECT', 'EXCEPT'));)
        rest.push({ op, select: this.#select() });
      const orderBy = this.orderBy();
      let limit = this.accept('LIMIT') ? this.#count() : null;
      let offset = 0;
      if (limit !== null && this.accept('OFFSET')) offset = this.#count();
      else if (limit !== null && this.accept(',')) [offset, limit] = [limit, this.#count()];
      return { named, first, rest, orderBy, limit, offset };
    });
  }

  finish(remedy: string): void {
    const ended = this.takeRaw(/;[\s;]*/y, true);
    if (this.next.kind === 'end') return;
    if (ended)
      this.fail(this.next, 'Only one statement can run at a time', 'Remove what follows the semicolon.');
    this.unexpected('', remedy);
  }

  #count(): number {
    if (this.next.kind !== 'number' || !/^\d+$/.test(this.next.value)) this.unexpected('a whole number');
    return Math.min(Number(this.take().value), 2 ** 51);
  }

  #name(): string {
    return this.next.kind === 'word' || this.next.kind === 'quoted'
      ? this.take().value
      : this.unexpected('a name');
  }

  #named(): Query['named'] {
    if (this.next.key === 'RECURSIVE')
      this.fail(this.next, 'Recursive queries are not supported', 'They may never end. Use a plain WITH.');
    return this.list(() => {
      const { start, end } = this.next;
      const name = this.#name();
      const columns = this.accept('(') ? this.list(() => this.#name()) : [];
      if (columns.length > 0) this.expect(')');
      this.expect('AS');
      this.expect('(');
      const query = this.query();
      this.expect(')');
      return { name, columns, query, start, end };
    });
  }

  #select(): Select {
    const { start, end, key } = this.next;
    if (CHANGES.test(key))
      this.fail(this.next, `${key} is not allowed: SQL on topics is read-only`, 'Write a SELECT.');
    this.expect('SELECT');
    const distinct = this.acceptOne('DISTINCT', 'ALL') === 'DISTINCT';
    const columns = this.list(() => this.#column());
    const from = this.accept('FROM') ? this.#from() : [];
    const where = this.accept('WHERE') ? this.expression() : null;
    const grouped = this.accept('GROUP');
    if (grouped) this.expect('BY');
    const groupBy = grouped ? this.list(() => this.expression()) : [];
    const having = this.accept('HAVING') ? this.expression() : null;
    return { distinct, columns, from, where, groupBy, having, start, end };
  }

  #column(): ResultColumn {
    const { start, value } = this.next;
    const star = this.takeRaw(/(?:\w+\.|"[^"]+"\.)?\*/y, true);
    if (star) return { expr: null, name: star === '*' ? null : value, start, end: this.position };
    const expr = this.expression();
    return { expr, start, end: this.position, name: this.#alias() };
  }

  #alias(): string | null {
    if (this.accept('AS')) return this.next.kind === 'text' ? this.take().value : this.#name();
    const { kind, key } = this.next;
    if (kind !== 'quoted' && (kind !== 'word' || RESERVED.has(key))) return null;
    const word = this.take();
    // In `SELECT * FORM orders` or `FROM orders WERE x`, the mistake is the word that passes for an alias.
    const { kind: after, key: afterKey } = this.next;
    if (
      kind === 'word' &&
      after !== 'end' &&
      after !== 'symbol' &&
      (!RESERVED.has(afterKey) || afterKey === 'BY')
    )
      this.fail(
        word,
        `Syntax error at "${word.value}"`,
        'Check its spelling, or whether a comma is missing.',
      );
    return word.value;
  }

  #from(): FromItem[] {
    const items: FromItem[] = [];
    for (let join: string | undefined = ','; join; join = this.acceptOne(...JOINS)) {
      const start = this.nextStart;
      const source = this.#source();
      const end = this.position;
      const alias = this.#alias();
      const on = items.length > 0 && this.accept('ON') ? this.expression() : null;
      items.push({ source, alias, left: join.startsWith('LEFT'), on, start, end });
    }
    if (/^(?:RIGHT|FULL|NATURAL|USING)$/.test(this.next.key))
      this.fail(this.next, `${this.next.key} is not supported in a join`, 'Use JOIN or LEFT JOIN, with ON.');
    return items;
  }

  #source(): string | Query {
    const start = this.nextStart;
    const bare = this.look(/[\w.](?:[\w.]|-(?!-\s))*/y, start);
    if (bare && !RESERVED.has(bare.toUpperCase())) {
      this.moveTo(start + bare.length);
      if (this.next.key === '(')
        this.fail(
          { start, end: this.position },
          'FROM takes a topic, not a function',
          "To look into an array, write a path with []: value.items[].sku = 'x'.",
        );
      return bare;
    }
    if (this.next.kind === 'quoted' || this.next.kind === 'text') return this.take().value;
    if (!this.accept('(')) this.unexpected("a topic's name");
    const query = this.query();
    this.expect(')');
    return query;
  }
}

export function parseQuery(text: string): Query {
  const parser = new Parser(text);
  const query = parser.query();
  parser.finish('The clauses are SELECT, FROM, WHERE, GROUP BY, HAVING, ORDER BY and LIMIT, in that order.');
  return query;
}

export function parseCondition(text: string): Expr {
  const parser = new Parser(text);
  const condition = parser.expression();
  parser.finish("Join conditions with AND or OR, and put text in single quotes: value.status = 'paid'.");
  return condition;
}
