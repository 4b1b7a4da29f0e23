import { fail } from '../problem.ts';

export const hostOf = ({ hostname, port, protocol }: URL): string =>
  `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;

/** Spelled as a URL would spell it, so that two forms of one address compare equal. */
export function normalizeHost(typed: string): string {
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
