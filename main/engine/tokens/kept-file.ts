import Database from 'better-sqlite3';
import { mkdirSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { z } from 'zod';
import { fail, ProblemError, toProblem } from '../../../shared/problem.ts';
import { decodeText } from '../clusters/user-files.ts';
import { fileReason, writeRemedy } from '../file-reason.ts';

const LOCK_TIMEOUT_MS = 15_000;

/** A small JSON file that outlives the cache. Any number of processes may read and change it. */
export class KeptFile<Content> {
  readonly path: string;
  readonly #schema: z.ZodType<Content>;
  readonly #empty: Content;
  #last: { stamp: string; content: Content } | undefined;

  constructor(path: string, schema: z.ZodType<Content>, empty: Content) {
    this.path = path;
    this.#schema = schema;
    this.#empty = empty;
  }

  /** The same object for as long as the file is the same, at the cost of one stat. */
  read(): Content {
    const stamp = this.#stamp();
    if (stamp === null) return this.#empty;
    if (this.#last?.stamp !== stamp) this.#last = { stamp, content: this.#load() };
    return this.#last.content;
  }

  get exists(): boolean {
    return this.#stamp() !== null;
  }

  /** Readers see all of the change or none, and no other writer's change is lost. */
  update(change: (content: Content) => Content): void {
    let lock: Database.Database | undefined;
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      const path = this.exists ? realpathSync(this.path) : this.path;
      writeFileSync(`${path}.lock`, '', { flag: 'a', mode: 0o600 });
      // Node has no file locks. SQLite's are the system's, so they end with a process that is killed.
      lock = new Database(`${path}.lock`, { timeout: LOCK_TIMEOUT_MS });
      lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
      const text = JSON.stringify(change(this.exists ? this.#load() : this.#empty), null, 2);
      writeFileSync(`${path}.new`, `${text}\n`, { mode: 0o600, flush: true });
      renameSync(`${path}.new`, path);
    } catch (error) {
      if (error instanceof ProblemError) throw error;
      if (toProblem(error).code === 'database-busy')
        fail(
          'file-unwritable',
          `Another Headwater process is changing ${this.path}.`,
          'Try again when it has finished.',
        );
      fail(
        'file-unwritable',
        `Cannot write ${this.path}: ${fileReason(error)}. It is as it was.`,
        writeRemedy(error, 'If it is a mounted secret, change it where it comes from.'),
      );
    } finally {
      lock?.close();
    }
  }

  #stamp(): string | null {
    try {
      const stats = statSync(this.path, { throwIfNoEntry: false, bigint: true });
      return stats ? `${stats.ino} ${stats.ctimeNs} ${stats.size}` : null;
    } catch (error) {
      this.#failToRead(fileReason(error));
    }
  }

  #load(): Content {
    let json: unknown;
    try {
      const text = decodeText(readFileSync(this.path));
      if (text.trim() === '') return this.#empty;
      json = JSON.parse(text);
    } catch (error) {
      this.#failToRead(error instanceof SyntaxError ? 'it is not JSON' : fileReason(error));
    }
    const { data, error } = this.#schema.safeParse(json);
    if (error) {
      const { path = [], message = '' } = error.issues[0] ?? {};
      this.#failToRead(`it is wrong at ${path.join('.') || 'the top'} (${message})`);
    }
    return data;
  }

  #failToRead(reason: string): never {
    fail('file-unreadable', `Cannot read ${this.path}: ${reason}.`, 'Mend it, or restore it from a backup.');
  }
}
