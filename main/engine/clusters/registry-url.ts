import { unescape } from 'node:querystring';
import { routeOf, type ClusterSettings, type Security } from '../../../shared/contract/clusters.ts';
import { fail } from '../../../shared/problem.ts';
import { registrySecurityOf } from '../../../shared/connections/registry-security.ts';

/** Takes `user:password@` out of a server's URL, so that the URL can be stored and shown. */
export function splitLoginUrl(
  text: string,
  what: string,
  example: string,
): { url: string; login: Security['registry'] } {
  const url = URL.parse(text.trim());
  // An unencoded slash in a password would leave the rest of it in the path.
  if (!url || !/^https?:$/.test(url.protocol) || url.search || url.hash || url.pathname.includes('@')) {
    fail(
      'bad-input',
      `${what} is not a plain http or https URL.`,
      `Write it like ${example}, with no query, and percent-encode any password in it.`,
    );
  }
  const [username, password] = [unescape(url.username), unescape(url.password)];
  // A lone name before the @ is a token.
  const value = password || username;
  return {
    url: url.origin + url.pathname.replace(/\/$/, ''),
    login: value ? { username: password ? username : '', password: { from: 'value', value } } : null,
  };
}

export const splitRegistryUrl = (text: string) =>
  splitLoginUrl(text, "The schema registry's address", 'https://registry.example.com:8081');

export const splitUrlList = (text: string): string[] => text.split(/,\s*(?=https?:)/i);

export type RegistrySettings = Pick<ClusterSettings, 'registryUrl' | 'registryFallbacks' | 'security'>;

/** One address in `registryUrl`, no login in any address, and one way to log in at most. */
export function tidyRegistry(settings: RegistrySettings): RegistrySettings {
  const { registryUrl, registryFallbacks = [] } = settings;
  const { registry, registryBearer, registryOAuth, tls, sasl } = settings.security;
  const brokers = { tls, sasl, ...routeOf(settings.security) };
  const written = registryUrl ? [...splitUrlList(registryUrl), ...registryFallbacks] : [];
  const addresses = written.map(splitRegistryUrl);
  const [first = null, ...others] = new Set(addresses.map(({ url }) => url));
  const urls = { registryUrl: first, registryFallbacks: others.length > 0 ? others : undefined };
  if (!first) return { ...urls, security: { ...brokers, registry: null } };
  const inUrl = addresses.find(({ login }) => login)?.login;
  if ([inUrl ?? registry, registryBearer, registryOAuth].filter(Boolean).length > 1) {
    fail(
      'bad-input',
      'There is more than one login for the schema registry.',
      'Keep one of: a user and password, a token, OAuth. A login in the URL counts as one.',
    );
  }
  const layers = { ...registrySecurityOf(settings.security), registry: inUrl ?? registry };
  return { ...urls, security: { ...brokers, ...layers } };
}
