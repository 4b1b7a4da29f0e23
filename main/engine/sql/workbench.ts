import type Database from 'better-sqlite3';
import { Batches } from './batches.ts';
import type { Scan } from './compile-select.ts';
import { Scratch } from './database.ts';
import { cellsOf, type SqlValue } from './values.ts';

const MAX_TABLE_BYTES = 256 * 1024 * 1024;
const PAGE_BYTES = 4096;
const SHRINK_ROWS = 50_000;
const SHRINK_CHARS = 16 * 1024 * 1024;
const PIECE_ROWS = 2000;
const PIECE_CHARS = 1024 * 1024;

type TablePlan = Pick<Scan, 'table' | 'columns' | 'shrink' | 'enough'>;

/** The second step of a query: SQL over the tables that its scans fill. Plain data. */
export interface Computation {
  tables: TablePlan[];
  sql: string;
  regexp: boolean;
}

const charsOf = (values: SqlValue[]) =>
  values.reduce<number>((sum, value) => sum + (typeof value === 'string' ? value.length : 0), 0);

class GrowingTable {
  readonly #db: Database.Database;
  readonly #plan: TablePlan;
  readonly #batches: Batches;
  /** Every table has `n`, which a scan sends too if it has nothing else to send. */
  readonly #definition: string;
  #rows = 0;
  #chars = 0;
  #shrinkAt: { rows: number; chars: number };

  constructor(db: Database.Database, plan: TablePlan) {
    const { table, columns, enough = Infinity } = plan;
    this.#db = db;
    this.#plan = plan;
    this.#definition = `(n,${columns.map((name) => (name === 'n' ? 'unused' : name)).join()})`;
    this.#shrinkAt = { rows: Math.min(enough, SHRINK_ROWS), chars: SHRINK_CHARS };
    db.exec(`CREATE TABLE ${table}${this.#definition}`);
    this.#batches = new Batches(columns.length, (values) => db.prepare(`INSERT INTO ${table} ${values}`));
  }

  /** True once it has all that the query needs. */
  add(rows: SqlValue[][]): boolean {
    const { shrink, enough = Infinity } = this.#plan;
    const cells = rows.flat();
    this.#batches.each(rows.length, cells, (statement, piece) => statement.run(piece));
    this.#rows += rows.length;
    this.#chars += charsOf(cells);
    if (shrink) {
      if (this.#rows < this.#shrinkAt.rows && this.#chars < this.#shrinkAt.chars) return false;
      this.#shrink(shrink);
    }
    return this.#rows >= enough;
  }

  #shrink(select: string): void {
    const { table, enough = Infinity } = this.#plan;
    this.#db.exec(`CREATE TABLE shrunk${this.#definition}`);
    const { changes } = this.#db.prepare(`INSERT INTO shrunk SELECT 0,* FROM (${select})`).run();
    this.#db.exec(`DROP TABLE ${table}; ALTER TABLE shrunk RENAME TO ${table}`);
    this.#chars *= changes / this.#rows;
    this.#rows = changes;
    // At twice the size, so that a table which does not shrink is not sorted over and over.
    this.#shrinkAt = {
      rows: Math.max(2 * changes, Math.min(enough, SHRINK_ROWS)),
      chars: Math.max(2 * this.#chars, SHRINK_CHARS),
    };
  }
}

/** The database of one query, on that query's own thread. */
export class Workbench {
  readonly #scratch: Scratch;
  readonly #tables: GrowingTable[];
  readonly #query: Database.Statement;
  #rows: IterableIterator<unknown> | undefined;

  private constructor(scratch: Scratch, { tables, sql }: Computation) {
    this.#scratch = scratch;
    scratch.db.pragma(`max_page_count = ${MAX_TABLE_BYTES / PAGE_BYTES}`);
    this.#tables = tables.map((plan) => new GrowingTable(scratch.db, plan));
    this.#query = scratch.db.prepare(sql).raw();
  }

  static async open(computation: Computation, stop?: Int32Array): Promise<Workbench> {
    const scratch = new Scratch(stop);
    if (computation.regexp) await scratch.addRegexp();
    return scratch.worded(() => new Workbench(scratch, computation));
  }

  /** True once that table has all that the query needs. */
  add(table: number, rows: SqlValue[][]): boolean {
    return this.#scratch.guarded(() => this.#tables[table]?.add(rows) ?? true);
  }

  /** The next rows of the answer. None at its end. */
  next(): string[][] {
    const take = () => {
      const rows = (this.#rows ??= this.#query.iterate());
      const piece: string[][] = [];
      for (let chars = 0; piece.length < PIECE_ROWS && chars < PIECE_CHARS;) {
        const row = rows.next();
        if (row.done) break;
        const cells = cellsOf(row.value as SqlValue[]);
        piece.push(cells);
        chars += charsOf(cells);
      }
      return piece;
    };
    return this.#rows ? this.#scratch.worded(take) : this.#scratch.guarded(take);
  }

  close(): void {
    this.#rows?.return?.();
    this.#scratch.db.close();
  }
}
