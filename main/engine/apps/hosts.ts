import { hostOf, normalizeHost } from '../../../shared/connections/hosts.ts';
import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Store } from '../store/store.ts';

export { hostOf };

const lent = new WeakMap<Store, Map<number, { workspace: number | null; hosts: string[] }>>();

/** Allows hosts for one workspace alone, and only in this process: those of a service's config. */
export function lendHosts(store: Store, { key, workspace }: Connection, hosts: string[]): void {
  lent.set(store, (lent.get(store) ?? new Map()).set(key, { workspace, hosts: hosts.map(normalizeHost) }));
}

export const allowedHosts = (store: Store, workspace?: number | null): string[] => [
  ...store.all<{ host: string }>('SELECT host FROM runner_hosts ORDER BY host').map(({ host }) => host),
  ...[...(lent.get(store)?.values() ?? [])].flatMap((each) =>
    each.workspace === workspace ? each.hosts : [],
  ),
];

/** An entry with no port allows every port, and one that starts with `*.` every name under it. */
export function hostGuard(store: Store, workspace?: number | null): (url: URL) => boolean {
  const hosts = new Set(allowedHosts(store, workspace));
  const domains = [...hosts].flatMap((host) => (host.startsWith('*.') ? host.slice(1) : []));
  return (url) =>
    /^https?:$/.test(url.protocol) &&
    [url.hostname, hostOf(url)].some(
      (host) => hosts.has(host) || domains.some((domain) => host.endsWith(domain)),
    );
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
