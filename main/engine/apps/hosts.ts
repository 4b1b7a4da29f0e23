import { fail } from '../../../shared/problem.ts';
import type { Store } from '../store/store.ts';

export const hostOf = ({ hostname, port, protocol }: URL): string =>
  `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;

export const allowedHosts = (store: Store): string[] =>
  store.all<{ host: string }>('SELECT host FROM runner_hosts ORDER BY host').map(({ host }) => host);

/** An entry with no port allows every port, and one that starts with `*.` every name under it. */
export function hostGuard(store: Store): (url: URL) => boolean {
  const hosts = new Set(allowedHosts(store));
  const domains = [...hosts].flatMap((host) => (host.startsWith('*.') ? host.slice(1) : []));
  return (url) =>
    /^https?:$/.test(url.protocol) &&
    [url.hostname, hostOf(url)].some(
      (host) => hosts.has(host) || domains.some((domain) => host.endsWith(domain)),
    );
}

/** Spelled as a URL would spell it, so that two forms of one address compare equal. */
function normalizeHost(typed: string): string {
  const text = typed.trim();
  const whole = /^https?:\/\//i.test(text) && URL.parse(text);
  if (whole && !whole.hostname.includes('*')) return hostOf(whole);
  const [, wildcard = '', name, port] =
    /^(\*\.)?([^\s*/:@?#\\]+|\[[\da-f:.]+\])(?::(\d+))?$/i.exec(text) ?? [];
  const url = name ? URL.parse(`http://${name}:${port ?? 80}`) : null;
  if (!url) {
    fail(
      'bad-input',
      `“${text}” is not a host.`,
      'Write it like billing.internal, billing.internal:8080 or *.svc.internal.',
    );
  }
  return wildcard + (port ? hostOf(url) : url.hostname);
}

export function setAllowed(store: Store, typed: string[], allowed: boolean): void {
  store.transaction(() => {
    for (const host of typed.map(normalizeHost)) {
      if (allowed) store.run('INSERT OR IGNORE INTO runner_hosts VALUES (@host)', { host });
      else if (store.run('DELETE FROM runner_hosts WHERE host = @host', { host }) === 0) {
        const listed = allowedHosts(store).join(', ') || 'none';
        fail(
          'not-found',
          `${host} is not on the list of allowed hosts.`,
          `Name it as it is listed: ${listed}.`,
        );
      }
    }
  });
}
