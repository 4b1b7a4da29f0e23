import { Option, type Command } from 'commander';
import { createReadStream, statSync } from 'node:fs';
import {
  COLORS,
  MODES,
  Security,
  Tls,
  VERIFY_LEVELS,
  type Changes,
  type Cluster,
  type Color,
  type ImportedConfig,
  type Mode,
} from '../../../shared/contract/clusters.ts';
import {
  PLATFORM_NAMES,
  PLATFORMS,
  withPlatformPort,
  type Platform,
  type PlatformName,
} from '../../../shared/connections/platforms.ts';
import { fail } from '../../../shared/problem.ts';
import { decodeText, readPiped } from '../../engine/clusters/user-files.ts';
import type { Session } from '../session.ts';
import { addLoginOptions, saslFrom, type LoginOptions } from './cluster-login-options.ts';
import { addRouteOptions, routeFrom, type RouteOptions } from './cluster-route-options.ts';
import { addRegistryOptions, registrySecurityFrom, type RegistryOptions } from './registry-options.ts';
import { env, file, readStandardInput, tlsWith } from './sources.ts';

/** `false` comes from a `--no-` flag. */
export interface ConnectionOptions extends LoginOptions, RouteOptions, RegistryOptions {
  sampling?: boolean;
  bootstrap?: string;
  config?: string;
  mode?: Mode;
  color?: Color;
  environment?: string;
  registry?: string | false;
  governanceTopic?: string;
  governanceCluster?: string | false;
  preset?: PlatformName;
  tls?: boolean;
  tlsVerify?: Tls['verify'];
  ca?: string;
  cert?: string;
  key?: string;
  caPasswordEnv?: string;
  keystorePasswordEnv?: string;
  keyPasswordEnv?: string;
}

export function addConnectionOptions(command: Command): Command {
  command
    .option('--bootstrap <hosts>', 'broker addresses, separated by commas; wins over those of --config')
    .option(
      '--config <file>',
      'a client.properties or a kcat config, whose secrets stay in it; - reads standard input',
    )
    .addOption(
      new Option('--preset <platform>', "the platform's usual port, TLS and login").choices(PLATFORM_NAMES),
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
    .option('--governance-cluster <name>', 'the connection whose cluster holds that topic');
  addLoginOptions(command)
    .optionsGroup('TLS (each of these turns it on):')
    .option('--tls', "trust Node's and the system's authorities")
    .option('--ca <file>', 'trust only this PEM, JKS or PKCS12 file')
    .option('--cert <file>', 'a client certificate (PEM) or a keystore (JKS, PKCS12)')
    .option('--key <file>', "the client certificate's key (PEM)")
    .option('--ca-password-env <variable>', "holds the truststore's password")
    .option('--keystore-password-env <variable>', "holds the keystore's password")
    .option('--key-password-env <variable>', "holds the key's password")
    .addOption(
      new Option('--tls-verify <level>', 'ca-only skips the host name; none accepts any certificate').choices(
        VERIFY_LEVELS,
      ),
    );
  return addRegistryOptions(addRouteOptions(command));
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
  const text =
    path === '-'
      ? await readStandardInput()
      : isPipe()
        ? decodeText(await readPiped('client config', undefined, createReadStream(path)))
        : null;
  const config = await call('clusters.import', text === null ? { path } : { text });
  for (const warning of config.warnings) out.problem(warning, 'warning');
  if (config.ignored.length > 0) out.note(`Ignored settings: ${config.ignored.join(', ')}`);
  return config;
}

function tlsFrom(options: ConnectionOptions, base: Tls | null): Tls | null {
  if (options.tls === false) return null;
  return tlsWith(base ?? (options.tls || options.preset ? Tls.parse({}) : null), {
    verify: options.tlsVerify,
    ca: file(options.ca),
    certificate: file(options.cert),
    key: file(options.key),
    caPassword: env(options.caPasswordEnv),
    storePassword: env(options.keystorePasswordEnv),
    keyPassword: env(options.keyPasswordEnv),
  });
}

function checkPreset(
  { out }: Session,
  { label, privateCa, mechanism, help }: Platform,
  { tls, sasl }: Pick<Security, 'tls' | 'sasl'>,
): void {
  if (!mechanism && !sasl && !tls?.certificate)
    fail('usage', `${label} needs a client certificate or a login.`, `Give --ca, --cert and --key. ${help}`);
  if (privateCa && !tls?.ca) out.note(`${label} usually needs --ca. ${help}`);
}

/** Flags win over the config file, which wins over what was saved. */
export async function changesFrom(
  session: Session,
  options: ConnectionOptions,
  saved?: Cluster,
): Promise<Changes> {
  const config = options.config === undefined ? undefined : await importConfig(session, options.config);
  const base = config?.security ?? saved?.security ?? Security.parse({});
  const preset = options.preset && PLATFORMS[options.preset];
  const written = options.bootstrap === undefined ? config?.bootstrap : [options.bootstrap];
  const bootstrap = preset ? written?.map((list) => withPlatformPort(list, preset)) : written;
  const tls = tlsFrom(options, base.tls);
  const brokers = { tls, sasl: await saslFrom(options, base.sasl, tls?.certificate ? undefined : preset) };
  if (preset) checkPreset(session, preset, brokers);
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
      ...brokers,
      ...routeFrom(options, saved?.security),
      ...registrySecurityFrom(options, keepsRegistry ? registryOwner?.security : undefined, hasRegistry),
    },
  };
}
