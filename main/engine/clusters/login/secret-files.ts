import { hash } from 'node:crypto';
import { isPasswordSlot, sourcesOf } from '../../../../shared/connections/secret-slots.ts';
import type { Security } from '../../../../shared/contract/clusters.ts';
import { attempt } from '../../../../shared/problem.ts';
import { secretReader } from '../secrets/reader.ts';
import type { Vault } from '../secrets/vault.ts';

/** Of the login's secrets that live in files. The others change only with the connection's settings. */
export async function hashOfSecretFiles(security: Security, vault: Vault): Promise<string> {
  const { text } = secretReader(vault);
  const secrets = [];
  for (const [slot, source] of sourcesOf(security)) {
    if (slot.startsWith('sasl.') && isPasswordSlot(slot) && 'path' in source)
      secrets.push(await attempt(() => text(source, slot)));
  }
  return hash('sha256', JSON.stringify(secrets));
}

/** Gives the way to ask whether one of those secrets is no longer what it is now. */
export async function watchSecretFiles(security: Security, vault: Vault): Promise<() => Promise<boolean>> {
  const before = await hashOfSecretFiles(security, vault);
  return async () => (await hashOfSecretFiles(security, vault)) !== before;
}
