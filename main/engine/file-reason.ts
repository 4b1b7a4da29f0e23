import { toProblem } from '../../shared/problem.ts';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'your share of the disk is full',
  EFBIG: 'the file would be larger than the system allows',
};

/** Why the system refused a file, in words that follow a colon. */
export function fileReason(error: unknown): string {
  const { code = 'unknown error' } = error as NodeJS.ErrnoException;
  return REASONS[code] ?? code;
}

/** What to do about a failed write. */
export const writeRemedy = (error: unknown, otherwise = 'Choose another place.'): string =>
  toProblem(error).code === 'disk-full'
    ? 'Free some space, or choose another disk, and try again.'
    : otherwise;
