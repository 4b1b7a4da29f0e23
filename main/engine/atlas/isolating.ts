import { inGroups } from '../../../shared/lists.ts';
import { passingProblem, ProblemError } from '../../../shared/problem.ts';
import { AtlasCode, Rejected } from './client.ts';
import type { Run } from './run.ts';

const VANISHED: string[] = [
  AtlasCode.UNKNOWN_GUID,
  AtlasCode.UNKNOWN_REFERENCE,
  AtlasCode.UNKNOWN_CLASSIFICATION,
];

const CHANGED_MEANWHILE = passingProblem(
  'atlas-changed',
  'Something was deleted in Atlas during the push.',
  'Push again.',
);

/** Sends items together, and halves what Atlas rejects until those at fault stand alone. Returns the others. */
export async function isolating<Item extends { id: string }>(
  run: Run,
  items: Item[],
  send: (items: Item[]) => Promise<unknown>,
  harmless?: string,
): Promise<Item[]> {
  const [first, second] = items;
  if (!first) return [];
  try {
    await send(items);
    return items;
  } catch (error) {
    if (!(error instanceof Rejected)) throw error;
    if (VANISHED.includes(error.atlasCode)) throw new ProblemError(CHANGED_MEANWHILE);
    if (!second && error.atlasCode === harmless) return items;
    if (!second) run.tally.refused.push({ entity: first.id, problem: error.problem });
    const taken: Item[] = [];
    for (const half of second ? inGroups(items, Math.ceil(items.length / 2)) : [])
      taken.push(...(await isolating(run, half, send, harmless)));
    return taken;
  }
}
