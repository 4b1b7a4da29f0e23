import { randomUUID } from 'node:crypto';
import { SLOT_LABELS, type Security, type Slot, type Source } from '../../../../shared/contract/clusters.ts';
import { fail } from '../../../../shared/problem.ts';
import { absolutePath } from '../user-files.ts';
import { defaultKeychain, type Keychain } from './keychain.ts';
import { mapSources, sourcesOf } from '../../../../shared/connections/secret-slots.ts';

export type Held = Extract<Source, { from: 'keychain' | 'memory' }>;

const PUBLIC_SLOTS: Slot[] = [
  'sasl.ca',
  'tls.ca',
  'tls.certificate',
  'registryTls.ca',
  'registryTls.certificate',
];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;

const heldIn = (security: Security): Held[] =>
  sourcesOf(security).flatMap(([, source]) => ('id' in source ? [source] : []));

/** Keeps typed secrets: in the keychain, or where there is none in this process's memory. */
export class Vault {
  readonly #keychain: Keychain;
  /** Also what was read from the keychain, which may prompt the user at each read. */
  readonly #memory = new Map<string, string>();

  constructor(keychain = defaultKeychain()) {
    this.#keychain = keychain;
  }

  hasKeychain(): Promise<boolean> {
    return this.#keychain.get(randomUUID()).then(
      () => true,
      () => false,
    );
  }

  /** The same settings in a form that is safe to store. */
  seal(security: Security): Promise<Security> {
    return mapSources(security, async (source, slot) => {
      if ('path' in source) return { ...source, path: absolutePath(source.path) };
      if (source.from !== 'value') return source;
      if (PUBLIC_SLOTS.includes(slot) && !source.value.includes('PRIVATE KEY')) {
        const certificates = source.value.match(CERTIFICATE);
        if (certificates) return { from: 'value', value: certificates.join('\n') };
      }
      const id = randomUUID();
      this.#memory.set(id, source.value);
      return this.#keychain.set(id, source.value).then(
        (): Held => ({ from: 'keychain', id }),
        (): Held => ({ from: 'memory', id }),
      );
    });
  }

  missing(security: Security): Slot[] {
    return sourcesOf(security)
      .filter(([, source]) => source.from === 'memory' && !this.#memory.has(source.id))
      .map(([slot]) => slot);
  }

  async read({ from, id }: Held, slot: Slot, what: string = SLOT_LABELS[slot]): Promise<string> {
    const secret =
      this.#memory.get(id) ??
      (from === 'memory'
        ? null
        : await this.#keychain
            .get(id)
            .catch(() =>
              fail(
                'keychain-unavailable',
                `The ${what} is in the keychain, which is locked or not running.`,
                'Unlock the keychain and try again. Over SSH or in a script, keep the secret in a config file or an environment variable.',
              ),
            ));
    if (secret === null) {
      fail(
        'secret-missing',
        from === 'memory'
          ? `The ${what} must be entered again: with no keychain here, it was kept only by the run in which it was typed.`
          : `The ${what} is no longer in the keychain.`,
        "Enter it in the connection's settings, or point the connection at a config file or an environment variable.",
      );
    }
    this.#memory.set(id, secret);
    return secret;
  }

  /** Forgets the secrets of `security` that none of `inUse` refers to. */
  async release(security: Security, inUse: Security[]): Promise<void> {
    const kept = new Set(inUse.flatMap(heldIn).map(({ id }) => id));
    for (const { from, id } of heldIn(security).filter(({ id }) => !kept.has(id))) {
      this.#memory.delete(id);
      // A locked keychain must not make a connection impossible to remove.
      if (from === 'keychain') await this.#keychain.delete(id).catch(() => {});
    }
  }
}
