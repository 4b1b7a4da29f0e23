import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from './boot/cache.js';
import { fromConda } from './boot/conda.js';
import { runTool } from './boot/exec.js';
import { findOnPath, IS_WINDOWS } from './boot/paths.js';
import { ensureSystemPackages } from './system-packages.ts';

interface PythonNeed {
  name: string;
  what: string;
  /** Pinned, as pip takes them. */
  packages: string[];
  /** A module that a working install can import. */
  module: string;
}

const pythonIn = (folder: string) =>
  ['bin/python', 'Scripts/python.exe', 'python.exe'].map((path) => join(folder, path)).find(existsSync);

async function withPackages(folder: string, packages: string[]): Promise<string> {
  const python = pythonIn(folder);
  if (!python) throw new Error('The environment holds no Python.');
  await runTool(python, ['-m', 'pip', 'install', '--only-binary', ':all:', ...packages]);
  return folder;
}

async function systemVenv(scratch: string): Promise<string> {
  const find = () => findOnPath(IS_WINDOWS ? 'python' : 'python3')[0] ?? 'python3';
  await ensureSystemPackages({
    what: "Python's venv",
    debianPackages: ['python3-venv'],
    isPresent: () =>
      runTool(find(), ['-c', 'import ensurepip, venv']).then(
        () => true,
        () => false,
      ),
    remedy: 'Install Python 3 with venv.',
  });
  const folder = join(scratch, 'venv');
  await runTool(find(), ['-m', 'venv', folder]);
  return folder;
}

/** The path of a Python that has the packages. It is moved once installed, so run them as modules, not as scripts. */
export const ensurePython = ({ name, what, packages, module }: PythonNeed): Promise<string> =>
  cached({
    name: `${name}-${createHash('sha256').update(packages.join()).digest('hex').slice(0, 8)}`,
    what,
    find: pythonIn,
    check: (python) => runTool(python, ['-c', `import ${module}`]),
    sources: {
      "the system's Python": async (scratch) => withPackages(await systemVenv(scratch), packages),
      'conda-forge': async (scratch, target) =>
        withPackages(await fromConda('python=3.12', 'pip')(scratch, target), packages),
    },
    remedy: 'Put Python 3.10 or newer, with venv and pip, on the PATH.',
  });
