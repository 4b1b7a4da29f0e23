import { Option, type Command } from 'commander';
import { VERIFY_LEVELS, type Tls } from '../../../shared/contract/clusters.ts';
import { fail } from '../../../shared/problem.ts';
import { registrySecurityOf, type RegistrySecurity } from '../../../shared/connections/registry-security.ts';
import { env, file, tlsWith } from './sources.ts';

type Text =
  | 'User'
  | `${'Password' | 'Token' | 'ClientSecret'}${'Env' | 'File'}`
  | 'OauthUrl'
  | 'ClientId'
  | 'Scope'
  | 'LogicalCluster'
  | 'IdentityPool'
  | 'Ca'
  | 'Cert'
  | 'Key'
  | `${'Ca' | 'Keystore' | 'Key'}PasswordEnv`;

export type RegistryOptions = Partial<Record<`registry${Text}`, string>> & {
  registryTlsVerify?: Tls['verify'];
  /** `false` comes from a `--no-` flag. */
  registryLogin?: boolean;
  registryTls?: boolean;
};

export const addRegistryOptions = (command: Command): Command =>
  command
    .optionsGroup('Schema registry:')
    .option('--registry-user <name>', 'the user or API key of a Basic login')
    .option('--registry-password-env <variable>', 'holds its password')
    .option('--registry-password-file <file>', 'holds its password')
    .option('--registry-token-env <variable>', 'holds a bearer token')
    .option('--registry-token-file <file>', 'holds a bearer token')
    .option('--registry-oauth-url <url>', "an OAuth issuer's token endpoint")
    .option('--registry-client-id <id>', 'the OAuth client')
    .option('--registry-client-secret-env <variable>', 'holds its secret')
    .option('--registry-client-secret-file <file>', 'holds its secret')
    .option('--registry-scope <scope>', 'the scope to ask for')
    .option('--registry-logical-cluster <id>', "Confluent Cloud's lsrc-… id, sent with a token")
    .option('--registry-identity-pool <id>', "Confluent Cloud's pool-… id, sent with a token")
    .option('--registry-ca <file>', 'as --ca')
    .option('--registry-cert <file>', 'as --cert')
    .option('--registry-key <file>', 'as --key')
    .option('--registry-ca-password-env <variable>', 'as --ca-password-env')
    .option('--registry-keystore-password-env <variable>', 'as --keystore-password-env')
    .option('--registry-key-password-env <variable>', 'as --key-password-env')
    .addOption(new Option('--registry-tls-verify <level>', 'as --tls-verify').choices(VERIFY_LEVELS));

const incomplete = (flags: string): never =>
  fail('usage', "The registry's login is incomplete.", `Give ${flags}.`);

/** Flags of one kind of login replace a saved login of another kind. */
function loginFrom(options: RegistryOptions, base: RegistrySecurity): Omit<RegistrySecurity, 'registryTls'> {
  const { registryUser, registryOauthUrl, registryClientId, registryScope } = options;
  const password = env(options.registryPasswordEnv) ?? file(options.registryPasswordFile);
  const token = env(options.registryTokenEnv) ?? file(options.registryTokenFile);
  const secret = env(options.registryClientSecretEnv) ?? file(options.registryClientSecretFile);
  const asked = [
    registryUser ?? password,
    token,
    registryOauthUrl ?? registryClientId ?? secret ?? registryScope,
  ];
  if (asked.filter(Boolean).length > 1)
    fail(
      'usage',
      'More than one kind of login was given for the registry.',
      'Keep a password, a token or OAuth.',
    );
  const [basic, bearer, oauth] = asked.some(Boolean)
    ? asked
    : [base.registry, base.registryBearer, base.registryOAuth];
  const saved = base.registryOAuth ?? base.registryBearer;
  const cloud = {
    logicalCluster: options.registryLogicalCluster ?? saved?.logicalCluster,
    identityPool: options.registryIdentityPool ?? saved?.identityPool,
  };
  if (bearer)
    return {
      registry: null,
      registryBearer: { ...cloud, token: token ?? base.registryBearer?.token ?? incomplete('a token') },
    };
  if (oauth) {
    const old = base.registryOAuth;
    // A secret is for its own issuer, and must not follow the connection to another.
    const keptSecret = (registryOauthUrl ?? old?.tokenUrl) === old?.tokenUrl ? old?.secret : undefined;
    const registryOAuth = {
      ...cloud,
      tokenUrl: registryOauthUrl ?? old?.tokenUrl ?? incomplete('--registry-oauth-url'),
      clientId: registryClientId ?? old?.clientId ?? incomplete('--registry-client-id'),
      secret:
        secret ?? keptSecret ?? incomplete('--registry-client-secret-env or --registry-client-secret-file'),
      scope: registryScope ?? old?.scope,
    };
    return { registry: null, registryOAuth };
  }
  if (options.registryLogicalCluster ?? options.registryIdentityPool)
    incomplete('a token or OAuth with these ids');
  if (!basic) return { registry: null };
  // A config's password brings its own user name along.
  const keptPassword =
    base.registry?.password.from === 'config' && registryUser ? undefined : base.registry?.password;
  return {
    registry: {
      username: registryUser ?? base.registry?.username ?? incomplete('--registry-user'),
      password: password ?? keptPassword ?? incomplete('--registry-password-env or --registry-password-file'),
    },
  };
}

export function registrySecurityFrom(
  options: RegistryOptions,
  saved: RegistrySecurity | undefined,
  hasRegistry: boolean,
): RegistrySecurity {
  const none = { registry: null };
  const layers = registrySecurityOf({
    ...loginFrom(options, (options.registryLogin !== false && saved) || none),
    registryTls: tlsWith((options.registryTls !== false && saved?.registryTls) || null, {
      verify: options.registryTlsVerify,
      ca: file(options.registryCa),
      certificate: file(options.registryCert),
      key: file(options.registryKey),
      caPassword: env(options.registryCaPasswordEnv),
      storePassword: env(options.registryKeystorePasswordEnv),
      keyPassword: env(options.registryKeyPasswordEnv),
    }),
  });
  if (!hasRegistry && Object.values(layers).some(Boolean))
    fail('usage', 'There is no schema registry for these settings to apply to.', 'Add --registry URL.');
  return layers;
}
