import { aborted } from 'node:util';

/** For work on sockets that others share, and so cannot be closed: the caller stops waiting, and the work ends by itself. */
export async function unlessStopped<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  await Promise.race([work, aborted(signal, work)]);
  signal.throwIfAborted();
  return work;
}
