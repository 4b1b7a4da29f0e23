import {
  SLOT_LABELS,
  type Security,
  type Slot,
  type Source,
  type Tls,
} from '../../../../shared/contract/clusters.ts';
import { fail } from '../../../../shared/problem.ts';
import { sourcesOf } from '../../../../shared/connections/secret-slots.ts';
import type { Credentials } from '../../kafka/link.ts';
import { parseConfigFile } from '../config/import.ts';
import { readReference } from '../config/providers.ts';
import { readMaterialFile, type Material } from '../tls/material.ts';
import { tlsCredentials } from '../tls/options.ts';
import type { Vault } from './vault.ts';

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

  /** The token endpoint's layer, `sasl`, has only a CA. */
  async function secure(tls: Tls, layer: 'tls' | 'registryTls' | 'sasl'): Promise<Credentials> {
    const slot = (name: keyof Tls) => `${layer}.${name}` as Slot;
    return tlsCredentials(tls.verify, {
      ca: await material(tls.ca, slot('ca')),
      certificate: await material(tls.certificate, slot('certificate')),
      key: await material(tls.key, slot('key')),
      caPassword: tls.caPassword && (await text(tls.caPassword, slot('caPassword'))),
      storePassword: tls.storePassword && (await text(tls.storePassword, slot('storePassword'))),
      keyPassword: tls.keyPassword && (await text(tls.keyPassword, slot('keyPassword'))),
    });
  }
  return { config, text, material, secure };
}
