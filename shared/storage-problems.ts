import type { Problem } from './problem-type.ts';

export const DAMAGED: Problem = {
  code: 'database-damaged',
  message: 'headwater.db in the data folder is damaged, or is not a Headwater database.',
  remedy:
    'Repair it, in the Help menu or with "headwater repair". That rescues what people wrote, and rebuilds the cache.',
  retriable: false,
};

const BUSY: Problem = {
  code: 'database-busy',
  message: 'Another Headwater process is holding the database.',
  remedy: 'Try again when it has finished. If a headwater command is suspended, resume it or end it.',
  retriable: true,
};

const FULL: Problem = {
  code: 'disk-full',
  message: 'The disk that holds the data folder is full.',
  remedy: 'Free some space and try again.',
  retriable: true,
};

/** SQLite does not pass on why a write failed, unless no space at all is left. */
const WRITE_REFUSED: Problem = {
  ...FULL,
  message: 'The disk that holds the data folder refused a write: it is full, over a quota, or failing.',
};

const UNREADABLE: Problem = {
  code: 'data-folder',
  message: 'The disk that holds the data folder did not answer.',
  remedy: 'Check that it is attached and sound, or choose a folder on a local disk with --data-dir.',
  retriable: true,
};

const UNWRITABLE: Problem = {
  code: 'data-folder',
  message: 'The data folder cannot be written to.',
  remedy: 'Fix its permissions, or choose another with --data-dir.',
  retriable: false,
};

const BY_CODE: [RegExp, Problem][] = [
  [/^SQLITE_(BUSY|PROTOCOL)/, BUSY],
  [/^(SQLITE_FULL|ENOSPC|EDQUOT)$/, FULL],
  [/^(SQLITE_IOERR_(WRITE|FSYNC|TRUNCATE|SHMOPEN|SHMSIZE)|EFBIG)$/, WRITE_REFUSED],
  [/^SQLITE_(NOTADB|CORRUPT)/, DAMAGED],
  [/^SQLITE_IOERR/, UNREADABLE],
  [/^SQLITE_(READONLY|CANTOPEN)/, UNWRITABLE],
];

/** The failures of SQLite and of the disk that an operator can do something about. */
export function storageProblem(error: unknown): Problem | null {
  const code = String((error as { code?: unknown } | null)?.code);
  return BY_CODE.find(([pattern]) => pattern.test(code))?.[1] ?? null;
}
