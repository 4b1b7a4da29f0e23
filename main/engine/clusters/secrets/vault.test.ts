import { expect, test } from 'vitest';
import { Security, type PasswordLogin } from '../../../../shared/contract/clusters.ts';
import type { Keychain } from './keychain.ts';
import { Vault, type Held } from './vault.ts';

/** The real keychain is in tests/integration. This one can be locked. */
function lockableKeychain() {
  const state = { entries: new Map<string, string>(), locked: false };
  const open = () => {
    if (state.locked) throw new Error('locked');
    return state.entries;
  };
  const keychain: Keychain = {
    get: async (id) => open().get(id) ?? null,
    set: async (id, secret) => void open().set(id, secret),
    delete: async (id) => void open().delete(id),
  };
  return { state, keychain };
}

const typed = Security.parse({
  sasl: { mechanism: 'PLAIN', username: 'ana', password: { from: 'value', value: 'hunter2' } },
});

test('a locked keychain is told apart from a lost secret, and does not block removal', async () => {
  const { state, keychain } = lockableKeychain();
  const sealed = await new Vault(keychain).seal(typed);
  const readAfterRestart = () =>
    new Vault(keychain).read((sealed.sasl as PasswordLogin).password as Held, 'sasl.password');
  expect(await readAfterRestart()).toBe('hunter2');
  state.locked = true;
  await expect(readAfterRestart()).rejects.toMatchObject({ problem: { code: 'keychain-unavailable' } });
  await expect(new Vault(keychain).release(sealed, [])).resolves.toBeUndefined();
  state.locked = false;
  state.entries.clear();
  await expect(readAfterRestart()).rejects.toMatchObject({ problem: { code: 'secret-missing' } });
});

test('a secret is deleted only when no connection refers to it', async () => {
  const { state, keychain } = lockableKeychain();
  const vault = new Vault(keychain);
  const sealed = await vault.seal(typed);
  await vault.release(sealed, [sealed]);
  expect([...state.entries.values()]).toEqual(['hunter2']);
  await vault.release(sealed, []);
  expect(state.entries.size).toBe(0);
});
