import type { Drift } from '../../../shared/contract/schemas.ts';
import type { Inferred } from './infer.ts';

/** A field is missed only if a sample of this size would hardly lack it by chance. */
const CHANCE = 0.01;

const keyOf = ({ path, change, before, after }: Drift) =>
  `${path} ${change} ${[before, after].join(' | ').split(' | ').sort().join()}`;

/** How a sample differs from the baseline and within itself. The baseline's own `drift` is what has been accepted. */
export function driftOf(sample: Inferred, baseline: Inferred): Drift[] {
  const against = 'baseline';
  const earlier = new Map(baseline.fields.map((field) => [field.path, field]));
  const current = new Set(sample.fields.map(({ path }) => path));
  const found = new Map<string, Drift>();
  for (const { path, type, kinds, parent } of sample.fields) {
    const old = earlier.get(path);
    // What was always null, or an empty list, had no type to change.
    const isNew = (kind: string) =>
      !old?.kinds.includes(kind) &&
      old?.kinds.some((each) => each.lastIndexOf(']') === kind.lastIndexOf(']'));
    if (!old && baseline.objects[parent] && !baseline.cut)
      found.set(path, { path, change: 'appeared', before: null, after: type, against });
    else if (old && kinds.some(isNew))
      found.set(path, { path, change: 'type', before: old.type, after: type, against });
  }
  for (const { path, type, parent, presence } of baseline.fields) {
    if (!current.has(path) && !sample.cut && (1 - presence) ** (sample.objects[parent] ?? 0) < CHANCE)
      found.set(path, { path, change: 'vanished', before: type, after: null, against });
  }
  const accepted = new Set(baseline.drift.map(keyOf));
  for (const drift of sample.drift)
    if (!found.has(drift.path) && !accepted.has(keyOf(drift))) found.set(drift.path, drift);
  return [...found.values()];
}
