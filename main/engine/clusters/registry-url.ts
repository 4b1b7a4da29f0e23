import { unescape } from 'node:querystring';
import type { Security } from '../../../shared/contract/clusters.ts';
import { fail } from '../../../shared/problem.ts';

/** Takes `user:password@` out of a registry's URL, so that the URL can be stored and shown. */
export function splitRegistryUrl(text: string): { url: string; login: Security['registry'] } {
  const url = URL.parse(text.trim());
  // An unencoded slash in a password would leave the rest of it in the path.
  if (!url || !/^https?:$/.test(url.protocol) || url.search || url.hash || url.pathname.includes('@')) {
    fail(
      'bad-input',
      "The schema registry's address is not a plain http or https URL.",
      'Write it like https://registry.example.com:8081, with no query, and percent-encode any password in it.',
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
