import { globSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from './boot/cache.js';
import { fromConda } from './boot/conda.js';
import { findOnPath, isExecutable } from './boot/paths.js';
import { ensureSystemPackages } from './system-packages.ts';

/** The folder of an OpenSSH. Not Debian's package, which would start a server on the developer's machine. */
export const ensureOpenSsh = (): Promise<string> =>
  cached({
    name: 'openssh',
    what: 'OpenSSH',
    find: (folder) => (isExecutable(join(folder, 'bin', 'sshd')) ? folder : undefined),
    sources: { 'conda-forge': fromConda('openssh>=10') },
    remedy: 'Put micromamba on the PATH. On Windows, use WSL.',
  });

/** The path of microsocks, a SOCKS5 server. */
export async function ensureMicrosocks(): Promise<string> {
  const find = () => findOnPath('microsocks')[0];
  await ensureSystemPackages({
    what: 'microsocks',
    debianPackages: ['microsocks'],
    isPresent: () => find() !== undefined,
    remedy: 'Put microsocks on the PATH: "sudo apt-get install microsocks" or "brew install microsocks".',
  });
  return find() ?? 'microsocks';
}

/** The path of nss_wrapper, which gives a test's sshd accounts of its own in place of the machine's. */
export async function ensureNssWrapper(): Promise<string> {
  const find = () => globSync('/usr/lib{,64}/{,*/}libnss_wrapper.so')[0];
  await ensureSystemPackages({
    what: 'nss_wrapper',
    debianPackages: ['libnss-wrapper'],
    isPresent: () => find() !== undefined,
    remedy: 'Run these tests on Linux, with nss_wrapper: "sudo apt-get install libnss-wrapper".',
  });
  return find() ?? 'libnss_wrapper.so';
}
