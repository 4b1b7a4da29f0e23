import { fail } from '../../../../shared/problem.ts';

export type Dialect = 'java' | 'librdkafka';

const JAVA_ONLY = /^[ \t]*(sasl\.jaas\.config|ssl\.truststore\.|ssl\.keystore\.(type|key|certificate))/im;
const LIBRDKAFKA_ONLY =
  /^[ \t]*((kafka|k)cat\.|metadata\.broker\.list|sasl\.(mechanisms|username|password|oauthbearer\.(method|client\.(id|secret)))|enable\.ssl\.|ssl\.(ca|certificate|key)\.(location|pem))/im;

/** In `C:\certs\trust.jks` the backslashes are meant literally, though Java would read `\t` as a tab. */
const isUnescapedWindowsPath = (raw: string) =>
  raw.replace(/\\([\\:= \n#!]|u[\da-f]{4})/gi, '').includes('\\');

/** Values are trimmed, as Kafka trims them. */
export async function parseJavaProperties(text: string): Promise<[key: string, value: string][]> {
  const { default: properties } = await import('dot-properties');
  // A blank after a line's last backslash is invisible, and never meant to end the value.
  const source = text
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join('\n');
  return properties.parseLines(source, true).flatMap((node) => {
    if (!(node instanceof properties.Pair)) return [];
    const raw = source.slice(node.range?.[2], node.range?.[3]);
    const literal = /\.location$/i.test(node.key) && isUnescapedWindowsPath(raw);
    return [[node.key, (literal ? raw : node.value).trim()]];
  });
}

/** kcat knows no escapes. It knows no continued lines either, so one is taken only where no setting follows. */
function parseLiterally(text: string): [key: string, value: string][] {
  const lines: string[] = [];
  for (const line of text.split(/\r\n?|\n/).map((each) => each.trim())) {
    const previous = lines.at(-1) ?? '';
    const standsAlone = /^($|[#!;]|[a-z]+(\.[a-z]+)+\s*(=|:(?!\d)))/i.test(line);
    if (standsAlone || /^[#!;]/.test(previous)) lines.push(line);
    else if (previous.endsWith('\\')) lines[lines.length - 1] = previous.slice(0, -1) + line;
    else if (
      previous.lastIndexOf('-----BEGIN') > previous.lastIndexOf('-----END') ||
      /^-----BEGIN/.test(line)
    )
      lines.push(`${lines.pop() ?? ''}\n${line}`);
    else lines.push(line);
  }
  return lines
    .filter((line) => /^[^#!;]/.test(line))
    .map((line) => {
      const [, key = '', value = ''] = /^([^\s=:]*)\s*[=:]?\s*(.*)$/s.exec(line) ?? [];
      return [key, value];
    });
}

/** The settings of a client config. It remembers which were asked for, so that the rest can be listed. */
export class Properties {
  readonly dialect: Dialect;
  readonly #values: Map<string, string>;
  readonly #used = new Set<string>();

  constructor(dialect: Dialect, pairs: [string, string][]) {
    this.dialect = dialect;
    this.#values = new Map(
      pairs.map(([key, value]) => [key.toLowerCase().replace(/^(kafka|k)cat\./, ''), value]),
    );
  }

  /** The value of the first of these keys that is set, exactly as written. */
  get(...keys: string[]): string | undefined {
    for (const key of keys) this.#used.add(key);
    const values = keys.flatMap((key) => this.#values.get(key) ?? []);
    return values.find(Boolean) ?? values[0];
  }

  get anyUsed(): boolean {
    return [...this.#values.keys()].some((key) => this.#used.has(key));
  }

  /** Only what has the form of a setting is named: a stray line may be a piece of a secret. */
  unused(): string[] {
    return [...this.#values]
      .filter(([key, value]) => !this.#used.has(key) && value !== '')
      .map(([key]) => key)
      .filter((key) => /^(acks|retries|debug|[a-z_]{1,24}(\.[a-z_]{1,24})+)$/.test(key));
  }
}

export async function parseProperties(text: string): Promise<Properties> {
  if (text.includes('\0')) {
    fail(
      'bad-config',
      'This is not a text file.',
      'Choose a client.properties or a kcat config. A keystore or a certificate belongs in the TLS settings.',
    );
  }
  const source = text.replace(/^\uFEFF/, '');
  return LIBRDKAFKA_ONLY.test(source) && !JAVA_ONLY.test(source)
    ? new Properties('librdkafka', parseLiterally(source))
    : new Properties('java', await parseJavaProperties(source));
}
