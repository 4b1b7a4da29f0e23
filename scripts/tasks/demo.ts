import { Command } from 'commander';
import { join } from 'node:path';
import { loadRecording } from '../demo/recording.ts';
import { withSandbox } from '../demo/sandbox-lease.ts';
import { tourRecording, tourSandbox } from '../demo/tour.ts';
import { prepareWorkspace } from '../demo/workspace.ts';
import { DEFAULT_DIR, type UpOptions } from '../sandbox/index.ts';
import { parseDir, parseExtras, parsePort, WITH_HELP } from '../sandbox/options.ts';
import { Interrupted, say } from '../setup/boot/error.js';
import { runAttached } from '../setup/boot/exec.js';
import { ROOT } from '../setup/boot/paths.js';
import { ensureBuild } from '../setup/build.ts';
import { ensureDisplay, hasDisplay } from '../setup/display.ts';
import { ensureElectron } from '../setup/electron.ts';
import { JavaMissingError, SetupError } from '../setup/error.ts';
import { ensureKafka } from '../setup/kafka.ts';

const program = new Command('npm run demo --')
  .description('Starts the sandbox and opens Headwater on it. With no display, walks a tour through the CLI.')
  .argument('[flags...]', 'flags for Electron, after --')
  .option('--tour', 'walk the tour even if there is a display')
  .option('--recording', 'use the recorded workspace, which needs no Java')
  .option('--dir <folder>', "holds the sandbox and the demo's data (default: .sandbox)", parseDir)
  .option('--port <number>', "the broker's port; 0 picks a free one", parsePort)
  .option('--with <servers>', WITH_HELP, parseExtras)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();
const options = program.opts<UpOptions & { tour?: boolean; recording?: boolean }>();
const { dir = DEFAULT_DIR, port } = options;

async function canRunKafka(): Promise<boolean> {
  try {
    await ensureKafka();
    return true;
  } catch (error) {
    if (!(error instanceof JavaMissingError)) throw error;
    say(`\nKafka needs Java, and none could be had. For the live demo: ${error.remedy}`);
    return false;
  }
}

/** Returns when the window is closed. */
async function openWindow(dataDir: string): Promise<void> {
  const { executablePath, args } = await ensureElectron();
  const { env } = await ensureDisplay();
  say('Opening Headwater. Close its window, or press Ctrl+C, to end the demo.');
  const flags = [...args, ...program.args, ROOT, `--data-dir=${dataDir}`];
  const { code, signal, received } = await runAttached(executablePath, flags, { env });
  if (received) throw new Interrupted(received);
  if (code !== 0) {
    throw new SetupError(
      `The window ended with ${signal ?? `exit code ${code}`}.`,
      'Any output above says why; if it names chrome-sandbox, docs/troubleshooting.md has the cure. To see the demo without a window: npm run demo -- --tour',
    );
  }
}

const inWindow = hasDisplay() && !options.tour;
if (!hasDisplay()) say('There is no display, so this is a tour of the command line.');
if (inWindow) await ensureElectron();
await ensureBuild(inWindow ? undefined : ['main']);

if (!options.recording && (await canRunKafka())) {
  const dataDir = join(dir, 'demo');
  await withSandbox({ dir, port, with: options.with }, async (sandbox) => {
    say('Reading the cluster…');
    await prepareWorkspace(dataDir, sandbox);
    await (inWindow ? openWindow(dataDir) : tourSandbox(sandbox));
  });
  if (!inWindow) console.log('\nThat was the tour. To look around yourself: npm run -s sandbox -- up');
} else {
  say('This is a recording of the sandbox, not a live cluster.');
  if (inWindow) {
    const dataDir = join(dir, 'demo-recording');
    loadRecording(dataDir);
    await openWindow(dataDir);
  } else await tourRecording();
}
