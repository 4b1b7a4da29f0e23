import { dirname } from 'node:path';
import { MECHANISMS, type ImportedConfig, type Sasl } from '../../../../shared/contract/clusters.ts';
import { fail } from '../../../../shared/problem.ts';
import { normalizeAddresses } from '../../kafka/address.ts';
import { isPasswordSlot, mapSources } from '../../../../shared/secret-slots.ts';
import { absolutePath, decodeText, readUserFile } from '../user-files.ts';
import { parseJaas } from './jaas.ts';
import { parseProperties } from './properties.ts';
import { ConfigReader, QUOTED } from './reader.ts';
import { readRegistry } from './registry.ts';
import { readTls } from './tls.ts';

const PROTOCOLS = ['PLAINTEXT', 'SSL', 'SASL_PLAINTEXT', 'SASL_SSL'] as const;

/** Such as Confluent Cloud's {{ CLUSTER_API_KEY }}. */
const UNFILLED = /^(\{\{[\w -]+\}\}|<[\w -]+>)$/;

/** Matched against the mechanism and the login module. */
const UNSUPPORTED_LOGINS = [
  [/MSK_IAM|IAMLoginModule/i, 'AWS IAM'],
  [/OAUTHBEARER/i, 'OAUTHBEARER'],
  [/GSSAPI|Krb5/i, 'Kerberos (GSSAPI)'],
] as const;

function refuseLogin(name: string): never {
  fail(
    'unsupported-login',
    `This config logs in with ${name}, which Headwater does not support.`,
    'Use a listener that takes SASL PLAIN, SCRAM or a client certificate.',
  );
}

async function readSasl(reader: ConfigReader): Promise<Sasl> {
  const { properties, providers } = reader;
  const written = (await reader.text('sasl.mechanism', 'sasl.mechanisms'))?.split(/\s/)[0];
  const jaasText = properties.get('sasl.jaas.config')?.replace(QUOTED, '$2');
  const jaas = jaasText
    ? parseJaas(jaasText.startsWith('${') ? await providers.expand(jaasText, 'JAAS config') : jaasText)
    : null;
  for (const [pattern, name] of UNSUPPORTED_LOGINS)
    if (pattern.test(`${written} ${jaas?.module}`)) refuseLogin(name);
  if (jaas?.options.get('tokenauth')?.toLowerCase() === 'true') refuseLogin('a delegation token');

  const named =
    written?.toUpperCase().replaceAll('_', '-') || (/^plain/i.test(jaas?.module ?? '') && 'PLAIN');
  const mechanism =
    MECHANISMS.find((each) => each === named) ??
    fail(
      'bad-config',
      written
        ? 'sasl.mechanism names a mechanism that Headwater does not know.'
        : 'sasl.mechanism is not set.',
      `Set it to one of: ${MECHANISMS.join(', ')}.`,
    );
  const username = jaas?.options.get('username') ?? (await reader.text('sasl.username'));
  const inJaas = jaas?.options.get('password');
  const password = inJaas ? await providers.source(inJaas, 'password') : await reader.secret('sasl.password');
  if (!username || !password) {
    fail(
      'bad-config',
      `The config asks for a SASL login but has no ${username ? 'password' : 'user name'}.`,
      jaas
        ? 'Give both in sasl.jaas.config. If it spans lines, end each but the last with a backslash.'
        : 'Add sasl.jaas.config, or sasl.username and sasl.password.',
    );
  }
  if ([username, password.from === 'value' ? password.value : ''].some((text) => UNFILLED.test(text))) {
    reader.warn(
      'The login still has the placeholder of a template.',
      'Put your own user name and password in its place.',
    );
  }
  return { mechanism, username: await providers.expand(username, 'user name'), password };
}

/** What a config says, with its secrets as values. Relative paths start from `baseDir`. */
export async function parseConfig(text: string, baseDir: string): Promise<ImportedConfig> {
  const properties = await parseProperties(text);
  const reader = new ConfigReader(properties, baseDir);
  const servers = await reader.text('bootstrap.servers', 'metadata.broker.list');
  const stated = await reader.choice('security.protocol', PROTOCOLS);
  // librdkafka takes the protocol from an address such as SASL_SSL://host:9093.
  const protocol = stated ?? PROTOCOLS.find((each) => servers?.toUpperCase().startsWith(`${each}://`));
  const tls = protocol?.endsWith('SSL') ? await readTls(reader) : null;
  const sasl = protocol?.startsWith('SASL') ? await readSasl(reader) : null;
  const { layers, ...registryUrls } = await readRegistry(reader, sasl);
  if (!properties.anyUsed) {
    fail(
      'bad-config',
      'This has neither bootstrap.servers nor security.protocol, so it is not a Kafka client config.',
      'Use a client.properties or a kcat config, with one key=value on each line.',
    );
  }
  const ignored = properties.unused();
  for (const [layer, unused] of [
    ['sasl', !sasl],
    ['ssl', !tls],
  ] as const) {
    if (!unused || !ignored.some((key) => key.startsWith(`${layer}.`))) continue;
    reader.warn(
      `The ${layer}.* settings have no effect, because security.protocol is ${protocol ?? 'not set'}.`,
      `To use them, set security.protocol to one that has ${layer.toUpperCase()} in its name.`,
    );
  }
  const prefixed = ignored.find((key) => key.endsWith('.security.protocol'));
  if (prefixed && !protocol) {
    reader.warn(
      `${prefixed} has a prefix, so it has no effect and the connection is in plaintext.`,
      'Take the prefix off security.protocol and off the sasl.* and ssl.* settings.',
    );
  }
  return {
    dialect: properties.dialect,
    bootstrap: servers ? normalizeAddresses([servers]) : [],
    security: { tls, sasl, ...layers },
    ...registryUrls,
    ignored,
    warnings: reader.warnings,
  };
}

export const parseConfigFile = (path: string): Promise<ImportedConfig> =>
  parseConfig(decodeText(readUserFile(path, 'client config')), dirname(path));

/** A file's secrets and inline certificates are not copied: each becomes a reference to the file. */
export async function importConfig(from: { path: string } | { text: string }): Promise<ImportedConfig> {
  if ('text' in from) return parseConfig(from.text, process.cwd());
  const path = absolutePath(from.path);
  const config = await parseConfigFile(path);
  const security = await mapSources(config.security, (source, slot) =>
    source.from === 'file' && !isPasswordSlot(slot) ? source : { from: 'config', path },
  );
  return { ...config, security };
}
