import {
  SLOT_LABELS,
  type Security,
  type Slot,
  type Source,
  type Tls,
} from '../../../shared/contract/clusters.ts';
import { fail } from '../../../shared/problem.ts';
import type { Credentials } from '../kafka/link.ts';
import { parseConfigFile } from './config/import.ts';
import { readReference } from './config/providers.ts';
import { sourcesOf } from '../../../shared/secret-slots.ts';
import type { Vault } from './secrets/vault.ts';
import { readMaterialFile, type Material } from './tls/material.ts';
import { tlsCredentials } from './tls/options.ts';

const SASL_NAMES = {
  PLAIN: 'plain',
  'SCRAM-SHA-256': 'scram-sha-256',
  'SCRAM-SHA-512': 'scram-sha-512',
} as const;

/** Reads every secret afresh from where it lives, so that a rotated one is picked up. */
export function secretReader(vault: Vault, labelOf = (slot: Slot): string => SLOT_LABELS[slot]) {
  const configs = new Map<string, Security>();
  async function config(path: string): Promise<Security> {
    const parsed = configs.get(path) ?? (await parseConfigFile(path)).security;
    configs.set(path, parsed);
    return parsed;
  }

  async function follow(source: Source, slot: Slot): Promise<Exclude<Source, { from: 'config' }>> {
    if (source.from !== 'config') return source;
    return follow(
      new Map(sourcesOf(await config(source.path))).get(slot) ??
        fail(
          'config-changed',
          `${source.path} no longer has a ${labelOf(slot)}.`,
          'Put it back, or import the file into the connection again.',
        ),
      slot,
    );
  }

  async function text(start: Source, slot: Slot): Promise<string> {
    const source = await follow(start, slot);
    if (source.from === 'value') return source.value;
    return 'id' in source ? vault.read(source, slot, labelOf(slot)) : readReference(source, labelOf(slot));
  }

  async function material(start: Source | null, slot: Slot): Promise<Material | null> {
    const source = start && (await follow(start, slot));
    if (!source) return null;
    if (source.from === 'file') return readMaterialFile(source.path, labelOf(slot));
    return { name: `The ${labelOf(slot)}`, bytes: Buffer.from(await text(source, slot)) };
  }

  const secure = async (tls: Tls, layer: 'tls' | 'registryTls'): Promise<Credentials> =>
    tlsCredentials(tls.verify, {
      ca: await material(tls.ca, `${layer}.ca`),
      certificate: await material(tls.certificate, `${layer}.certificate`),
      key: await material(tls.key, `${layer}.key`),
      caPassword: tls.caPassword && (await text(tls.caPassword, `${layer}.caPassword`)),
      storePassword: tls.storePassword && (await text(tls.storePassword, `${layer}.storePassword`)),
      keyPassword: tls.keyPassword && (await text(tls.keyPassword, `${layer}.keyPassword`)),
    });
  return { config, text, secure };
}

export async function resolveCredentials(security: Security, vault: Vault): Promise<Credentials> {
  const { config, text, secure } = secretReader(vault);
  const credentials: Credentials = {};
  const { sasl, tls } = security;
  if (sasl) {
    const password = await text(sasl.password, 'sasl.password');
    // An API key and its secret are rotated together.
    const { username } = (sasl.password.from === 'config' && (await config(sasl.password.path)).sasl) || sasl;
    credentials.sasl = { mechanism: SASL_NAMES[sasl.mechanism], username, password } as Credentials['sasl'];
  }
  return tls ? { ...credentials, ...(await secure(tls, 'tls')) } : credentials;
}
