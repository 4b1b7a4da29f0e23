import { randomBytes, randomUUID } from 'node:crypto';
import type { KeyChoice, KeyStatus } from '../../../shared/contract/copies.ts';
import type { Source } from '../../../shared/contract/secret-source.ts';
import { attempt, fail } from '../../../shared/problem.ts';
import { defaultKeychain } from '../clusters/secrets/keychain.ts';
import { secretReader } from '../clusters/secrets/reader.ts';
import { absolutePath } from '../clusters/user-files.ts';
import type { Context } from '../context.ts';
import { tokenOf } from './rewrite.ts';

/** Anyone who reads the copy can try keys against a value that they know. */
const MIN_KEY_LENGTH = 32;

export interface Key {
  secret: string;
  fingerprint: string;
}

export const savedKey = ({ store }: Context) =>
  store.get<{ source: string; fingerprint: string }>('SELECT source, fingerprint FROM pseudonym_key');

async function readKey({ connections }: Context, source: Source): Promise<Key> {
  const reader = secretReader(connections.vault, () => 'pseudonym key');
  const secret = (await reader.text(source, 'sasl.password')).trim();
  if (secret.length < MIN_KEY_LENGTH)
    fail(
      'weak-key',
      `The pseudonym key has fewer than ${MIN_KEY_LENGTH} characters.`,
      'Make one with `openssl rand -hex 32`.',
    );
  return { secret, fingerprint: tokenOf(secret, 'headwater key fingerprint').slice(0, 12) };
}

export async function loadKey(context: Context): Promise<Key> {
  const saved =
    savedKey(context) ??
    fail(
      'no-key',
      `${context.serving ? 'The service' : 'This laptop'} has no pseudonym key.`,
      context.serving
        ? 'Set pseudonymKey in its config.'
        : "Set one on the policy's page, or with `headwater pseudonym key`.",
    );
  const key = await readKey(context, JSON.parse(saved.source) as Source);
  if (key.fingerprint !== saved.fingerprint)
    fail(
      'key-changed',
      'The pseudonym key is no longer the one that was chosen, so it would give other tokens.',
      'Put the old key back, or choose the new one with --replace.',
    );
  return key;
}

export async function keyStatus(context: Context): Promise<KeyStatus | null> {
  const saved = savedKey(context);
  if (!saved) return null;
  const source = JSON.parse(saved.source) as Source;
  const reply = await attempt(() => loadKey(context));
  return {
    fingerprint: saved.fingerprint,
    keptIn: 'path' in source ? source.path : source.from === 'env' ? `$${source.variable}` : 'the keychain',
    problem: reply.ok ? null : reply.problem,
  };
}

async function inKeychain(secret: string): Promise<Source> {
  const id = randomUUID();
  // Held in memory alone, it would be gone at the next start, and with it the meaning of every token.
  await defaultKeychain()
    .set(id, secret)
    .catch(() =>
      fail(
        'keychain-unavailable',
        'There is no keychain to keep the key in.',
        'Keep it in a file or an environment variable.',
      ),
    );
  return { from: 'keychain', id };
}

/** A replaced key stays in the keychain, since copies that were made with it cannot go on without it. */
export async function chooseKey(context: Context, choice: KeyChoice, replace: boolean): Promise<void> {
  const given: Source =
    choice.from === 'new'
      ? { from: 'value', value: randomBytes(32).toString('hex') }
      : choice.from === 'file'
        ? { ...choice, path: absolutePath(choice.path) }
        : choice;
  const { secret, fingerprint } = await readKey(context, given);
  if (!replace && (savedKey(context)?.fingerprint ?? fingerprint) !== fingerprint)
    fail(
      'key-exists',
      'This laptop has another pseudonym key, and a new one gives other tokens.',
      'To start every copy afresh, add --replace and delete the copies.',
    );
  const source = given.from === 'value' ? await inKeychain(secret) : given;
  context.store.run('INSERT OR REPLACE INTO pseudonym_key VALUES (1, @source, @fingerprint)', {
    source: JSON.stringify(source),
    fingerprint,
  });
}
