import type Database from 'better-sqlite3';
import type { SqlValue } from './values.ts';

const MAX_ROWS = 256;
const MAX_PARAMETERS = 32_000;

/** Hands SQLite many rows in each call, as one VALUES clause: a call costs more than several rows do. */
export class Batches {
  readonly #statements = new Map<number, Database.Statement>();
  readonly #width: number;
  readonly #prepare: (values: string) => Database.Statement;

  /** Each row of `values` begins with its own number. */
  constructor(width: number, prepare: (values: string) => Database.Statement) {
    this.#width = width;
    this.#prepare = prepare;
  }

  /** `cells` has the rows end to end. `use` is told the number of each piece's first row. */
  each(
    rows: number,
    cells: SqlValue[],
    use: (statement: Database.Statement, cells: SqlValue[], first: number) => void,
  ): void {
    for (let first = 0, size; first < rows; first += size) {
      // Powers of two, so that few statements are needed.
      size = 2 ** (31 - Math.clz32(Math.min(rows - first, MAX_ROWS, MAX_PARAMETERS / this.#width)));
      use(this.statement(size), cells.slice(first * this.#width, (first + size) * this.#width), first);
    }
  }

  statement(rows: number): Database.Statement {
    let statement = this.#statements.get(rows);
    if (!statement) {
      const values = Array.from({ length: rows }, (_, row) => `(${row}${',?'.repeat(this.#width)})`);
      this.#statements.set(rows, (statement = this.#prepare(`VALUES ${values.join()}`)));
    }
    return statement;
  }
}
