import type { Source } from '../../../../shared/contract/clusters.ts';
import { fail } from '../../../../shared/problem.ts';
import { absolutePath, decodeText, readUserFile } from '../user-files.ts';
import { parseJavaProperties, type Properties } from './properties.ts';

/** A source that points outside Headwater. */
export type Reference = Extract<Source, { from: 'env' | 'file' | 'property' }>;

const PLACEHOLDER = /\$\{([\w.-]+):(?:((?:(?!\$\{)[^}])*):)?((?:(?!\$\{)[^}:])*)\}/g;
const KAFKA_PROVIDERS: Record<string, string> = {
  EnvVarConfigProvider: 'env',
  FileConfigProvider: 'file',
  DirectoryConfigProvider: 'directory',
};

export async function readReference(reference: Reference, what: string): Promise<string> {
  if (reference.from === 'env') {
    return (
      process.env[reference.variable] ||
      fail(
        'env-missing',
        `The environment variable ${reference.variable}, which holds the ${what}, is not set.`,
        "Export it before starting Headwater. An app started from the Finder, the Dock or a launcher does not get your shell's variables: start it from a terminal, or keep the secret in a file or the keychain.",
      )
    );
  }
  const text = decodeText(readUserFile(reference.path, `${what} file`));
  if (reference.from === 'file') return text.replace(/\r?\n$/, '');
  return (
    new Map(await parseJavaProperties(text)).get(reference.key) ??
    fail(
      'bad-config',
      `${reference.path} has no key ${reference.key}, which should hold the ${what}.`,
      'Add the key to that file, or correct the reference.',
    )
  );
}

/** Kafka's `${env:NAME}`, `${file:PATH:KEY}` and `${directory:PATH:FILE}`, under any alias that the config declares. */
export class Providers {
  readonly #kinds = new Map(Object.values(KAFKA_PROVIDERS).map((kind) => [kind, kind]));
  readonly #baseDir: string;

  constructor(properties: Properties, baseDir: string) {
    this.#baseDir = baseDir;
    for (const alias of properties
      .get('config.providers')
      ?.toLowerCase()
      .split(',')
      .map((each) => each.trim()) ?? []) {
      const className = properties.get(`config.providers.${alias}.class`)?.split('.').at(-1);
      if (className) this.#kinds.set(alias, KAFKA_PROVIDERS[className] ?? className);
    }
  }

  /** A value that is one placeholder stays a reference, so that the secret behind it is not copied. */
  async source(text: string, what: string): Promise<Source> {
    const [match] = text.matchAll(PLACEHOLDER);
    const reference = match?.[0] === text ? this.#reference(match) : null;
    return reference ?? { from: 'value', value: await this.expand(text, what) };
  }

  async expand(text: string, what: string): Promise<string> {
    const values: string[] = [];
    for (const match of text.matchAll(PLACEHOLDER)) {
      const reference = this.#reference(match);
      values.push(reference ? await readReference(reference, what) : match[0]);
    }
    return text.replace(PLACEHOLDER, () => values.shift() ?? '');
  }

  /** Null for a name that no provider has, which Kafka too leaves as text. */
  #reference([, alias = '', path = '', key = '']: RegExpMatchArray): Reference | null {
    const kind = this.#kinds.get(alias.toLowerCase());
    if (kind === undefined) return null;
    if (kind === 'env') return { from: 'env', variable: key };
    if (kind === 'file') return { from: 'property', path: absolutePath(path, this.#baseDir), key };
    if (kind === 'directory') return { from: 'file', path: absolutePath(`${path}/${key}`, this.#baseDir) };
    fail(
      'unsupported-config',
      `The config provider ${kind} is Java code, which Headwater cannot run.`,
      'Put the value in a file or an environment variable, and refer to it with ${file:PATH:KEY} or ${env:NAME}.',
    );
  }
}
