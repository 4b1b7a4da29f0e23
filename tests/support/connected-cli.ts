import { addTestBrokerArgs, freePorts, testBroker, unique, type Login } from './broker.ts';
import { openCli } from './cli.ts';

type Cli = ReturnType<typeof openCli>;

/** The CLI with the connection `test` to the shared broker, as a super user. Two that share `topic` are a team. */
export async function connectedCli({
  topic = unique('_headwater'),
  user = 'ana',
  flags = [] as string[],
} = {}) {
  const cli = openCli(undefined, { HEADWATER_USER: user, HEADWATER_KEYCHAIN: 'off' });
  await cli.json(...addTestBrokerArgs(topic), ...flags);
  return { ...cli, topic };
}

/** The CLI on the same data folder, with its connection changed to log in as this user. */
export async function loggedInAs({ dataDir }: Cli, { username, password }: Login) {
  const cli = openCli(dataDir, { PASSWORD: password });
  const login = ['--sasl', 'PLAIN', '--username', username, '--password-env', 'PASSWORD'];
  await cli.json('cluster', 'edit', '--bootstrap', testBroker().saslPlaintext, ...login);
  return cli;
}

export const deadAddress = async () => `127.0.0.1:${(await freePorts('closed')).closed}`;

export const goOffline = async (cli: Cli) => cli.json('cluster', 'edit', '--bootstrap', await deadAddress());

export const goOnline = (cli: Cli) =>
  cli.json('cluster', 'edit', '--no-sasl', '--bootstrap', testBroker().plaintext);
