import { execFileSync } from 'node:child_process';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { giveToServerUser } from '../../scripts/setup/unprivileged.ts';
import { deadAddress } from '../support/connected-cli.ts';
import { startForward } from '../support/forward.ts';
import { serveHttp } from '../support/http-server.ts';
import { filesHolding, scratchDir } from '../support/scratch.ts';
import { laptopWithStore } from '../support/store-laptop.ts';
import { startPostgres, type TestPostgres } from '../support/stores.ts';
import { startSocks, startSshd } from '../support/tunnel-servers.ts';

const ANA = { user: 'ana', password: 'p@ss/w#rd 1+%', database: 'shop' };

let pg: TestPostgres;
beforeAll(async () => {
  pg = await startPostgres();
  await pg.psql(`CREATE ROLE ana LOGIN PASSWORD '${ANA.password}'; CREATE DATABASE shop; CREATE DATABASE locked;
    REVOKE CONNECT ON DATABASE locked FROM PUBLIC`);
  await pg.psql('CREATE TABLE customers (email text)', { database: 'shop' });
});
afterAll(() => pg?.stop());

async function laptop() {
  const opened = await laptopWithStore({ name: 'shop', url: pg.url(ANA) });
  async function verdict(url: string) {
    const reply = await opened.engine.call('stores.try', { name: 'new', url });
    return reply.ok
      ? reply.value.summary
      : `${reply.problem.code}: ${reply.problem.message} ${reply.problem.remedy}`;
  }
  return { ...opened, verdict };
}

test('each failure is named, and leaves the last catalog with its age', async () => {
  const { verdict, call, first, refresh, dataDir } = await laptop();
  expect(first).toMatchObject({ state: 'ok', url: `postgres://${pg.host}:${pg.port}/shop` });
  expect(
    [ANA.password, encodeURIComponent(ANA.password)].flatMap((text) => filesHolding(dataDir, text)),
  ).toEqual([]);
  expect(await verdict(pg.url({ ...ANA, password: 'wrong' }))).toMatch(
    /^store-login: .* refused the password of ana/,
  );
  expect(await verdict(pg.url({ ...ANA, database: 'Shop' }))).toMatch(/^store-no-database: .* named Shop/);
  expect(await verdict(pg.url({ ...ANA, database: 'locked' }))).toMatch(
    /^store-denied: .*GRANT CONNECT ON DATABASE locked TO ana/,
  );
  expect(await verdict(`${pg.url(ANA)}?sslmode=require`)).toMatch(/^store-tls: .* does not speak TLS/);
  const web = await serveHttp((_, response) => response.end());
  expect(await verdict(`postgres://ana@${new URL(web.url).host}/shop`)).toMatch(/^store-unexpected: .*port/);
  await pg.psql('REVOKE SELECT ON pg_attribute FROM PUBLIC');
  expect(await verdict(pg.url({ ...ANA, database: 'postgres' }))).toMatch(/^store-denied: .*pg_attribute/);

  await call('stores.update', { name: 'shop', changes: { url: `postgres://${await deadAddress()}/shop` } });
  expect(await refresh()).toMatchObject({
    state: 'failed',
    syncedAt: first.syncedAt,
    problem: { code: 'store-unreachable' },
  });
  expect(await call('datasets.list', {})).toMatchObject([
    { relation: 'customers', syncedAt: first.syncedAt },
  ]);
});

test('nothing comes from the PG variables or from a password file', async () => {
  const { verdict } = await laptop();
  const pgpass = join(scratchDir(), 'pgpass');
  writeFileSync(pgpass, `*:*:*:*:${ANA.password}\n`, { mode: 0o600 });
  const bare = `postgres://ana@${pg.host}:${pg.port}/shop`;
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('PGPASSFILE', pgpass);
  expect(await verdict(bare)).toContain('wants a password');
  const variables = {
    PGPASSWORD: ANA.password,
    PGOPTIONS: '-c no_such=1',
    PGSSLMODE: 'require',
    PGSSLNEGOTIATION: 'direct',
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  expect(await verdict(bare)).toContain('wants a password');
  expect(await verdict(pg.url(ANA))).toContain('(not encrypted), 1 table');
});

test("TLS is checked as far as the address asks, also through the connection's proxy", async () => {
  const [data = ''] = await pg.psql('SHOW data_directory');
  const [cert, key] = [join(data, 'server.crt'), join(data, 'server.key')];
  const request = 'req -x509 -nodes -newkey rsa:2048 -subj /CN=db -addext subjectAltName=DNS:localhost'.split(
    ' ',
  );
  execFileSync('openssl', [...request, '-out', cert, '-keyout', key], { stdio: 'pipe' });
  chmodSync(key, 0o600);
  for (const file of [cert, key]) giveToServerUser(file);
  await pg.psql('ALTER SYSTEM SET ssl = on; SELECT pg_reload_conf()');
  const { verdict, call } = await laptop();
  const [byAddress, byName] = [pg.url(ANA), pg.url(ANA).replace(pg.host, 'localhost')];
  const trusting = `sslrootcert=${encodeURIComponent(cert)}`;
  await expect.poll(() => verdict(byAddress)).toContain('(TLS, certificate unchecked)');
  expect(await verdict(`${byAddress}?sslmode=disable`)).toContain('(not encrypted)');
  expect(await verdict(`${byName}?sslmode=verify-full`)).toMatch(/^store-tls: .*unknown authority/);
  expect(await verdict(`${byAddress}?sslmode=verify-full&${trusting}`)).toMatch(/^store-tls: .*not for 127/);
  expect(await verdict(`${byAddress}?sslmode=verify-ca&${trusting}`)).toContain('(TLS)');

  const socks = await startSocks();
  const forward = await startForward(socks.address);
  onTestFinished(socks.stop);
  await call('clusters.add', {
    name: 'far',
    bootstrap: [await deadAddress()],
    security: { tunnel: { type: 'socks', address: forward.address } },
  });
  const { summary } = await call('stores.try', {
    cluster: 'far',
    name: 'new',
    url: `${byName}?sslmode=verify-full&${trusting}`,
  });
  expect([summary, forward.connections > 0]).toEqual([expect.stringContaining('(TLS), 1 table'), true]);
});

test("a store is reached through the connection's SSH server, and never around it", async () => {
  const search = await serveHttp((_, response) =>
    response.end(JSON.stringify({ version: { number: '8.0.0' } })),
  );
  const sshd = await startSshd({ permitOpen: `${pg.host}:${pg.port}` });
  onTestFinished(sshd.stop);
  const { call, refusal } = await laptop();
  const key = { from: 'file', path: sshd.at('user') } as const;
  const { address, username } = sshd;
  await call('clusters.add', {
    name: 'far',
    bootstrap: [await deadAddress()],
    security: {
      tunnel: { type: 'ssh', address, username, login: 'key', key, hostKey: sshd.fingerprint('host') },
    },
  });
  const far = (url: string) => ({ cluster: 'far', name: 'new', url });
  expect((await call('stores.try', far(pg.url(ANA)))).summary).toContain('1 table');
  expect(sshd.count('Accepted')).toBe(1);
  for (const url of [search.url, pg.url(ANA).replace(pg.host, 'localhost')])
    expect((await refusal('stores.try', far(url))).message).toContain('SSH');
});
