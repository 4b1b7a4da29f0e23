import { Option, type Command } from 'commander';
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import {
  COLORS,
  MECHANISMS,
  MODES,
  Security,
  Tls,
  VERIFY_LEVELS,
  type Changes,
  type Cluster,
  type Color,
  type ImportedConfig,
  type Mechanism,
  type Mode,
  type Source,
} from '../../../shared/contract/clusters.ts';
import { fail } from '../../../shared/problem.ts';
import { decodeText } from '../../engine/clusters/user-files.ts';
import type { Session } from '../session.ts';
import { addRegistryOptions, registrySecurityFrom, type RegistryOptions } from './registry-options.ts';
import { env, file, tlsWith } from './sources.ts';

/** `false` comes from a `--no-` flag. */
export interface ConnectionOptions extends RegistryOptions {
  sampling?: boolean;
  bootstrap?: string;
  config?: string;
  mode?: Mode;
  color?: Color;
  environment?: string;
  registry?: string | false;
  governanceTopic?: string;
  governanceCluster?: string | false;
  sasl?: Mechanism | false;
  username?: string;
  passwordEnv?: string;
  passwordFile?: string;
  passwordStdin?: boolean;
  tls?: boolean;
  tlsVerify?: Tls['verify'];
  ca?: string;
  cert?: string;
  key?: string;
  caPasswordEnv?: string;
  keystorePasswordEnv?: string;
  keyPasswordEnv?: string;
}

export const addConnectionOptions = (command: Command): Command =>
  addRegistryOptions(
    command
      .option('--bootstrap <hosts>', 'broker addresses, separated by commas; wins over those of --config')
      .option(
        '--config <file>',
        'a client.properties or a kcat config, whose secrets stay in it; - reads standard input',
      )
      .addOption(
        new Option(
          '--mode <mode>',
          'what Headwater may write: nothing, its own topics (the default), anything',
        ).choices(MODES),
      )
      .addOption(new Option('--color <color>', 'marks the cluster in the app').choices(COLORS))
      .option('--environment <name>', 'such as production or staging')
      .option('--registry <url>', "the schema registry's URL, or several separated by commas")
      .option('--sampling', 'read a few records of each topic to learn its fields (the default)')
      .option('--no-sampling', 'sample a topic only when asked')
      .option('--governance-topic <topic>', 'the topic that carries what the team writes')
      .option('--governance-cluster <name>', 'the connection whose cluster holds that topic')
      .optionsGroup('Login (no option takes a secret, which other processes could read):')
      .option('--sasl <mechanism>', MECHANISMS.join(', '), parseMechanism)
      .option('--username <name>', 'the SASL user')
      .addOption(
        new Option(
          '--password-env <variable>',
          'read the password from this variable at each connect',
        ).conflicts(['passwordFile', 'passwordStdin']),
      )
      .addOption(
        new Option('--password-file <file>', 'read the password from this file at each connect').conflicts(
          'passwordStdin',
        ),
      )
      .option('--password-stdin', 'read the password from standard input, and keep it in the keychain')
      .optionsGroup('TLS (each of these turns it on):')
      .option('--tls', "trust Node's and the system's authorities")
      .option('--ca <file>', 'trust only this PEM, JKS or PKCS12 file')
      .option('--cert <file>', 'a client certificate (PEM) or a keystore (JKS, PKCS12)')
      .option('--key <file>', "the client certificate's key (PEM)")
      .option('--ca-password-env <variable>', "holds the truststore's password")
      .option('--keystore-password-env <variable>', "holds the keystore's password")
      .option('--key-password-env <variable>', "holds the key's password")
      .addOption(
        new Option(
          '--tls-verify <level>',
          'ca-only skips the host name; none accepts any certificate',
        ).choices(VERIFY_LEVELS),
      ),
  );

const parseMechanism = (text: string): Mechanism =>
  MECHANISMS.find((mechanism) => mechanism === text.toUpperCase()) ??
  fail('usage', `--sasl does not take ${text}.`, `Use one of: ${MECHANISMS.join(', ')}.`);

