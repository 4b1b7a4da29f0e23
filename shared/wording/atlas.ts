import type { AtlasChange, AtlasReport } from '../contract/atlas.ts';
import { formatCount, plural } from '../format.ts';

export const ATLAS_THING_LABELS: Record<AtlasChange['thing'], string> = {
  topic: 'topic',
  schema: 'schema',
  field: 'field',
  application: 'application',
  dataset: 'dataset',
  lineage: 'edge',
  term: 'term',
  tag: 'tag',
  link: 'term link',
  text: 'text',
};

const VERBS = {
  add: ['add', 'added'],
  update: ['update', 'updated'],
  remove: ['remove', 'removed'],
} as const;

/** A headline, and a sentence for each kind of change. */
export function describeAtlasReport({ direction, dryRun, changes, refused }: AtlasReport): string[] {
  const where = direction === 'push' ? 'in Atlas' : 'here';
  if (changes.length === 0)
    return [refused.length > 0 ? `Nothing was changed ${where}.` : `Nothing to change ${where}.`];
  const sentences = Object.entries(VERBS).flatMap(([action, [planned, done]]) => {
    const byThing = Map.groupBy(
      changes.filter((each) => each.action === action),
      ({ thing }) => ATLAS_THING_LABELS[thing],
    );
    const counts = [...byThing].map(([label, { length }]) => plural(length, label)).join(', ');
    return counts ? `It ${dryRun ? `would ${planned}` : done} ${counts}.` : [];
  });
  const count = plural(changes.length, 'change');
  return [
    dryRun
      ? `${direction === 'push' ? 'A push' : 'An import'} would make ${count} ${where}.`
      : `Made ${count} ${where}.`,
    ...sentences,
  ];
}

export const describeAtlasProgress = ({
  step,
  done,
  total,
}: {
  step: string;
  done: number;
  total: number | null;
}): string =>
  total
    ? `${step}: ${formatCount(done)} of ${formatCount(total)}`
    : done > 0
      ? `${step}: ${formatCount(done)}`
      : `${step}…`;
