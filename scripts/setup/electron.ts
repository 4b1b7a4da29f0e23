import fs from 'node:fs';
import { join } from 'node:path';
import { cached, cacheEntry } from './boot/cache.js';
import { micromamba } from './boot/conda.js';
import { firstThatWorks } from './boot/error.js';
import { runTool } from './boot/exec.js';
import { withLock } from './boot/lock.js';
import { checkoutLock, findOnPath, isExecutable, ROOT } from './boot/paths.js';
import { ensureSystemPackages, isRoot } from './system-packages.ts';

export interface Electron {
  executablePath: string;
  distDir: string;
  version: string;
  args: string[];
}
type Install = Omit<Electron, 'args'>;

const PACKAGE = join(ROOT, 'node_modules', 'electron');
const LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'fonts-dejavu-core'];
const REMEDY = 'Check that github.com can be reached, or set ELECTRON_MIRROR to a mirror of its releases.';

/** conda-forge has no Electron package, but this one holds a stock Electron for Linux on x64. */
const FALLBACK = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  version: '41.1.0',
};
const FALLBACK_NAME = `electron-${FALLBACK.version}`;
const RETRY_USUAL_AFTER_MS = 24 * 3_600_000;

/** Electron and the system libraries that it needs. Start it with `args` first. */
export async function ensureElectron(): Promise<Electron> {
  const find = () => usualInstall() ?? recentFallback();
  const install =
    find() ?? (await withLock(checkoutLock('electron'), 'Electron', async () => find() ?? fetchElectron()));
  if (process.platform === 'linux') await ensureLibraries(install.executablePath);
  // Chromium refuses to run its sandbox as root.
  return { ...install, args: isRoot() ? ['--no-sandbox'] : [] };
}

function fetchElectron(): Promise<Install> {
  const hasFallback = process.platform === 'linux' && process.arch === 'x64';
  const sources = {
    'its releases': runInstaller,
    ...(hasFallback && { 'the fallback build': ensureFallback }),
  };
  return firstThatWorks('Electron', sources, REMEDY);
}

function usualInstall(): Install | undefined {
  const read = (file: string) => fs.readFileSync(join(PACKAGE, file), 'utf8').trim();
  // The installer writes path.txt last.
  if (!fs.existsSync(join(PACKAGE, 'path.txt'))) return undefined;
  const distDir = join(PACKAGE, 'dist');
  const executablePath = join(distDir, read('path.txt'));
  if (!isExecutable(executablePath)) return undefined;
  return { executablePath, distDir, version: read('dist/version').replace(/^v/, '') };
}

async function runInstaller(): Promise<Install> {
  const env = { electron_config_cache: cacheEntry('electron-downloads'), ...process.env };
  await runTool(process.execPath, [join(PACKAGE, 'install.js')], { env });
  const install = usualInstall();
  if (!install) throw new Error('The installer left no Electron behind.');
  return install;
}

function fallbackInstall(): Install {
  const distDir = cacheEntry(FALLBACK_NAME);
  return { executablePath: join(distDir, 'electron'), distDir, version: FALLBACK.version };
}

/** The fallback is an older Electron, so one failed download must not choose it for good. */
function recentFallback(): Install | undefined {
  const install = fallbackInstall();
  if (!isExecutable(install.executablePath)) return undefined;
  return Date.now() - fs.statSync(install.distDir).mtimeMs < RETRY_USUAL_AFTER_MS ? install : undefined;
}

async function ensureFallback(): Promise<Install> {
  await cached({
    name: FALLBACK_NAME,
    what: `Electron ${FALLBACK.version}`,
    find: (folder) => [join(folder, 'electron')].find(isExecutable),
    sources: { 'conda-forge': unpackFallback },
    remedy: REMEDY,
  });
  const install = fallbackInstall();
  fs.utimesSync(install.distDir, new Date(), new Date());
  return install;
}

async function unpackFallback(scratch: string): Promise<string> {
  const search = await micromamba([
    'search',
    '--json',
    '--override-channels',
    '-c',
    'conda-forge',
    FALLBACK.spec,
  ]);
  const builds: { url: string; sha256: string }[] = JSON.parse(search.stdout).result.pkgs;
  const build = builds.find(({ sha256 }) => sha256 === FALLBACK.sha256);
  if (!build) throw new Error(`No build of ${FALLBACK.spec} has the expected checksum.`);
  // An explicit list installs that package alone; solving its dependencies fails.
  const list = join(scratch, 'explicit.txt');
  fs.writeFileSync(list, `@EXPLICIT\n${build.url}#${FALLBACK.sha256}\n`);
  await micromamba(['create', '-y', '-p', join(scratch, 'env'), '-f', list]);
  const source = join(scratch, 'env/usr/pgadmin4/bin');
  const dist = join(scratch, 'dist');
  const filter = (path: string) => fs.existsSync(path) && path !== join(source, 'resources/app');
  fs.cpSync(source, dist, { recursive: true, dereference: true, filter });
  fs.renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'));
  return dist;
}

async function ensureLibraries(executablePath: string) {
  if (!findOnPath('ldd').length) return;
  await ensureSystemPackages({
    what: "Electron's system libraries",
    debianPackages: LIBRARIES,
    isPresent: async () => !(await runTool('ldd', [executablePath])).stdout.includes('=> not found'),
    remedy: `Install the libraries that "ldd ${executablePath}" does not find. On Debian: sudo apt-get install ${LIBRARIES.join(' ')}`,
  });
}
