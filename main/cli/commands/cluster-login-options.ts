import { Option, type Command } from 'commander';
import { parseExtensions } from '../../../shared/connections/connection-text.ts';
import {
  MECHANISMS,
  type IamLogin,
  type Mechanism,
  type OAuthLogin,
  type PasswordLogin,
  type Sasl,
} from '../../../shared/contract/clusters.ts';
import { KERBEROS_UNSUPPORTED, type Platform } from '../../../shared/connections/platforms.ts';
import { fail } from '../../../shared/problem.ts';
import { env, file, piped } from './sources.ts';

type Text =
  | 'username'
  | `${'password' | 'clientSecret' | 'awsSecret' | 'awsSessionToken'}${'Env' | 'File'}`
  | 'clientId'
  | `oauth${'Url' | 'Scope' | 'Audience' | 'Extensions' | 'Ca' | 'CaPasswordEnv'}`
  | `aws${'Region' | 'Profile' | 'AccessKeyId' | 'Role' | 'ExternalId' | 'SessionName'}`;

export type LoginOptions = Partial<Record<Text, string>> &
  Partial<Record<`${'password' | 'clientSecret' | 'awsSecret'}Stdin`, boolean>> & {
    /** `false` comes from `--no-sasl`. */
    sasl?: Mechanism | false;
  };

function addSecretOptions(command: Command, flag: string, key: string, what: string): Command {
  const option = (source: string, description: string, ...rivals: string[]) =>
    new Option(`--${flag}-${source}`, description).conflicts(rivals.map((rival) => key + rival));
  return command
    .addOption(
      option('env <variable>', `read the ${what} from this variable at each connect`, 'File', 'Stdin'),
    )
    .addOption(option('file <file>', `read the ${what} from this file at each connect`, 'Stdin'))
    .addOption(option('stdin', `read the ${what} from standard input, and keep it in the keychain`));
}

function parseMechanism(text: string): Mechanism {
  if (/^(gssapi|kerberos)$/i.test(text))
    fail('usage', KERBEROS_UNSUPPORTED.message, KERBEROS_UNSUPPORTED.remedy);
  return (
    MECHANISMS.find((mechanism) => mechanism === text.toUpperCase()) ??
    fail('usage', `--sasl does not take ${text}.`, `Use one of: ${MECHANISMS.join(', ')}.`)
  );
}

export function addLoginOptions(command: Command): Command {
  command
    .optionsGroup('Login (no option takes a secret, which other processes could read):')
    .option('--sasl <mechanism>', MECHANISMS.join(', '), parseMechanism)
    .option('--username <name>', 'the SASL user');
  addSecretOptions(command, 'password', 'password', 'password')
    .optionsGroup('OAUTHBEARER, with client credentials:')
    .option('--oauth-url <url>', "the issuer's token endpoint")
    .option('--client-id <id>', 'the OAuth client');
  addSecretOptions(command, 'client-secret', 'clientSecret', 'client secret')
    .option('--oauth-scope <scope>', 'the scope to ask for')
    .option('--oauth-audience <audience>', 'the audience to ask for')
    .option(
      '--oauth-extensions <pairs>',
      'sent to the broker, such as logicalCluster=lkc-1,identityPoolId=pool-2',
    )
    .option('--oauth-ca <file>', 'as --ca, for the token endpoint')
    .option('--oauth-ca-password-env <variable>', 'as --ca-password-env')
    .optionsGroup("AWS MSK IAM (with the environment's keys or the default profile, unless told otherwise):")
    .option('--aws-region <region>', "the cluster's region, if the brokers' names do not tell it")
    .addOption(new Option('--aws-profile <name>', 'a profile of ~/.aws').conflicts('awsAccessKeyId'))
    .option('--aws-access-key-id <id>', 'use this key');
  return addSecretOptions(command, 'aws-secret', 'awsSecret', 'secret access key')
    .option('--aws-session-token-env <variable>', "holds a temporary key's token")
    .option('--aws-session-token-file <file>', "holds a temporary key's token")
    .option('--aws-role <arn>', 'assume this role first')
    .option('--aws-external-id <id>', "the role's external id")
    .option('--aws-session-name <name>', "the role's session name (default: headwater)");
}

const secretFrom = async (options: LoginOptions, name: 'password' | 'clientSecret' | 'awsSecret') =>
  options[`${name}Stdin`] ? piped() : (env(options[`${name}Env`]) ?? file(options[`${name}File`]));

/** An empty value takes a saved one away. */
const changed = (given: string | undefined, saved: string | undefined) => (given ?? saved) || undefined;

