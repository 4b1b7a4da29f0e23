import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, say } from '../setup/boot/error.js';
import { withLock } from '../setup/boot/lock.js';
import { ROOT } from '../setup/boot/paths.js';
import { SetupError } from '../setup/error.ts';
import { ensureKafka } from '../setup/kafka.ts';
import { removeServerFolder } from '../setup/unprivileged.ts';
import { startBroker } from './broker.ts';
import { clientFiles, writeClientFiles } from './client-files.ts';
import {
  allFinished,
  describeExtras,
  ensureExtras,
  extraFiles,
  placeExtras,
  startExtras,
  stopExtras,
  type Extras,
} from './extras.ts';
import { choosePort } from './ports.ts';
import { markerOf, recordPid, runningPid, stopPart } from './processes.ts';
import * as stored from './settings.ts';

export const DEFAULT_DIR = join(ROOT, '.sandbox');
export const DEFAULT_PORT = 19092;
const OPEN_TIMEOUT_MS = 300_000;

export interface SandboxOptions {
  dir?: string;
  /** Hears each step. By default they go to standard error. */
  onProgress?: (message: string) => void;
}

export type Sandbox = { dir: string; bootstrap: string } & Extras & ReturnType<typeof clientFiles>;

export interface SandboxStatus extends Partial<Sandbox> {
  dir: string;
  /** `partial`: one of its processes has died, and `up` mends that. */
  state: 'up' | 'starting' | 'partial' | 'down';
  brokerPid: number | null;
  shopPid: number | null;
}

const PHASES: Record<stored.Phase, string | undefined> = {
  provisioning: 'Creating topics, ACLs and quotas…',
  history: 'Writing the last hours of history…',
  joining: 'Starting the applications…',
  open: undefined,
};

/** Processes are recognised by this path, so every way to spell it must give the same one. */
const canonical = (dir: string) => (existsSync(dir) ? realpathSync(dir) : resolve(dir));

const describe = (dir: string, settings: stored.Settings): Sandbox => ({
  dir,
  bootstrap: stored.bootstrapOf(settings),
  ...clientFiles(dir),
  ...describeExtras(dir, settings),
});

function phaseOf(dir: string, shopPid: number | undefined) {
  const progress = stored.readProgress(dir);
  return progress?.pid === shopPid ? progress?.phase : undefined;
}

