import { onTestFinished } from 'vitest';
import { openTap } from './tap.ts';

/** A tap that closes when the test ends. */
export async function startWiretap(listener: string) {
  const tap = await openTap(listener);
  onTestFinished(tap.goOffline);
  return tap;
}
