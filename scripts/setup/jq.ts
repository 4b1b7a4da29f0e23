import { findOnPath } from './boot/paths.js';
import { ensureSystemPackages } from './system-packages.ts';

/** For the benchmark's baseline, and the manual's examples. */
export const ensureJq = (): Promise<void> =>
  ensureSystemPackages({
    what: 'jq',
    debianPackages: ['jq'],
    isPresent: () => findOnPath('jq').length > 0,
    remedy: 'Put jq on the PATH.',
  });