/** Refuses a folder in which `up` would overwrite someone's own files. */
function claimFolder(wanted: string, extras: stored.Extra[]): string {
  try {
    mkdirSync(wanted, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new SetupError(
      `Cannot use ${wanted} as a folder: ${messageOf(error)}`,
      'Choose another with --dir.',
    );
  }
  const dir = canonical(wanted);
  const names = ['node-1', 'broker.pid', 'shop.pid', 'shop.json', 'shop.log', ...extras.flatMap(extraFiles)];
  const foreign = [...Object.values(clientFiles(dir)), ...names.map((name) => join(dir, name))].find(
    existsSync,
  );
  if (foreign && !stored.hasSettings(dir))
    throw new SetupError(
      `${dir} is not a sandbox, and ${foreign} is in the way.`,
      'Choose an empty folder with --dir.',
    );
  return dir;
}

function startShop(dir: string) {
  const log = openSync(join(dir, 'shop.log'), 'w');
  const args = [
    '--max-semi-space-size=4',
    join(import.meta.dirname, 'runtime', 'main.ts'),
    markerOf(dir, 'shop'),
  ];
  const shop = spawn(process.execPath, args, {
    stdio: ['ignore', log, log],
    detached: true,
    windowsHide: true,
  });
  closeSync(log);
  shop.unref();
  if (shop.pid !== undefined) recordPid(dir, 'shop', shop.pid);
}

async function waitUntilOpen(dir: string, onProgress: (message: string) => void) {
  const deadline = Date.now() + OPEN_TIMEOUT_MS;
  let shown: string | undefined;
  for (let pid; (pid = runningPid(dir, 'shop')) && Date.now() < deadline; await sleep(100)) {
    const phase = phaseOf(dir, pid);
    if (phase === 'open') return;
    const message = phase && PHASES[phase];
    if (message && message !== shown) onProgress((shown = message));
  }
  throw new Error(`The shop did not open.\n${readFileSync(join(dir, 'shop.log'), 'utf8').slice(-2000)}`);
}

async function stopAll(dir: string): Promise<boolean> {
  // The broker goes last, so that consumers can leave their groups.
  const stopped = await Promise.all([stopPart(dir, 'shop'), stopExtras(dir)]);
  return [...stopped, await stopPart(dir, 'broker')].includes(true);
}

const exclusively = <T>(dir: string, work: () => Promise<T>) =>
  withLock(join(dir, 'sandbox.lock'), 'the sandbox', work);

export interface UpOptions extends SandboxOptions {
  port?: number;
  /** The servers to run beside Kafka. By default those of last time. */
  with?: stored.Extra[];
}

/**
 * Starts whatever is not running, and returns once the groups have members and commits.
 * The port is the one given (0 for any), else the last one used, else 19092; a free one if that is taken.
 */
export async function sandboxUp(options: UpOptions = {}): Promise<Sandbox> {
  const { port, onProgress = say } = options;
  const extras = options.with ?? stored.extrasOf(stored.readSettings(options.dir ?? DEFAULT_DIR));
  await ensureKafka();
  await ensureExtras(extras);
  const dir = claimFolder(options.dir ?? DEFAULT_DIR, extras);
  return exclusively(dir, async () => {
    const settings: stored.Settings = stored.hasSettings(dir)
      ? stored.requireSettings(dir)
      : { port: DEFAULT_PORT, secret: randomBytes(24).toString('hex') };
    const isBrokerUp = runningPid(dir, 'broker') !== undefined;

    async function startKafka() {
      if (!isBrokerUp) {
        onProgress(`Starting Kafka on ${stored.bootstrapOf(settings)}…`);
        await startBroker(dir, settings, (pid) => {
          recordPid(dir, 'broker', pid);
          startShop(dir);
        });
      } else if (!runningPid(dir, 'shop')) startShop(dir);
      writeClientFiles(dir, settings);
    }

    try {
      if (!isBrokerUp) {
        await Promise.all([stopPart(dir, 'shop'), stopPart(dir, 'connect')]);
        settings.port = await choosePort(port ?? settings.port, onProgress);
      } else if (port && port !== settings.port)
        onProgress(`The sandbox already runs on port ${settings.port}. To move it, run \`down\` first.`);
      settings.extras = await placeExtras(dir, settings, extras, { anyPort: port === 0, onProgress });
      stored.writeSettings(dir, settings);
      const broker = startKafka();
      const shop = broker.then(() => waitUntilOpen(dir, onProgress));
      await allFinished([shop, startExtras(dir, settings, { broker, shop }, onProgress)]);
    } catch (error) {
      await stopAll(dir);
      throw new SetupError(
        messageOf(error),
        `Run \`up\` again. If it fails again, delete ${dir} to start afresh.`,
      );
    }
    return describe(dir, settings);
  });
}

/** Stops every part. The data stays, so the next `up` is the same cluster. */
export async function sandboxDown(options: SandboxOptions = {}): Promise<{ wasRunning: boolean }> {
  const dir = canonical(options.dir ?? DEFAULT_DIR);
  const isRunning = runningPid(dir, 'broker') ?? runningPid(dir, 'shop');
  const hasExtras = stored.EXTRAS.some((extra) => runningPid(dir, extra));
  if (!isRunning && !hasExtras && !stored.hasSettings(dir)) return { wasRunning: false };
  if (isRunning) (options.onProgress ?? say)('Stopping the shop and Kafka…');
  return { wasRunning: await exclusively(dir, () => stopAll(dir)) };
}

/** Stops a sandbox that was made for a test, and deletes its folder. */
export async function sandboxDispose(dir: string): Promise<void> {
  await sandboxDown({ dir });
  for (const extra of stored.EXTRAS) removeServerFolder(join(dir, extra));
  rmSync(dir, { recursive: true, force: true });
}

export async function sandboxStatus(options: Pick<SandboxOptions, 'dir'> = {}): Promise<SandboxStatus> {
  const dir = canonical(options.dir ?? DEFAULT_DIR);
  const [brokerPid, shopPid] = [runningPid(dir, 'broker'), runningPid(dir, 'shop')];
  const settings = stored.readSettings(dir);
  const described = settings && describeExtras(dir, settings);
  const extras = Object.values(described ?? {});
  let state: SandboxStatus['state'] =
    brokerPid || shopPid || extras.some(({ pid }) => pid) ? 'partial' : 'down';
  if (brokerPid && shopPid) {
    if (phaseOf(dir, shopPid) !== 'open') state = 'starting';
    else if (extras.every(({ pid }) => pid)) state = extras.every(({ ready }) => ready) ? 'up' : 'starting';
  }
  const connection =
    brokerPid && settings ? describe(dir, settings) : { dir, ...(state !== 'down' && described) };
  return { state, ...connection, brokerPid: brokerPid ?? null, shopPid: shopPid ?? null };
}