async function passwordFrom(
  options: LoginOptions,
  mechanism: PasswordLogin['mechanism'] | undefined,
  base: Partial<PasswordLogin>,
): Promise<PasswordLogin> {
  const username = options.username ?? base.username;
  const password = (await secretFrom(options, 'password')) ?? base.password;
  if (!mechanism || !username || !password || (options.username && password.from === 'config')) {
    fail(
      'usage',
      'A login needs a mechanism, a user name and its password.',
      'Give --sasl, --username and one of --password-env, --password-file and --password-stdin.',
    );
  }
  return { mechanism, username, password };
}

async function oauthFrom(options: LoginOptions, base: Partial<OAuthLogin>): Promise<OAuthLogin> {
  const { oauthUrl: tokenUrl = base.tokenUrl, clientId = base.clientId, oauthExtensions } = options;
  // A secret is for its own issuer and client, and must not follow the connection to another.
  const kept = tokenUrl === base.tokenUrl && clientId === base.clientId ? base.secret : undefined;
  const secret = (await secretFrom(options, 'clientSecret')) ?? kept;
  if (!tokenUrl || !clientId || !secret) {
    fail(
      'usage',
      "OAUTHBEARER needs a token endpoint, a client's id and its secret.",
      'Give --oauth-url, --client-id and one of --client-secret-env, --client-secret-file and --client-secret-stdin.',
    );
  }
  return {
    mechanism: 'OAUTHBEARER',
    tokenUrl,
    clientId,
    secret,
    scope: changed(options.oauthScope, base.scope),
    audience: changed(options.oauthAudience, base.audience),
    extensions: oauthExtensions === undefined ? base.extensions : parseExtensions(oauthExtensions),
    ca: options.oauthCa === undefined ? base.ca : file(options.oauthCa),
    caPassword: env(options.oauthCaPasswordEnv) ?? base.caPassword,
  };
}

async function iamFrom(options: LoginOptions, base: Partial<IamLogin>): Promise<IamLogin> {
  const { awsProfile, awsAccessKeyId } = options;
  const old = (awsProfile ?? awsAccessKeyId) === undefined ? base : {};
  const accessKeyId = changed(awsAccessKeyId, old.accessKeyId);
  const awsSecret = (await secretFrom(options, 'awsSecret')) ?? old.awsSecret;
  const awsToken = env(options.awsSessionTokenEnv) ?? file(options.awsSessionTokenFile) ?? old.awsToken;
  if (accessKeyId ? !awsSecret : (awsSecret ?? awsToken)) {
    fail(
      'usage',
      'An AWS key needs both its id and its secret.',
      'Give --aws-access-key-id and one of --aws-secret-env, --aws-secret-file and --aws-secret-stdin.',
    );
  }
  return {
    mechanism: 'AWS_MSK_IAM',
    region: changed(options.awsRegion, base.region),
    profile: changed(awsProfile, old.profile),
    accessKeyId,
    awsSecret,
    awsToken,
    roleArn: changed(options.awsRole, base.roleArn),
    externalId: changed(options.awsExternalId, base.externalId),
    sessionName: changed(options.awsSessionName, base.sessionName),
  };
}

const KIND_OF_FLAG = {
  password: /^(username|password)/,
  OAUTHBEARER: /^(oauth|client)/,
  AWS_MSK_IAM: /^aws/,
};
type Kind = keyof typeof KIND_OF_FLAG;

const kindOf = (mechanism: Mechanism): Kind =>
  mechanism === 'OAUTHBEARER' || mechanism === 'AWS_MSK_IAM' ? mechanism : 'password';

/** Flags of one kind of login replace a saved login of another kind. A preset fills in what nothing else says. */
export async function saslFrom(
  options: LoginOptions,
  base: Sasl | null,
  preset?: Platform,
): Promise<Sasl | null> {
  if (options.sasl === false) return null;
  const asked = new Set(
    (Object.keys(KIND_OF_FLAG) as Kind[]).filter((kind) =>
      Object.keys(options).some((key) => KIND_OF_FLAG[kind].test(key)),
    ),
  );
  if (options.sasl) asked.add(kindOf(options.sasl));
  if (asked.size > 1)
    fail('usage', 'More than one kind of login was given.', 'Keep a password, OAUTHBEARER or AWS IAM.');
  const mechanisms = [options.sasl, base?.mechanism, preset?.mechanism].filter((each) => each != null);
  const [kind] = [...asked, ...mechanisms.map(kindOf)];
  if (!kind) return null;
  if (kind === 'OAUTHBEARER') return oauthFrom(options, base?.mechanism === kind ? base : {});
  if (kind === 'AWS_MSK_IAM') return iamFrom(options, base?.mechanism === kind ? base : {});
  const mechanism = mechanisms.find((each) => each !== 'OAUTHBEARER' && each !== 'AWS_MSK_IAM');
  return passwordFrom(options, mechanism, base && 'password' in base ? base : { username: preset?.username });
}
