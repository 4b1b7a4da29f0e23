import { Option, type Command } from 'commander';
import { VERIFY_LEVELS, type Tls } from '../../../shared/contract/clusters.ts';
import type { Dataset, DataStore, StoreLogin } from '../../../shared/contract/stores.ts';
import { formatAge } from '../../../shared/format.ts';
import { fail } from '../../../shared/problem.ts';
import { describeStoreLogin, describeType } from '../../../shared/wording/store.ts';
import { fromCache, reachedCluster } from '../cache.ts';
import { CLUSTER, figure, listOf, OWNER_AND_TAGS, typedName } from '../columns.ts';
import type { Column } from '../output.ts';
import { secretNotKept } from '../secret-not-kept.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { rowsOf, sizeOf, storeCaveats } from '../store-report.ts';
import { env, file, tlsWith } from './sources.ts';

type Options = Partial<
  Record<
    'url' | 'user' | `${'password' | 'token' | 'apiKey'}${'Env' | 'File'}` | 'ca' | 'cert' | 'key',
    string
  >
> & { tlsVerify?: Tls['verify'] };

const STORE_COLUMNS: Column<DataStore>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  CLUSTER,
  { header: 'URL', cell: ({ url }) => url },
  { header: 'LOGIN', cell: describeStoreLogin },
  { header: 'READ', cell: ({ syncedAt }) => (syncedAt ? formatAge(syncedAt) : 'never') },
  { header: 'STATE', cell: ({ problem, summary }) => problem?.message ?? summary ?? 'not asked yet' },
];
const DATASET_COLUMNS: Column<Dataset>[] = [
  { header: 'ENTITY', cell: typedName },
  { header: 'TYPE', cell: ({ type }) => describeType(type) },
  figure('FIELDS', ({ fieldCount }) => fieldCount),
  { header: 'ROWS', cell: rowsOf, right: true },
  { header: 'SIZE', cell: sizeOf, right: true },
  ...OWNER_AND_TAGS,
  { header: 'FIELD TAGS', cell: ({ fieldTags }) => listOf(fieldTags) },
];

/** The user may come from the URL. What no flag gives stays as in `saved`. */
function loginOf(options: Options, saved: StoreLogin | null): StoreLogin | null {
  const password = env(options.passwordEnv) ?? file(options.passwordFile);
  const token = env(options.tokenEnv) ?? file(options.tokenFile);
  const key = env(options.apiKeyEnv) ?? file(options.apiKeyFile);
  if ([options.user ?? password, token, key].filter(Boolean).length > 1)
    fail('usage', 'More than one kind of login was given.', 'Keep a password, a token or an API key.');
  if (token) return { type: 'bearer', token };
  if (key) return { type: 'api-key', token: key };
  if (!options.user && !password) return saved;
  const basic = saved?.type === 'basic' ? saved : null;
  return {
    type: 'basic',
    username: options.user ?? basic?.username ?? '',
    password: password ?? basic?.password ?? null,
  };
}

const accessOf = (options: Options, saved?: DataStore) => ({
  login: loginOf(options, saved?.login ?? null),
  tls: tlsWith(saved?.tls ?? null, {
    verify: options.tlsVerify,
    ca: file(options.ca),
    certificate: file(options.cert),
    key: file(options.key),
  }),
});

async function test({ call, out, cluster }: Session, name: string): Promise<number> {
  out.progress(`Reading ${name}…`);
  const store = await call('stores.test', { cluster, name }).finally(() => out.progress(null));
  out.result(store, [
    store.problem ? `${name} is saved, but could not be read.` : `${name}: ${store.summary}.`,
  ]);
  for (const each of storeCaveats(store)) out.problem(each, store.problem ? 'error' : 'warning');
  return store.problem ? Exit.FAILED : Exit.DONE;
}

function testSaved(session: Session, { name, login }: DataStore): Promise<number> {
  if (login?.type === 'basic' && login.password?.from === 'memory') {
    const remedy = `Say where it lives: headwater store update ${name} --password-env VARIABLE, or --password-file FILE.`;
    session.out.problem(secretNotKept('password', remedy), 'warning');
  }
  return test(session, name);
}

