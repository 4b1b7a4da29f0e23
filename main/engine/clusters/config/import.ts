import { dirname } from 'node:path';
import type { ImportedConfig } from '../../../../shared/contract/clusters.ts';
import { KERBEROS_UNSUPPORTED } from '../../../../shared/connections/platforms.ts';
import { fail, ProblemError } from '../../../../shared/problem.ts';
import { normalizeAddresses } from '../../kafka/address.ts';
import { isPasswordSlot, mapSources } from '../../../../shared/connections/secret-slots.ts';
import { absolutePath, decodeText, readUserFile } from '../user-files.ts';
import { parseProperties } from './properties.ts';
import { ConfigReader } from './reader.ts';
import { readRegistry } from './registry.ts';
import { readSasl } from './sasl.ts';
import { readTls } from './tls.ts';

const PROTOCOLS = ['PLAINTEXT', 'SSL', 'SASL_PLAINTEXT', 'SASL_SSL'] as const;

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
    if (/Krb5LoginModule|^[ \t]*\[libdefaults\]/m.test(text)) throw new ProblemError(KERBEROS_UNSUPPORTED);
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
