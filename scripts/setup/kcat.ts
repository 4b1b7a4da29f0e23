import { findOnPath } from './boot/paths.js';
import { ensureSystemPackages } from './system-packages.ts';

/** The path of kcat, the independent client that judges the tests. */
export async function ensureKcat(): Promise<string> {
  const find = () => findOnPath('kcat')[0] ?? findOnPath('kafkacat')[0];
  await ensureSystemPackages({
    what: 'kcat',
    debianPackages: ['kcat'],
    isPresent: () => find() !== undefined,
    remedy: 'Put kcat on the PATH: "sudo apt-get install kcat" or "brew install kcat". On Windows, use WSL.',
  });
  return find() ?? 'kcat';
}
