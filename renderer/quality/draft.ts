// A check as a form holds it: every setting as text, and those of the other kinds kept.
import {
  parseCheck,
  USUAL_RECORDS,
  type Check,
  type CheckKind,
} from '../../shared/metadata/quality-checks.ts';

const BLANK = {
  kind: 'freshness' as CheckKind,
  side: 'value' as 'value' | 'key',
  within: '15m',
  window: '1h',
  field: '',
  min: '',
  max: '',
  pattern: '',
  values: '',
  records: String(USUAL_RECORDS),
  tolerate: '0',
};
export type Draft = typeof BLANK;

export const draftOf = (check: Partial<Check>): Draft => ({
  ...BLANK,
  ...Object.fromEntries(
    Object.entries(check)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, [value].flat().join('\n')]),
  ),
});

const given = (text: string) => text.trim() || undefined;
/** Commas count only between thousands, so that 0,5 is refused and not read as 5. */
const numberOf = (text: string) =>
  given(text) &&
  Number(
    text
      .trim()
      .replace(/%$/, '')
      .replace(/^\d{1,3}(,\d{3})+$/, (all) => all.replaceAll(',', '')),
  );

/** Throws a problem that names the setting at fault. */
export function checkOf(draft: Draft): Check {
  const { kind, field, min, max } = draft;
  const sampled = { records: numberOf(draft.records), tolerate: numberOf(draft.tolerate) };
  const settings = {
    freshness: { within: draft.within.trim() },
    volume: { window: draft.window.trim(), min: numberOf(min), max: numberOf(max) },
    schema: { side: draft.side, ...sampled },
    'not-null': { field, ...sampled },
    range: { field, min: given(min), max: given(max), ...sampled },
    pattern: { field, pattern: draft.pattern, ...sampled },
    allowed: { field, values: draft.values.split('\n').flatMap((line) => given(line) ?? []), ...sampled },
  }[kind];
  const filled = Object.entries(settings).filter(([, value]) => value !== undefined);
  return parseCheck({ kind, ...Object.fromEntries(filled) });
}