async function readStandardInput(): Promise<string> {
  if (process.stdin.isTTY)
    fail('usage', 'Standard input is a terminal, which would show the secret.', 'Pipe it in.');
  return decodeText(await buffer(process.stdin));
}

/** A pipe, as from `--config <(vault read …)`, cannot be read again later, so it counts as pasted text. */
async function importConfig({ call, out }: Session, path: string): Promise<ImportedConfig> {
  const isPipe = () => {
    try {
      return statSync(path).isFIFO();
    } catch {
      return false;
    }
  };
  const text = path === '-' ? await readStandardInput() : isPipe() ? decodeText(await readFile(path)) : null;
  const config = await call('clusters.import', text === null ? { path } : { text });
  for (const warning of config.warnings) out.problem(warning, 'warning');
  if (config.ignored.length > 0) out.note(`Ignored settings: ${config.ignored.join(', ')}`);
  return config;
}

function tlsFrom(options: ConnectionOptions, base: Tls | null): Tls | null {
  if (options.tls === false) return null;
  return tlsWith(base ?? (options.tls ? Tls.parse({}) : null), {
    verify: options.tlsVerify,
    ca: file(options.ca),
    certificate: file(options.cert),
    key: file(options.key),
    caPassword: env(options.caPasswordEnv),
    storePassword: env(options.keystorePasswordEnv),
    keyPassword: env(options.keyPasswordEnv),
  });
}

async function saslFrom(options: ConnectionOptions, base: Security['sasl']): Promise<Security['sasl']> {
  if (options.sasl === false) return null;
  const typed = options.passwordStdin ? (await readStandardInput()).replace(/\r?\n$/, '') : undefined;
  const given: Source | undefined =
    typed === undefined
      ? (env(options.passwordEnv) ?? file(options.passwordFile))
      : { from: 'value', value: typed };
  const mechanism = options.sasl ?? base?.mechanism;
  const username = options.username ?? base?.username;
  const password = given ?? base?.password;
  if (!mechanism && !username && !password) return null;
  if (!mechanism || !username || !password || (options.username && password.from === 'config')) {
    fail(
      'usage',
      'A login needs a mechanism, a user name and its password.',
      'Give --sasl, --username and one of --password-env, --password-file and --password-stdin.',
    );
  }
  return { mechanism, username, password };
}

/** Flags win over the config file, which wins over what was saved. */
export async function changesFrom(
  session: Session,
  options: ConnectionOptions,
  saved?: Cluster,
): Promise<Changes> {
  const config = options.config === undefined ? undefined : await importConfig(session, options.config);
  const base = config?.security ?? saved?.security ?? Security.parse({});
  const bootstrap = options.bootstrap === undefined ? config?.bootstrap : [options.bootstrap];
  // A login is for its own registry, and must not follow the connection to another.
  const registryOwner = config?.registryUrl ? config : saved;
  const ownUrls = [registryOwner?.registryUrl, ...(registryOwner?.registryFallbacks ?? [])];
  const keepsRegistry =
    options.registry === undefined ||
    String(options.registry)
      .split(/,\s*/)
      .every((url) => ownUrls.includes(url));
  const registryUrl =
    options.registry === false ? null : (options.registry ?? config?.registryUrl ?? undefined);
  const hasRegistry = Boolean(registryUrl === undefined ? saved?.registryUrl : registryUrl);
  return {
    bootstrap: bootstrap?.length ? bootstrap : undefined,
    mode: options.mode,
    color: options.color,
    environment: options.environment,
    registryUrl,
    registryFallbacks: options.registry === undefined ? config?.registryFallbacks : undefined,
    sampling: options.sampling,
    governanceTopic: options.governanceTopic,
    governanceCluster: options.governanceCluster === false ? null : options.governanceCluster,
    security: {
      tls: tlsFrom(options, base.tls),
      sasl: await saslFrom(options, base.sasl),
      ...registrySecurityFrom(options, keepsRegistry ? registryOwner?.security : undefined, hasRegistry),
    },
  };
}
