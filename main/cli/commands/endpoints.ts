import { Argument, type Command } from 'commander';
import type { Connector } from '../../../shared/contract/connect.ts';
import {
  describeLogin,
  ENDPOINT_KINDS,
  type Endpoint,
  type EndpointKind,
  type EndpointLogin,
} from '../../../shared/contract/endpoints.ts';
import { fail } from '../../../shared/problem.ts';
import { fromCache, reachedCluster } from '../cache.ts';
import { CLUSTER, listOf, NONE } from '../columns.ts';
import { secretNotKept } from '../secret-not-kept.ts';
import type { Column } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { env, file, tlsWith } from './sources.ts';

export type EndpointOptions = Partial<
  Record<
    'name' | 'user' | 'passwordEnv' | 'passwordFile' | 'tokenEnv' | 'tokenFile' | 'ca' | 'cert' | 'key',
    string
  >
>;

const COLUMNS: Column<Endpoint>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  CLUSTER,
  { header: 'KIND', cell: ({ kind }) => kind },
  { header: 'URL', cell: ({ url }) => url },
  { header: 'LOGIN', cell: describeLogin },
  { header: 'STATE', cell: ({ problem, summary }) => problem?.message ?? summary ?? 'not asked yet' },
];
const CONNECTOR_COLUMNS: Column<Connector>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  { header: 'TYPE', cell: ({ type }) => type },
  { header: 'CLASS', cell: ({ plugin }) => plugin ?? NONE },
  { header: 'STATE', cell: ({ state }) => state },
  {
    header: 'TASKS',
    cell: ({ tasks }) => listOf(tasks.map(({ state, error }) => (error ? `${state} (${error})` : state))),
  },
];

function loginOf({
  user,
  passwordEnv,
  passwordFile,
  tokenEnv,
  tokenFile,
}: EndpointOptions): EndpointLogin | null {
  const [password, token] = [env(passwordEnv) ?? file(passwordFile), env(tokenEnv) ?? file(tokenFile)];
  if (user !== undefined && password && !token) return { type: 'basic', username: user, password };
  if (user !== undefined || password)
    fail(
      'usage',
      'The login is incomplete, or of two kinds.',
      'Give --user with a password, or a token alone.',
    );
  return token ? { type: 'bearer', token } : null;
}

async function test({ call, out, cluster }: Session, name: string): Promise<number> {
  const endpoint = await call('endpoints.test', { cluster, name });
  out.result(endpoint, [
    endpoint.problem ? `${name} is saved, but did not answer as it should.` : `${name}: ${endpoint.summary}.`,
  ]);
  if (endpoint.problem) out.problem(endpoint.problem);
  return endpoint.problem ? Exit.FAILED : Exit.DONE;
}

export async function addEndpoint(
  session: Session,
  kind: EndpointKind,
  url: string,
  options: EndpointOptions & Pick<Endpoint, 'atlas' | 'ranger'>,
): Promise<number> {
  const { name = kind, ca, cert, key, atlas, ranger } = options;
  const settings = {
    kind,
    url,
    name,
    atlas,
    ranger,
    login: loginOf(options),
    tls: tlsWith(null, { ca: file(ca), certificate: file(cert), key: file(key) }),
  };
  const { login } = await session.call('endpoints.add', {
    cluster: await reachedCluster(session),
    ...settings,
  });
  if (login?.type === 'basic' && login.password.from === 'memory')
    session.out.problem(
      secretNotKept(
        'password',
        'Remove the endpoint, and add it with --user and --password-env or --password-file.',
      ),
      'warning',
    );
  return test(session, name);
}

export const withEndpointOptions = (command: Command): Command =>
  command
    .option('--name <name>', 'by default its kind')
    .option('--user <name>', 'the user of a Basic login')
    .option('--password-env <variable>', 'holds its password')
    .option('--password-file <file>', 'holds its password')
    .option('--token-env <variable>', 'holds a bearer token')
    .option('--token-file <file>', 'holds a bearer token')
    .option('--ca <file>', 'the certificates to trust')
    .option('--cert <file>', 'a client certificate')
    .option('--key <file>', 'its key');

export function addEndpointCommands(program: Command): void {
  const endpoint = program
    .command('endpoint')
    .description('manage the servers beside a cluster: Kafka Connect, Prometheus, Atlas, Ranger and Flink');
  withEndpointOptions(endpoint.command('add'))
    .description('save one, and ask it')
    .addArgument(new Argument('<kind>').choices(ENDPOINT_KINDS))
    .argument('<url>')
    .addHelpText(
      'after',
      examples(
        'endpoint add connect http://connect:8083',
        'endpoint add prometheus https://metrics --token-env PROM_TOKEN',
      ),
    )
    .action(withSession(addEndpoint));
  endpoint
    .command('list')
    .description('list them')
    .action(
      withSession(async ({ call, out, cluster }) =>
        out.list(await call('endpoints.list', { cluster }), COLUMNS, 'None is saved.'),
      ),
    );
  endpoint.command('test <name>').description('ask one now; each sync does too').action(withSession(test));
  endpoint
    .command('remove <name>')
    .description('remove one; what it showed stays as history')
    .action(
      withSession(async ({ call, out, cluster }, name: string) => {
        await call('endpoints.remove', { cluster, name });
        out.result({ name }, [`Removed ${name}.`]);
      }),
    );
  program
    .command('connectors')
    .description('list connectors and their tasks, as of the last sync')
    .action(
      withSession(async (session) => {
        const rows = await fromCache(session, () =>
          session.call('connectors.list', { cluster: session.cluster }),
        );
        session.out.list(
          rows,
          CONNECTOR_COLUMNS,
          'No connector is known. To add a Connect: headwater endpoint add connect URL',
        );
      }),
    );
}
