import type { Faker } from '@faker-js/faker';
import type { PiiKind } from '../../shared/metadata/pii.ts';

/** One sort of field. */
export interface Case {
  /** What it holds. Null for a hard negative. */
  kind: PiiKind | null;
  label: string;
  /** The names for tuning, a `|`, and the held-out names. `?` stands for a meaningless one. */
  names: string;
  /** Given a locale's faker, makes the source of one field's values. */
  open: (faker: Faker) => (row: number) => unknown;
}

export const caseOf =
  (kind: PiiKind | null) =>
  (label: string, names: string, make: (faker: Faker, row: number) => unknown): Case => ({
    kind,
    label,
    names,
    open: (faker) => (row) => make(faker, row),
  });

/** For values that share something within a field, such as their format. */
export const steadyCaseOf =
  (kind: PiiKind | null) =>
  (label: string, names: string, open: Case['open']): Case => ({ kind, label, names, open });

export const digits = (faker: Faker, length: number): string => faker.string.numeric(length);

export const weighted = (text: string, weights: number[]): number =>
  weights.reduce((sum, weight, at) => sum + weight * Number(text[at]), 0);

export function withLuhn(body: string): string {
  const sum = Array.from(body)
    .reverse()
    .map((digit, at) => Number(digit) * (at % 2 === 0 ? 2 : 1))
    .reduce((total, each) => total + (each > 9 ? each - 9 : each), 0);
  return body + ((10 - (sum % 10)) % 10);
}

/** Ten digits with the check of an NHS number, or of an ISBN-10. */
export function withMod11(body: () => string): string {
  for (;;) {
    const text = body();
    const check = (11 - (weighted(text, [10, 9, 8, 7, 6, 5, 4, 3, 2]) % 11)) % 11;
    if (check < 10) return text + check;
  }
}

export const NOW = new Date('2026-06-01T00:00:00Z');
export const recent = (faker: Faker): Date => faker.date.past({ years: 3, refDate: NOW });
export const day = (date: Date): string => date.toISOString().slice(0, 10);
