import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import type { Topics } from '../evidence/datasets.ts';
import type { Statement } from '../evidence/statement.ts';

/** What the reader of a document works with. */
export interface Reading {
  context: Context;
  subject: Subject;
  topics: Topics;
  /** The application that the user says it is about. */
  app: string | null;
  /** The statement of one source. It replaces what that source said before, unless it `adds` to it. */
  statement(source: string, app: string, options?: { adds: boolean }): Statement;
  /** Counts a document or an event as understood. */
  count(): void;
  skip(reason: string): void;
  warn(message: string, remedy: string): void;
}
