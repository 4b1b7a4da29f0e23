import { existsSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { isPem, type Source } from '../../../../shared/contract/clusters.ts';
import { fail, problem, type Problem } from '../../../../shared/problem.ts';
import { absolutePath } from '../user-files.ts';
import type { Properties } from './properties.ts';
import { Providers } from './providers.ts';

export const QUOTED = /^(["'])(.*)\1$/s;

/** Such as Confluent Cloud's {{ CLUSTER_API_KEY }}. */
const UNFILLED = /^(\{\{[\w -]+\}\}|<[\w -]+>)$/;

/** Reads a config's values by kind, and collects what the user should be warned of. */
export class ConfigReader {
  readonly properties: Properties;
  readonly providers: Providers;
  readonly warnings: Problem[] = [];
  readonly #baseDir: string;

  constructor(properties: Properties, baseDir: string) {
    this.properties = properties;
    this.providers = new Providers(properties, baseDir);
    this.#baseDir = baseDir;
  }

  warn(message: string, remedy: string): void {
    this.warnings.push(problem('config-warning', message, remedy));
  }

  warnOfPlaceholders(name: string, secret: Source): void {
    if (![name, secret.from === 'value' ? secret.value : ''].some((text) => UNFILLED.test(text))) return;
    this.warn(
      'The login still has the placeholder of a template.',
      'Put your own user name and password in its place.',
    );
  }

  /** A value that is no secret, so that quotes around it or a comment after it cannot be part of it. */
  async text(...keys: [string, ...string[]]): Promise<string | undefined> {
    const written = this.properties
      .get(...keys)
      ?.replace(/(^|\s)#(\s.*)?$/s, '')
      .trim();
    return written && this.providers.expand(written.replace(QUOTED, '$2'), `value of ${keys[0]}`);
  }

  /** One word of a fixed set, in any case, with `-` and `_` alike. */
  async choice<Word extends string>(key: string, words: readonly Word[]): Promise<Word | undefined> {
    const written = (await this.text(key))?.replace(/\s#.*/s, '').trim();
    if (!written) return undefined;
    const fold = (word: string) => word.toLowerCase().replaceAll('-', '_');
    return (
      words.find((word) => fold(word) === fold(written)) ??
      fail('bad-config', `${key} has a value that Kafka does not know.`, `Use one of: ${words.join(', ')}.`)
    );
  }

  async secret(...keys: [string, ...string[]]): Promise<Source | null> {
    const written = this.properties.get(...keys);
    if (!written) return null;
    if (QUOTED.test(written) && !isPem(written)) {
      this.warn(
        `${keys[0]} is in quotes, which Kafka's clients take as part of the value. So does Headwater.`,
        'Remove the quotes if they are not part of it.',
      );
    }
    return this.providers.source(written, `value of ${keys[0]}`);
  }

  async file(key: string): Promise<Source | null> {
    const written = await this.text(key);
    return written ? this.locate(key, written) : null;
  }

  locate(key: string, written: string): Source {
    if (isPem(written)) return { from: 'value', value: written };
    const portable = win32.isAbsolute(written) ? written : written.replaceAll('\\', '/');
    const path = absolutePath(portable, this.#baseDir);
    // Kafka's own tools resolve a relative path against the folder that they are run from.
    const found = [path, absolutePath(portable)].find((each) => existsSync(each));
    if (found) return { from: 'file', path: found };
    // A config that came from another machine usually came with its stores beside it.
    const beside = join(this.#baseDir, win32.basename(written));
    if (existsSync(beside)) {
      this.warn(
        `${key} names ${path}, which does not exist. Using ${beside}.`,
        'Check that it is the same file.',
      );
      return { from: 'file', path: beside };
    }
    this.warn(`${key} names ${path}, which does not exist.`, 'Copy the file there, or correct the path.');
    return { from: 'file', path };
  }
}
