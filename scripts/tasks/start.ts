import { endLike, runAttached } from '../setup/boot/exec.js';
import { ROOT } from '../setup/boot/paths.js';
import { ensureBuild } from '../setup/build.ts';
import { ensureDisplay, hasDisplay } from '../setup/display.ts';
import { ensureElectron } from '../setup/electron.ts';
import { SetupError } from '../setup/error.ts';

if (!hasDisplay()) {
  throw new SetupError(
    'There is no display to open the window on.',
    'Run this in a desktop session, or use the command line: npm run -s headwater -- --help',
  );
}
const { executablePath, args } = await ensureElectron();
await ensureBuild();
const { env } = await ensureDisplay();
endLike(
  await runAttached(executablePath, [...args, ROOT, ...process.argv.slice(2)], { env, cwd: env.INIT_CWD }),
);
