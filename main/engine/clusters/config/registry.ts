import { Tls, type ImportedConfig, type Sasl, type Security } from '../../../../shared/contract/clusters.ts';
import type { RegistrySecurity } from '../../../../shared/connections/registry-security.ts';
import { splitRegistryUrl, splitUrlList } from '../registry-url.ts';
import { QUOTED, type ConfigReader } from './reader.ts';
import { readTls } from './tls.ts';

const PREFIX = 'schema.registry.';

/** The Java client takes each of its settings with the prefix or without. */
const keys = (key: string): [string, string] => [key, PREFIX + key];

async function readBasic(reader: ConfigReader, inUrl: Security['registry'], sasl: Sasl | null) {
  const source = (await reader.text(...keys('basic.auth.credentials.source')))?.toUpperCase();
  if (source === 'SASL_INHERIT' && sasl && 'password' in sasl)
    return { username: sasl.username, password: sasl.password };
  // Quotes around the pair come from a shell's command line: no user's name starts with one.
  const userInfo = reader.properties.get(...keys('basic.auth.user.info'))?.replace(QUOTED, '$2') ?? '';
  const [, username, value] =
    /^([^:]*):(.+)$/s.exec(await reader.providers.expand(userInfo, 'registry login')) ?? [];
  if (username && value) return { username, password: { from: 'value', value } as const };
  if (userInfo) reader.warn('basic.auth.user.info is not USER:PASSWORD, and was left out.', 'Correct it.');
  else if (source === 'USER_INFO' && !inUrl)
    reader.warn(
      'basic.auth.user.info is missing, so the registry has no Basic login.',
      'Add it as USER:PASSWORD.',
    );
  return inUrl;
}

async function readBearer(
  reader: ConfigReader,
  sasl: Sasl | null,
): Promise<Partial<RegistrySecurity> | null> {
  const text = async (name: string) => (await reader.text(...keys(`bearer.auth.${name}`))) || undefined;
  const secret = (name: string) => reader.secret(...keys(`bearer.auth.${name}`));
  const source = (await text('credentials.source'))?.toUpperCase();
  const inherited = source === 'SASL_OAUTHBEARER_INHERIT' && sasl?.mechanism === 'OAUTHBEARER' ? sasl : null;
  if (source && source !== 'STATIC_TOKEN' && source !== 'OAUTHBEARER' && !inherited) {
    reader.warn(
      'bearer.auth.credentials.source names a source of tokens that Headwater does not support.',
      'Use STATIC_TOKEN or OAUTHBEARER.',
    );
    return null;
  }
  const cloud = {
    logicalCluster: await text('logical.cluster'),
    identityPool: await text('identity.pool.id'),
  };
  if (inherited) {
    const { tokenUrl, clientId, secret, scope, extensions } = inherited;
    const identityPool = cloud.identityPool ?? extensions?.identityPoolId;
    return { registryOAuth: { ...cloud, identityPool, tokenUrl, clientId, secret, scope } };
  }
  const token = source === 'OAUTHBEARER' ? null : await secret('token');
  if (token) return { registryBearer: { ...cloud, token } };
  const tokenUrl = source === 'STATIC_TOKEN' ? undefined : await text('issuer.endpoint.url');
  if (!tokenUrl && !source) return null;
  const [clientId, clientSecret] = [await text('client.id'), await secret('client.secret')];
  if (!tokenUrl || !clientId || !clientSecret) {
    reader.warn(
      "The registry's bearer.auth settings are incomplete, and were left out.",
      'Give bearer.auth.token, or bearer.auth.issuer.endpoint.url, bearer.auth.client.id and bearer.auth.client.secret.',
    );
    return null;
  }
  return {
    registryOAuth: { ...cloud, tokenUrl, clientId, secret: clientSecret, scope: await text('scope') },
  };
}

export async function readRegistry(
  reader: ConfigReader,
  sasl: Sasl | null,
): Promise<Pick<ImportedConfig, 'registryUrl' | 'registryFallbacks'> & { layers: RegistrySecurity }> {
  const none = { registryUrl: null, layers: { registry: null } };
  const written = await reader.text(`${PREFIX}url`);
  if (!written) return none;
  const listed = splitUrlList(written);
  // Confluent Cloud's template leaves "{{ SR_ENDPOINT }}" here for those who use no registry.
  if (!URL.canParse(listed[0] ?? '')) {
    reader.warn('schema.registry.url is not a URL, and was left out.', 'Correct it if you use a registry.');
    return none;
  }
  const addresses = listed.map(splitRegistryUrl);
  const [registryUrl = null, ...registryFallbacks] = addresses.map(({ url }) => url);
  const basic = await readBasic(reader, addresses.find(({ login }) => login)?.login ?? null, sasl);
  const bearer = await readBearer(reader, sasl);
  if (basic && bearer)
    reader.warn('The registry has both a Basic and a bearer login. The bearer login is used.', 'Remove one.');
  const registryTls = await readTls(reader, PREFIX);
  const hasTls = JSON.stringify(Tls.parse(registryTls)) !== JSON.stringify(Tls.parse({}));
  return {
    registryUrl,
    ...(registryFallbacks.length > 0 && { registryFallbacks }),
    layers: { registry: bearer ? null : basic, ...bearer, ...(hasTls && { registryTls }) },
  };
}
