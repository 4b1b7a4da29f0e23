import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../kafka/java.ts';
import { LOOPBACK } from '../kafka/ports.ts';
import { runTool } from '../setup/boot/exec.js';
import { ensurePostgres } from '../setup/stores.ts';
import { giveToServerUser, makeServerFolder, serverUser } from '../setup/unprivileged.ts';
import { launch, type LaunchOptions } from './launch.ts';

export const SUPERUSER = 'postgres';

export interface PostgresLogin {
  port: number;
  user: string;
  password: string;
  database: string;
}

/** The developer's own PG… variables would point these programs at another server. */
const cleanEnv = () => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('PG'))),
  LC_ALL: 'C',
});

export const postgresUrl = ({ port, user, password, database }: PostgresLogin) =>
  `postgres://${encodeURIComponent(user)}:${encodeURIComponent(password)}@${LOOPBACK}:${port}/${encodeURIComponent(database)}`;

/** Runs SQL through psql, and returns a line for each row, with `|` between columns. Throws at the first error. */
export async function psql(
  { port, user, password, database }: PostgresLogin,
  sql: string,
): Promise<string[]> {
  const args = ['-XqAtw', '-v', 'ON_ERROR_STOP=1', '-h', LOOPBACK, '-p', `${port}`, '-U', user];
  const env = { ...cleanEnv(), PGPASSWORD: password, PGDATABASE: database, PGCLIENTENCODING: 'UTF8' };
  const { stdout } = await run(join(await ensurePostgres(), 'psql'), args, { stdin: sql, env });
  return stdout.split(/\r?\n/).slice(0, -1);
}

async function initialise(bin: string, home: string, password: string) {
  const [partial, passwordFile] = [join(home, 'data.partial'), join(home, 'password')];
  rmSync(partial, { recursive: true, force: true });
  writeFileSync(passwordFile, password, { mode: 0o600 });
  giveToServerUser(passwordFile);
  const args = [
    '-D',
    partial,
    '-U',
    SUPERUSER,
    '-A',
    'scram-sha-256',
    '-E',
    'UTF8',
    '--no-locale',
    '--no-sync',
  ];
  await runTool(join(bin, 'initdb'), [...args, `--pwfile=${passwordFile}`], {
    ...serverUser(),
    cwd: home,
    env: cleanEnv(),
  });
  rmSync(passwordFile);
  renameSync(partial, join(home, 'data'));
}

/** Starts PostgreSQL on loopback with its data in `dir`. Every login needs its password, by SCRAM. */
export async function launchPostgres(
  { dir, port, password }: { dir: string; port: number; password: string },
  options?: LaunchOptions,
) {
  const bin = await ensurePostgres();
  const home = makeServerFolder(dir);
  const data = join(home, 'data');
  if (!existsSync(data)) await initialise(bin, home, password);
  const settings = {
    listen_addresses: LOOPBACK,
    port,
    unix_socket_directories: '',
    wal_level: 'logical',
    // A replication slot that nobody reads must not fill the disk.
    max_slot_wal_keep_size: '256MB',
    shared_buffers: '32MB',
    synchronous_commit: 'off',
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  const logFile = `${dir}.log`;
  return launch(
    {
      what: 'PostgreSQL',
      command: join(bin, 'postgres'),
      args: [...flags, '-D', data],
      ...serverUser(),
      cwd: home,
      env: cleanEnv(),
      logFile,
      isReady: async () => readFileSync(logFile, 'utf8').includes('ready to accept connections'),
      killSignal: 'SIGQUIT',
    },
    options,
  );
}
