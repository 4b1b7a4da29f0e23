import { plural } from './format.ts';

export interface Repair {
  /** False if the database was sound, and so was left alone. */
  repaired: boolean;
  /** The folder that now holds the damaged files. */
  keptIn: string | null;
  /** What was rescued. Null if the database was sound, since nothing is counted then. */
  connections: number | null;
  edits: number | null;
  /** Those of the edits that the governance topic does not have. */
  unpublished: number | null;
  /** The tables of which some rows could not be read. How many is unknown. */
  incomplete: string[];
}

const MAX_NAMED = 4;

function losses(incomplete: string[]): string[] {
  const others = incomplete.filter((table) => table !== 'connections' && table !== 'decisions');
  const named = others.length > MAX_NAMED ? plural(others.length, 'other table') : others.join(', ');
  return [
    incomplete.includes('connections') && 'Some connections may be lost. Add them again.',
    incomplete.includes('decisions') &&
      'Some edits may be lost. The published ones come back from the governance topic.',
    others.length > 0 && `Rows of ${named} may be lost.`,
  ].filter((line) => line !== false);
}

export function describeRepair(repair: Repair): { title: string; details: string[] } {
  const { keptIn, connections, edits, unpublished, incomplete } = repair;
  if (connections === null || edits === null)
    return { title: 'The database is sound. Nothing was changed.', details: [] };
  return {
    title: `Rescued ${plural(connections, 'connection')} and ${plural(edits, 'edit')}${unpublished ? ` (${unpublished} unpublished)` : ''}.`,
    details: [
      ...losses(incomplete),
      `The next refresh rebuilds the cache. The damaged files are in ${keptIn}; delete it when all is well.`,
    ],
  };
}
