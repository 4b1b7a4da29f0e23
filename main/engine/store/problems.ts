import { passingProblem, problem, type Problem } from '../../../shared/problem.ts';

export const DAMAGED = problem(
  'database-damaged',
  'headwater.db in the data folder is damaged, or is not a Headwater database.',
  'Repair it, in the Help menu or with "headwater repair". That rescues what people wrote, and rebuilds the cache.',
);

/** The SQLite failures that an operator can do something about. */
export function storageProblem(error: unknown): Problem | null {
  const code = String((error as { code?: unknown } | null)?.code);
  if (code.startsWith('SQLITE_BUSY')) {
    return passingProblem(
      'database-busy',
      'Another Headwater process is holding the database.',
      'Try again when it has finished.',
    );
  }
  if (['SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE', 'ENOSPC', 'EDQUOT'].includes(code)) {
    return passingProblem(
      'disk-full',
      'The disk that holds the data folder is full.',
      'Free some space and try again.',
    );
  }
  if (code === 'SQLITE_NOTADB' || code.startsWith('SQLITE_CORRUPT')) return DAMAGED;
  if (code.startsWith('SQLITE_READONLY') || code.startsWith('SQLITE_CANTOPEN')) {
    return problem(
      'data-folder',
      'The data folder cannot be written to.',
      'Fix its permissions, or choose another with --data-dir.',
    );
  }
  return null;
}
