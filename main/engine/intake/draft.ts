import { ProblemError } from '../../../shared/problem.ts';

interface Place {
  /** A canonical id. */
  subject: string;
  field: string;
}

interface Statement extends Place {
  value: unknown;
  id?: string | undefined;
  time?: string | undefined;
}

/** An event before it has its id and knows what it replaces. A `source` defaults to the submitter's. */
export type Draft =
  | (Statement & { kind: 'set'; supersedes?: string[] | undefined })
  | (Statement & { kind: 'observed'; source?: string; extras?: Record<string, unknown> })
  | (Place & { kind: 'retracted'; source?: string });

export function refuseAt(path: string, code: string, message: string, remedy: string): never {
  throw new ProblemError({ code, message: `${path}: ${message}`, remedy, retriable: false, path });
}
