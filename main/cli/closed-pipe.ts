import { problem } from '../../shared/problem.ts';
import { fileReason, writeRemedy } from '../engine/file-reason.ts';
import { Output } from './output.ts';
import { Exit } from './session.ts';

let carryOn = false;

/** For a command that prints before it changes something: ending there would report a change that was not made. */
export function outlastClosedPipe(): void {
  carryOn = true;
}

const unwritable = (error: unknown) =>
  problem(
    'file-unwritable',
    `Cannot write to standard output: ${fileReason(error)}. What was written is incomplete.`,
    writeRemedy(error),
  );

/** A reader such as `head` may leave early, which is no failure. A full disk is one. */
export function endOnClosedPipe(json: boolean): void {
  for (const stream of [process.stdout, process.stderr])
    stream.on('error', (error: NodeJS.ErrnoException) => {
      // A terminal that was closed gives EIO.
      if (carryOn && error.code === 'EIO') return;
      if (error.code !== 'EPIPE') {
        // A failure of standard error itself cannot be told.
        if (stream === process.stdout) new Output(json).problem(unwritable(error));
        process.exit(Exit.FAILED);
      }
      if (stream === process.stdout && !carryOn) process.exit(Exit.DONE);
    });
}
