import type { Treatment } from '../../../shared/contract/copies.ts';

export interface Treatments {
  /** By path. */
  fields: Record<string, Treatment>;
  /** For every other field that is masked. */
  otherwise: Treatment;
}

const STRICTNESS: Treatment[] = ['drop', 'redact', 'hash'];

/** Keys are only ever hashed, or compaction would merge them. A dropped value would be a tombstone. */
export function treatmentIn({ fields, otherwise }: Treatments, path: string): Treatment {
  if (/^key\b/.test(path)) return 'hash';
  const treatment = (Object.hasOwn(fields, path) && fields[path]) || otherwise;
  return treatment === 'drop' && /^value(\[\])*$/.test(path) ? 'redact' : treatment;
}

/** Where two paths name one place, the first counts. */
export const strictestFirst = (plan: Treatments, paths: string[]): string[] =>
  STRICTNESS.flatMap((each) => [...new Set(paths)].filter((path) => treatmentIn(plan, path) === each));
