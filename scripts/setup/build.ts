import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Interrupted, messageOf, say, SetupError } from './boot/error.js';
import { withLock } from './boot/lock.js';
import { checkoutLock, ROOT } from './boot/paths.js';

/** The environments of vite.config.ts. */
const ENVIRONMENTS = {
  main: { sources: ['main'], outDir: 'dist/main' },
  engine: { sources: ['main'], outDir: 'dist/engine' },
  preload: { sources: ['preload'], outDir: 'dist/preload' },
  library: { sources: ['client'], outDir: 'dist/client' },
  client: { sources: ['renderer'], outDir: 'dist/renderer' },
};
const COMMON_SOURCES = [
  'shared',
  'resources',
  'vite.config.ts',
  'scripts/setup/lean-contract.ts',
  'scripts/setup/vite-plugins.ts',
  'tsconfig.base.json',
  'package.json',
  'package-lock.json',
];

type Environment = keyof typeof ENVIRONMENTS;
const ALL = Object.keys(ENVIRONMENTS) as Environment[];

/** Brings dist/ up to date, building only the environments whose sources changed. */
export async function ensureBuild(environments = ALL, { force = false } = {}): Promise<void> {
  const findStale = () =>
    environments
      .map((name) => ({
        name,
        // Inside the output, so that whatever empties the output also removes the stamp.
        stamp: join(ROOT, ENVIRONMENTS[name].outDir, '.sources'),
        sources: fingerprint(ROOT, [...ENVIRONMENTS[name].sources, ...COMMON_SOURCES]),
      }))
      .filter(({ stamp, sources }) => force || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== sources);
  if (!findStale().length) return;
  await withLock(checkoutLock('build'), 'the build', async () => {
    const stale = findStale();
    if (!stale.length) return;
    await build(stale.map(({ name }) => name));
    for (const { stamp, sources } of stale) writeFileSync(stamp, sources);
  });
}

/** Changes when a source file is added, removed, renamed or written. Reads no file, so it is quick. */
export function fingerprint(root: string, paths: string[]): string {
  const hash = createHash('sha256');
  const visit = (path: string) => {
    if (/\.test\.tsx?$|\.tsbuildinfo$|node_modules$/.test(path)) return;
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    if (stats?.isDirectory())
      for (const name of readdirSync(join(root, path)).sort()) visit(`${path}/${name}`);
    else if (stats) hash.update(`${path}\0${stats.size}\0${stats.mtimeMs}\0`);
  };
  paths.forEach(visit);
  return hash.digest('hex');
}

/** In a process of its own: Vite prints to standard output and changes the environment. */
async function build(environments: Environment[]) {
  say(`Building ${environments.join(', ')}…`);
  const { runTool } = await import('./boot/exec.js');
  const options = { cwd: ROOT, env: { ...process.env, NODE_ENV: 'production' } };
  try {
    const { stderr } = await runTool(
      process.execPath,
      ['scripts/setup/vite-build.ts', ...environments],
      options,
    );
    process.stderr.write(stderr);
  } catch (error) {
    if (error instanceof Interrupted) throw error;
    throw new SetupError(
      `Cannot build: ${messageOf(error)}`,
      'Fix the error above and run the command again.',
    );
  }
}
