import { hash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { isPasswordSlot, sourcesOf } from '../../../../shared/connections/secret-slots.ts';
import type { Security } from '../../../../shared/contract/clusters.ts';
import { attempt } from '../../../../shared/problem.ts';
import { secretReader } from '../secrets/reader.ts';
import type { Vault } from '../secrets/vault.ts';

/** The login's secrets that live in files. The others change only with the connection's settings. */
const inFiles = (security: Security) =>
  [...sourcesOf(security)].flatMap(([slot, source]) =>
    slot.startsWith('sasl.') && isPasswordSlot(slot) && 'path' in source ? { slot, source } : [],
  );

export async function hashOfSecretFiles(security: Security, vault: Vault): Promise<string> {
  const { text } = secretReader(vault);
  const secrets = [];
  for (const { slot, source } of inFiles(security)) secrets.push(await attempt(() => text(source, slot)));
  return hash('sha256', JSON.stringify(secrets));
}

/** Gives the way to ask whether one of those files has been written since. It may have been spoilt and put back. */
export async function watchSecretFiles(security: Security, vault: Vault): Promise<() => Promise<boolean>> {
  const writtenAt = (path: string) =>
    stat(path).then(
      ({ mtimeMs }) => mtimeMs,
      () => null,
    );
  const look = async () =>
    JSON.stringify([
      await hashOfSecretFiles(security, vault),
      await Promise.all(inFiles(security).map(({ source }) => writtenAt(source.path))),
    ]);
  const before = await look();
  return async () => (await look()) !== before;
}
