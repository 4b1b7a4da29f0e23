import { join } from 'node:path';
import { runTool } from './exec.js';

/** @param {string[]} args */
export const micromamba = (args) => runTool(process.env.MAMBA_EXE || 'micromamba', args);

/**
 * A cache source that installs conda-forge packages.
 * @param {string[]} specs
 * @returns {import('./cache.js').Source}
 */
export const fromConda =
  (...specs) =>
  async (scratch, target) => {
    const prefix = join(scratch, 'env');
    const channel = ['--override-channels', '-c', 'conda-forge'];
    // Packages have their folder written into them, so they are told where they will end up.
    await micromamba(['create', '-y', '-p', prefix, '--relocate-prefix', target, ...channel, ...specs]);
    return prefix;
  };
