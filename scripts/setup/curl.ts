import { findOnPath } from './boot/paths.js';
import { ensureSystemPackages } from './system-packages.ts';

/** For the tests that run the documented examples. */
export const ensureCurl = (): Promise<void> =>
  ensureSystemPackages({
    what: 'curl',
    debianPackages: ['curl'],
    isPresent: () => findOnPath('curl').length > 0,
    remedy: 'Put curl 7.76 or newer on the PATH.',
  });
