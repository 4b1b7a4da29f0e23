import { SLOT_LABELS, type Security, type Slot, type Source } from '../contract/clusters.ts';

type Layers = Record<string, Record<string, Source | null> | null>;

/** The slots that are in use, each with its source. */
export function sourcesOf(security: Security): [Slot, Source][] {
  return (Object.keys(SLOT_LABELS) as Slot[]).flatMap((slot) => {
    const [layer = '', field = ''] = slot.split('.');
    const source = (security as unknown as Layers)[layer]?.[field];
    return source ? [[slot, source]] : [];
  });
}

export async function mapSources(
  security: Security,
  replace: (source: Source, slot: Slot) => Source | Promise<Source>,
): Promise<Security> {
  const copy = structuredClone(security);
  for (const [slot, source] of sourcesOf(security)) {
    const [layer = '', field = ''] = slot.split('.');
    Object.assign((copy as unknown as Layers)[layer] ?? {}, { [field]: await replace(source, slot) });
  }
  return copy;
}

/** Holds a short text, as opposed to a certificate, a key or a store. */
export const isPasswordSlot = (slot: Slot): boolean => /(password|token|secret)$/i.test(slot);
