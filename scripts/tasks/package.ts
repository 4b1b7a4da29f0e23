import { Command } from 'commander';
import { build, Platform, type AfterPackContext } from 'electron-builder';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseDir } from '../sandbox/options.ts';
import { messageOf, say } from '../setup/boot/error.js';
import { findOnPath, ROOT } from '../setup/boot/paths.js';
import { ensureBuild } from '../setup/build.ts';
import { ensureElectron } from '../setup/electron.ts';
import { SetupError } from '../setup/error.ts';
import { publisherConfig } from '../setup/publisher.ts';
import { ensureSystemPackages } from '../setup/system-packages.ts';

const { out, target, release } = new Command('npm run package --')
  .description('Packages Headwater for this kind of machine, and prints the path of the package.')
  .option('--out <folder>', 'where to put it (default: release)', parseDir)
  .option('--target <names...>', 'such as deb or tar.gz (default: as in electron-builder.yml)')
  .option('--release', 'refuse a package that is unfit to publish')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse()
  .opts<{ out?: string; target?: string[]; release?: boolean }>();

/** Without one, electron-builder downloads its own from GitHub, which not every build machine can reach. */
async function system7zip(): Promise<string | undefined> {
  const find = () => findOnPath('7za')[0];
  try {
    await ensureSystemPackages({
      what: '7-Zip',
      debianPackages: ['p7zip-full'],
      isPresent: () => find() !== undefined,
      remedy: 'electron-builder will download it.',
    });
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(`${error.message}\n${error.remedy}`);
  }
  return find();
}

/** electron-builder drops Electron's sample app from a download of its own, but not from `electronDist`. */
function afterExtract({ appOutDir }: AfterPackContext) {
  rmSync(join(appOutDir, 'resources', 'default_app.asar'), { force: true });
}

const { env } = process;
// A workflow passes an unset secret as empty, which electron-builder would take for a path.
for (const name of ['CSC_LINK', 'CSC_KEY_PASSWORD']) if (!env[name]) Reflect.deleteProperty(env, name);
const publisher = publisherConfig(env);
const { distDir, version } = await ensureElectron();
if (release && !distDir.startsWith(ROOT))
  throw new SetupError(
    `Electron ${version} is the fallback, which is fit for tests but not for a release.`,
    'Build where github.com can be reached, or set ELECTRON_MIRROR.',
  );
await ensureBuild();
if (process.platform === 'linux' && !env.ELECTRON_BUILDER_7ZIP_PATH) {
  const path = await system7zip();
  if (path) env.ELECTRON_BUILDER_7ZIP_PATH = path;
}
// The default of 9 takes minutes, for a few percent.
env.ELECTRON_BUILDER_COMPRESSION_LEVEL ??= '3';

try {
  const config = {
    ...publisher,
    forceCodeSigning: release === true && process.platform !== 'linux',
    electronDist: distDir,
    electronVersion: version,
    afterExtract,
    ...(out && { directories: { output: out } }),
  };
  const targets = Platform.current().createTarget(target);
  console.log((await build({ projectDir: ROOT, publish: 'never', targets, config })).join('\n'));
} catch (error) {
  throw new SetupError(
    `Cannot package: ${messageOf(error)}`,
    'Fix the error above and run the command again.',
  );
}
