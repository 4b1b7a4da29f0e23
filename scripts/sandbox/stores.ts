// Fills the sandbox's PostgreSQL, OpenSearch and S3. Each step can be repeated.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOOPBACK } from '../kafka/ports.ts';
import { jsonApi } from '../servers/launch.ts';
import { psql, SUPERUSER, type PostgresLogin } from '../servers/postgres.ts';
import { askS3, type S3Login } from '../servers/s3.ts';
import { loginOf, type Extra, type Settings } from './settings.ts';
import { customers, products } from './shop/fake.ts';
import { indexes } from './shop/indexes.ts';

export const BUCKET = 'shop-archive';
/** It may read the catalog, and grant on every table. */
export const STEWARD = 'steward';
const PEOPLE = ['ana', 'mei', 'jonas', 'priya', 'contractor_temp'];
const LOGINS = [STEWARD, ...PEOPLE, 'crm_sink', 'debezium', 'dashboards', 'mailer', 'lake'];

export const portOf = (settings: Settings, extra: Extra) => settings.extras?.[extra] ?? 0;
export const httpUrl = (settings: Settings, extra: Extra) => `http://${LOOPBACK}:${portOf(settings, extra)}`;

export const postgresLogin = (settings: Settings, user = SUPERUSER, database = 'shop'): PostgresLogin => ({
  port: portOf(settings, 'postgres'),
  user,
  password: loginOf(settings, `postgres/${user}`).password,
  database,
});

export const s3Login = (settings: Settings): S3Login => ({
  port: portOf(settings, 's3'),
  accessKeyId: 'archive',
  secretAccessKey: loginOf(settings, 's3/archive').password,
});

export const postgresFiles = (dir: string) => ({
  pgpass: join(dir, 'pgpass'),
  passwordFile: join(dir, 'steward.password'),
});

const asTable = (name: string, columns: string, rows: object[]) =>
  `CREATE TEMP TABLE ${name} AS SELECT * FROM json_to_recordset($rows$${JSON.stringify(rows)}$rows$) AS r (${columns});
   GRANT SELECT ON ${name} TO PUBLIC;`;

const createDatabase = (settings: Settings, name: string, owner: string) =>
  psql(
    postgresLogin(settings, SUPERUSER, 'postgres'),
    `SELECT 'CREATE DATABASE ${name} OWNER ${owner}' WHERE NOT EXISTS (SELECT FROM pg_database WHERE datname = '${name}') \\gexec`,
  );

export async function fillPostgres(dir: string, settings: Settings): Promise<void> {
  const passwordOf = (user: string) => postgresLogin(settings, user).password;
  const { pgpass, passwordFile } = postgresFiles(dir);
  const lines = [SUPERUSER, ...LOGINS].map(
    (user) => `${LOOPBACK}:${portOf(settings, 'postgres')}:*:${user}:${passwordOf(user)}\n`,
  );
  writeFileSync(pgpass, lines.join(''), { mode: 0o600 });
  writeFileSync(passwordFile, passwordOf(STEWARD), { mode: 0o600 });

  const server = postgresLogin(settings, SUPERUSER, 'postgres');
  await createDatabase(settings, 'shop', SUPERUSER);
  if ((await psql(server, `SELECT 1 FROM pg_roles WHERE rolname = '${STEWARD}'`)).length === 0) {
    const statements = [
      ...LOGINS.map((user) => `CREATE ROLE ${user} LOGIN PASSWORD '${passwordOf(user)}';`),
      asTable('people', 'id text, name text, email text, phone text', customers),
      asTable('goods', 'sku text, name text, category text, price numeric', products),
      readFileSync(join(import.meta.dirname, 'shop', 'database.sql'), 'utf8'),
    ];
    await psql(postgresLogin(settings), `BEGIN;\n${statements.join('\n')}\nCOMMIT;`);
  }
}

export async function fillOpenSearch(settings: Settings): Promise<void> {
  const url = httpUrl(settings, 'opensearch');
  for (const [name, { description, alias, properties, documents }] of Object.entries(indexes)) {
    if ((await fetch(`${url}/${name}`)).ok) continue;
    await jsonApi('OpenSearch', url)('PUT', `/${name}`, {
      settings: { number_of_replicas: 0 },
      aliases: alias ? { [alias]: {} } : {},
      mappings: { _meta: { description }, properties },
    });
    const answer = await fetch(`${url}/${name}/_bulk?refresh=true`, {
      method: 'POST',
      headers: { 'content-type': 'application/x-ndjson' },
      body: documents.map((document) => `{"index":{}}\n${JSON.stringify(document)}\n`).join(''),
    }).then((response) => response.text());
    if (!answer.includes('"errors":false'))
      throw new Error(`OpenSearch refused the documents of ${name}: ${answer.slice(0, 500)}`);
  }
}

export async function fillS3(settings: Settings): Promise<void> {
  // Iceberg keeps its catalog there.
  if (settings.extras?.postgres) await createDatabase(settings, 'lake', 'lake');
  const login = s3Login(settings);
  if ((await askS3(login, 'HEAD', `/${BUCKET}`)).ok) return;
  const response = await askS3(login, 'PUT', `/${BUCKET}`);
  if (!response.ok) throw new Error(`SeaweedFS refused the bucket: ${await response.text()}`);
}
