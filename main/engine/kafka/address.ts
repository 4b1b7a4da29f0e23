import { fail } from '../../../shared/problem.ts';

export interface Address {
  host: string;
  port: number;
}

export const formatAddress = ({ host, port }: Address): string =>
  host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;

/** Takes `host`, `host:port`, `[v6]:port`, and the `PROTOCOL://` prefix that Kafka's own clients allow. */
export const parseAddress = (text: string): Address => parseWithPort(text, 9092);

export function parseWithPort(text: string, defaultPort: number): Address {
  const [, v6, name, port = defaultPort] =
    /^(?:\w+:\/\/)?(?:\[([\da-f:.%\w]+)\]|([\w.-]+))(?::(\d{1,5}))?\/?$/i.exec(text.trim()) ?? [];
  const host = v6 ?? name;
  if (!host || Number(port) < 1 || Number(port) > 65_535) {
    // The text is not quoted back: it may be a URL with a password in it.
    fail(
      'bad-address',
      'A broker address is not of the form host:port.',
      'Write it like kafka1.example.com:9092.',
    );
  }
  return { host, port: Number(port) };
}

/** One spelling for each address, of lists that are separated by commas, semicolons or blanks. */
export function normalizeAddresses(lists: string[]): string[] {
  const texts = lists.flatMap((list) => list.split(/[\s,;]+/)).filter(Boolean);
  return [...new Set((texts.length > 0 ? texts : ['']).map(parseAddress).map(formatAddress))];
}
