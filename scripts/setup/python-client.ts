import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from './boot/cache.js';
import { fromConda } from './boot/conda.js';
import { runTool } from './boot/exec.js';
import { findOnPath, IS_WINDOWS } from './boot/paths.js';
import { ensureSystemPackages } from './system-packages.ts';

const PACKAGES = ['confluent-kafka[avro,json,protobuf]==2.16.2', 'grpcio-tools==1.86.0', 'msgpack==1.2.4'];

const pythonIn = (folder: string) =>
  ['bin/python', 'Scripts/python.exe', 'python.exe'].map((path) => join(folder, path)).find(existsSync);

async function withPackages(folder: string): Promise<string> {
  const python = pythonIn(folder);
  if (!python) throw new Error('The environment holds no Python.');
  await runTool(python, ['-m', 'pip', 'install', '--only-binary', ':all:', ...PACKAGES]);
  return folder;
}

async function fromSystem(scratch: string): Promise<string> {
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
  return withPackages(folder);
}

/** A Python that has Confluent's client: the independent writer and reader of schema-encoded records. */
export const ensurePythonClient = (): Promise<string> =>
  cached({
    name: `python-client-${createHash('sha256').update(PACKAGES.join()).digest('hex').slice(0, 8)}`,
    what: "Confluent's client for Python",
    find: pythonIn,
    check: (python) => runTool(python, ['-c', 'import confluent_kafka.schema_registry.protobuf']),
    sources: {
      "the system's Python": fromSystem,
      'conda-forge': async (scratch, target) =>
        withPackages(await fromConda('python=3.12', 'pip')(scratch, target)),
    },
    remedy: 'Put Python 3.10 or newer, with venv and pip, on the PATH.',
  });
