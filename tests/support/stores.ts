import { randomBytes } from 'node:crypto';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePorts, LOOPBACK } from '../../scripts/kafka/ports.ts';
import { jsonApi } from '../../scripts/servers/launch.ts';
import { launchOpenSearch } from '../../scripts/servers/opensearch.ts';
import {
  launchPostgres,
  postgresUrl,
  psql,
  SUPERUSER,
  type PostgresLogin,
} from '../../scripts/servers/postgres.ts';
import { removeServerFolder } from '../../scripts/setup/unprivileged.ts';

async function startInScratch(start: (place: { dir: string; port: number }) => Promise<() => Promise<void>>) {
  const scratch = mkdtempSync(join(tmpdir(), 'headwater-store-'));
  chmodSync(scratch, 0o711);
  const dir = join(scratch, 'server');
  const { port } = await freePorts('port');
  const end = await start({ dir, port });
  async function stop() {
    await end();
    removeServerFolder(dir);
    rmSync(scratch, { recursive: true, force: true });
  }
  return { host: LOOPBACK, port, stop };
}

/** A real, empty PostgreSQL, and its superuser's login. End with `stop`. */
export async function startPostgres() {
  const password = randomBytes(12).toString('hex');
  const server = await startInScratch((place) => launchPostgres({ ...place, password }));
  const login = { port: server.port, user: SUPERUSER, password, database: 'postgres' };
  return {
    ...server,
    ...login,
    url: (as?: Partial<PostgresLogin>) => postgresUrl({ ...login, ...as }),
    /** The judge: a line for each row, with `|` between columns. Rejects with the server's error. */
    psql: (sql: string, as?: Partial<PostgresLogin>) => psql({ ...login, ...as }, sql),
  };
}

/** A real, empty OpenSearch that asks for no login. End with `stop`. */
export async function startOpenSearch() {
  const server = await startInScratch(launchOpenSearch);
  const url = `http://${server.host}:${server.port}`;
  return { ...server, url, ask: jsonApi('OpenSearch', url)<any> };
}

export type TestPostgres = Awaited<ReturnType<typeof startPostgres>>;
export type TestOpenSearch = Awaited<ReturnType<typeof startOpenSearch>>;
