import { flipFuses, FuseV1Options, FuseVersion } from '@electron/fuses';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runTool } from '../../scripts/setup/boot/exec.js';
import { ROOT } from '../../scripts/setup/boot/paths.js';

/** A path in the unpacked package. */
export const installed = (...path: string[]) => join(process.env.HEADWATER_TEST_PACKAGE!, ...path);

/** Playwright drives Electron through its inspector, so this copy differs from `headwater` in that one fuse. */
export const INSPECTABLE = 'headwater-inspectable';

export const UPDATE_URL = 'https://updates.invalid/headwater';

/** Builds the package, and unpacks it where nothing of the checkout can be found. */
export default async function install() {
  const root = mkdtempSync(join(tmpdir(), 'headwater-package-'));
  const remove = () => rmSync(root, { recursive: true, force: true });
  const [out, folder] = [join(root, 'out'), join(root, 'my apps')];
  try {
    await runTool(process.execPath, [join(ROOT, 'scripts', 'run.js'), 'package', '--out', out], {
      env: { ...process.env, HEADWATER_UPDATE_URL: UPDATE_URL },
    });
    const archive = readdirSync(out).find((name) => name.endsWith('.tar.gz'))!;
    mkdirSync(folder);
    await runTool('tar', ['-xzf', join(out, archive), '-C', folder, '--strip-components=1']);
    process.env.HEADWATER_TEST_PACKAGE = folder;
    copyFileSync(installed('headwater'), installed(INSPECTABLE));
    await flipFuses(installed(INSPECTABLE), {
      version: FuseVersion.V1,
      [FuseV1Options.EnableNodeCliInspectArguments]: true,
    });
  } catch (error) {
    remove();
    throw error;
  }
  return remove;
}
