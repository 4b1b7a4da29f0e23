import { Exit } from './session.ts';

let carryOn = false;

/** For a command that prints before it changes something: ending there would report a change that was not made. */
export function outlastClosedPipe(): void {
  carryOn = true;
}

/** A reader such as `head` may leave early, which is no failure. */
export function endOnClosedPipe(): void {
  for (const stream of [process.stdout, process.stderr])
    stream.on('error', (error: NodeJS.ErrnoException) => {
      // A terminal that was closed gives EIO.
      if (carryOn && error.code === 'EIO') return;
      if (error.code !== 'EPIPE') throw error;
      if (stream === process.stdout && !carryOn) process.exit(Exit.DONE);
    });
}
