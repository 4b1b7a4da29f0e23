// The servers that a sandbox can run beside Kafka.
import { chmodSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOOPBACK } from '../kafka/ports.ts';
import type { LaunchOptions } from '../servers/launch.ts';
import { launchOpenSearch } from '../servers/opensearch.ts';
import { launchPostgres } from '../servers/postgres.ts';
import { launchS3 } from '../servers/s3.ts';
import { ensureOpenSearch, ensurePostgres, ensureSeaweed } from '../setup/stores.ts';
import { isRoot } from '../setup/system-packages.ts';
import {
  ARCHIVE_POLICY_FILE,
  ensurePlugins,
  startConnectors,
  startWorker,
  writeArchivePolicy,
} from './connect.ts';
import { choosePort } from './ports.ts';
import { recordPid, runningPid, stopPart } from './processes.ts';
import { EXTRAS, extrasOf, type Extra, type Settings } from './settings.ts';
import * as stores from './stores.ts';

type Progress = (message: string) => void;

export const EXTRA_NAMES: Record<Extra, string> = {
  postgres: 'PostgreSQL',
  opensearch: 'OpenSearch',
  connect: 'Connect',
  s3: 'S3',
};

interface Running {
  /** It holds no password. */
  url: string;
  pid: number | null;
  ready: boolean;
}

export type Extras = Partial<
  Record<Extra, Running> & { postgres: ReturnType<typeof stores.postgresFiles>; s3: { bucket: string } }
>;

const readyFile = (dir: string, extra: Extra) => join(dir, `${extra}.ready`);
const isReady = (dir: string, extra: Extra) =>
  runningPid(dir, extra) !== undefined && existsSync(readyFile(dir, extra));

/** What it writes in the sandbox's folder. */
export const extraFiles = (extra: Extra): string[] => [
  ...['', '.pid', '.log', '.ready'].map((ending) => extra + ending),
  ...(extra === 'postgres' ? Object.values(stores.postgresFiles('')) : []),
  ...(extra === 's3' ? [ARCHIVE_POLICY_FILE] : []),
];

export function describeExtras(dir: string, settings: Settings): Extras {
  const postgresUrl = `postgres://${stores.STEWARD}@${LOOPBACK}:${stores.portOf(settings, 'postgres')}/shop`;
  const described = extrasOf(settings).map((extra) => ({
    [extra]: {
      url: extra === 'postgres' ? postgresUrl : stores.httpUrl(settings, extra),
      pid: runningPid(dir, extra) ?? null,
      ready: isReady(dir, extra),
      ...(extra === 'postgres' && stores.postgresFiles(dir)),
      ...(extra === 's3' && { bucket: stores.BUCKET }),
    },
  }));
  return Object.assign({}, ...described);
}

/** Fetches what they need. */
export async function ensureExtras(extras: readonly Extra[]): Promise<void> {
  const needs = {
    postgres: ensurePostgres,
    opensearch: ensureOpenSearch,
    s3: ensureSeaweed,
    connect: () => ensurePlugins(extras),
  };
  for (const extra of extras) await needs[extra]();
}

/** Says whether there was anything to stop. */
export async function stopExtras(dir: string, extras: readonly Extra[] = EXTRAS): Promise<boolean> {
  // Connect goes first, so that its tasks end in good order.
  const hadConnect = extras.includes('connect') && (await stopPart(dir, 'connect'));
  return (await Promise.all(extras.map((extra) => stopPart(dir, extra)))).includes(true) || hadConnect;
}

/** Stops those that are unwanted or half started, and gives each wanted one its port: by default the next after Kafka's. */
export async function placeExtras(
  dir: string,
  settings: Settings,
  wanted: Extra[],
  { anyPort, onProgress }: { anyPort: boolean; onProgress: Progress },
): Promise<Settings['extras']> {
  const stays = (extra: Extra) => wanted.includes(extra) && isReady(dir, extra);
  const changes = (extra: Extra) =>
    !stays(extra) && (wanted.includes(extra) || extrasOf(settings).includes(extra));
  // Connect's plugins and connectors follow from these two.
  const connectIsStale = changes('postgres') || changes('s3');
  await stopExtras(
    dir,
    EXTRAS.filter((extra) => !stays(extra) || (extra === 'connect' && connectIsStale)),
  );
  const ports: NonNullable<Settings['extras']> = {};
  for (const extra of wanted) {
    const next = settings.port + 1 + EXTRAS.indexOf(extra);
    const usual = settings.extras?.[extra] ?? (anyPort || next > 65_535 ? 0 : next);
    ports[extra] = isReady(dir, extra) ? usual : await choosePort(usual, onProgress);
  }
  return wanted.length > 0 ? ports : undefined;
}

/** Unlike `Promise.all`, it fails only once nothing is starting any more, so that all can then be stopped. */
export async function allFinished(work: Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}

/** Starts those that are not running, each as early as it can, and fills them. */
export async function startExtras(
  dir: string,
  settings: Settings,
  kafka: { broker: Promise<void>; shop: Promise<void> },
  onProgress: Progress,
): Promise<void> {
  const wanted = extrasOf(settings);
  // The user whom root lends PostgreSQL and OpenSearch to must pass through. Every login is in a file of mode 600.
  if (isRoot() && wanted.some((extra) => extra === 'postgres' || extra === 'opensearch'))
    chmodSync(dir, 0o711);

  async function start(
    extra: Extra,
    work: (place: { dir: string; port: number }, options: LaunchOptions) => Promise<unknown>,
  ) {
    if (!wanted.includes(extra) || isReady(dir, extra)) return;
    rmSync(readyFile(dir, extra), { force: true });
    const port = stores.portOf(settings, extra);
    onProgress(`Starting ${EXTRA_NAMES[extra]} on ${LOOPBACK}:${port}…`);
    await work(
      { dir: join(dir, extra), port },
      { detached: true, onSpawn: (pid) => recordPid(dir, extra, pid) },
    );
    writeFileSync(readyFile(dir, extra), '');
  }
  if (settings.extras?.s3 && settings.extras.postgres && settings.extras.connect)
    writeArchivePolicy(dir, settings);
  const postgres = start('postgres', async (place, options) => {
    await launchPostgres({ ...place, password: stores.postgresLogin(settings).password }, options);
    await stores.fillPostgres(dir, settings);
  });
  await allFinished([
    postgres,
    start('opensearch', async (place, options) => {
      await launchOpenSearch(place, options);
      await stores.fillOpenSearch(settings);
    }),
    start('s3', async (place, options) => {
      await launchS3({ ...place, ...stores.s3Login(settings) }, options);
      await postgres;
      await stores.fillS3(settings);
    }),
    start('connect', async (place, options) => {
      await kafka.broker;
      await startWorker(place.dir, settings, options);
      await Promise.all([postgres, kafka.shop]);
      await startConnectors(settings);
    }),
  ]);
}
