import { randomBytes } from 'node:crypto';
import { open, realpath, rename, rm, stat, type FileHandle } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { fail } from '../../../shared/problem.ts';
import { fileReason, writeRemedy } from '../file-reason.ts';

/** A file that only its owner may read. It takes its name when it is whole, so a failure leaves an older one as it was. */
export async function openExportFile(chosen: string) {
  const refuse = (reason: string, error?: unknown): never =>
    fail('file-unwritable', `Cannot write ${chosen}: ${reason}. Nothing was saved.`, writeRemedy(error));
  const explained = <T>(work: Promise<T>) => work.catch((error: unknown) => refuse(fileReason(error), error));
  // Renaming would replace a link, a pipe or a device, and not write to it.
  const path = await realpath(chosen).catch(() => chosen);
  const existing = await stat(path).catch(() => null);
  if (existing && !existing.isFile()) refuse('it is not a regular file');
  const partial = join(
    dirname(path),
    `${basename(path).slice(0, 50)}.${randomBytes(4).toString('hex')}.partial`,
  );
  const handle: FileHandle = await explained(open(partial, 'wx', 0o600));
  return {
    path,
    write: (content: string | Buffer) => explained(handle.appendFile(content)),
    async keep() {
      await explained(handle.sync());
      await explained(handle.close());
      await explained(rename(partial, path));
    },
    /** Does nothing after `keep`. */
    async discard() {
      await handle.close().catch(() => {});
      await rm(partial, { force: true });
    },
  };
}
