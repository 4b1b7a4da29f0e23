export const KEYCHAIN_SERVICE = 'Headwater';

/** Windows holds 2,560 bytes of UTF-16 in an entry, less than a private key, so long secrets take several. */
const PART_LENGTH = 1200;

async function entry(id: string, part: number) {
  const { AsyncEntry } = await import('@napi-rs/keyring');
  // Left to choose, the library falls back to the kernel's keyring, which forgets everything at a reboot.
  return new AsyncEntry(KEYCHAIN_SERVICE, `${id}/${part}`, { linux: { store: 'secret-service' } });
}

/** The operating system's keychain. Each call throws if there is none, or if it stays locked. */
export interface Keychain {
  get(id: string): Promise<string | null>;
  set(id: string, secret: string): Promise<void>;
  delete(id: string): Promise<void>;
}

export const systemKeychain: Keychain = {
  async get(id) {
    let secret: string | null = null;
    for (let part = 0; ; part++) {
      const text = await (await entry(id, part)).getPassword();
      if (text == null) return secret;
      secret = (secret ?? '') + text;
      if (text.length < PART_LENGTH) return secret;
    }
  },
  async set(id, secret) {
    for (let part = 0; part * PART_LENGTH < secret.length; part++)
      await (await entry(id, part)).setPassword(secret.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH));
  },
  async delete(id) {
    for (let part = 0; await (await entry(id, part)).deleteCredential(); part++);
  },
};

const refuse = () => Promise.reject(new Error('The keychain is switched off.'));
const noKeychain: Keychain = { get: refuse, set: refuse, delete: refuse };

/** HEADWATER_KEYCHAIN=off keeps Headwater, and its tests, out of the user's keychain. */
export const defaultKeychain = (): Keychain =>
  process.env.HEADWATER_KEYCHAIN === 'off' ? noKeychain : systemKeychain;