async function add(session: Session, name: string, url: string, options: Options): Promise<number> {
  const settings = { name, url, ...accessOf(options) };
  return testSaved(
    session,
    await session.call('stores.add', { cluster: await reachedCluster(session), ...settings }),
  );
}

async function update(session: Session, name: string, options: Options): Promise<number> {
  const { call, cluster } = session;
  const saved = (await call('stores.list', { cluster })).find((each) => each.name === name);
  const changes = { url: options.url, ...accessOf(options, saved) };
  return testSaved(session, await call('stores.update', { cluster, name, changes }));
}

async function tables(session: Session, words: string[], { store }: { store?: string }): Promise<void> {
  const { call, out, cluster } = session;
  const rows = await fromCache(session, () =>
    call('datasets.list', { cluster, store, query: words.join(' ') }),
  );
  const stores = (await call('stores.list', { cluster })).filter(({ name }) => name === (store ?? name));
  const caveats = stores.flatMap(storeCaveats);
  // An empty list would claim that there is nothing.
  const [cause] = stores.every(({ syncedAt }) => syncedAt === null) ? caveats : [];
  if (cause) fail(cause.code, cause.message, cause.remedy);
  const whenEmpty = words.length > 0 ? 'No match.' : 'No table or index was found.';
  out.list(
    rows,
    DATASET_COLUMNS,
    stores.length > 0 ? whenEmpty : 'No store is saved. To add one: headwater store add NAME URL',
  );
  for (const caveat of caveats) out.problem(caveat, 'warning');
}

const withAccessOptions = (command: Command): Command =>
  command
    .option('--user <name>', 'if it is not in the URL')
    .option('--password-env <variable>', "holds the user's password")
    .option('--password-file <file>', "holds the user's password")
    .option('--token-env <variable>', "holds a search server's bearer token")
    .option('--token-file <file>', "holds a search server's bearer token")
    .option('--api-key-env <variable>', 'holds an Elasticsearch API key')
    .option('--api-key-file <file>', 'holds an Elasticsearch API key')
    .option('--ca <file>', "the authority of the server's certificate")
    .option('--cert <file>', 'a certificate to log in with')
    .option('--key <file>', "that certificate's key")
    .addOption(new Option('--tls-verify <level>', 'demand TLS, and check this much').choices(VERIFY_LEVELS));

export function addStoreCommands(program: Command): void {
  const store = program
    .command('store')
    .description('manage the PostgreSQL databases and search servers in the catalog');
  withAccessOptions(store.command('add <name> <url>'))
    .description('save one, and read its catalog; the team must use the same name for it')
    .addHelpText(
      'after',
      examples(
        "store add shop 'postgres://reader@db:5432/shop?sslmode=verify-full' --password-env SHOP_PASSWORD",
        'store add search https://search:9200 --api-key-file search.key',
      ),
    )
    .action(withSession(add));
  withAccessOptions(store.command('update <name>').option('--url <url>', 'its new address'))
    .description('change its address or its login, and read its catalog')
    .addHelpText('after', examples('store update shop --password-file shop.password'))
    .action(withSession(update));
  store
    .command('list')
    .description('list them, with the age of each catalog')
    .action(
      withSession(async ({ call, out, cluster }) =>
        out.list(await call('stores.list', { cluster }), STORE_COLUMNS, 'No store is saved.'),
      ),
    );
  store
    .command('test <name>')
    .description('read its catalog now; each sync does too')
    .action(withSession(test));
  store
    .command('remove <name>')
    .description('forget its login and its catalog; what people wrote is kept')
    .action(
      withSession(async ({ call, out, cluster }, name: string) => {
        await call('stores.remove', { cluster, name });
        out.result({ name }, [`Removed ${name}. Its tags, owners and descriptions are kept.`]);
      }),
    );
  program
    .command('tables [text...]')
    .alias('indexes')
    .description("list the stores' tables, views and indexes")
    .option('--store <name>', 'only those of this store')
    .addHelpText('after', examples('tables', 'tables tag:PII --store shop', 'tables kind:index email --json'))
    .action(withSession(tables));
}
