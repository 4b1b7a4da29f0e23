// Saves a refresh. It is compared with the cache first, in slices, so that the writes hold only what has changed.
import { setImmediate as breathe } from 'node:timers/promises';
import type { Counts } from '../lag/count.ts';
import { planUsage } from '../reports/usage/record.ts';
import { atOnce, inSlices, SLICE_MS, type Sliced } from '../timing/slices.ts';
import type { CacheTarget } from './entities.ts';
import { saveParts } from './parts.ts';
import { saveAccess } from './save-access.ts';
import { saveBrokers } from './save-brokers.ts';
import { planGroups } from './save-groups.ts';
import { planTopics } from './save-topics.ts';
import type { Survey } from './survey.ts';
import { saveUse } from './use.ts';

/** Each step is written whole, with the status of its parts. */
function* planSteps(target: CacheTarget, survey: Survey, counts: Counts): Sliced<(() => void)[]> {
  const writeTopics = yield* planTopics(target, survey);
  const writeGroups = yield* planGroups(target, survey, counts);
  const writeUsage = yield* planUsage(target, survey);
  return [
    () => {
      saveBrokers(target, survey);
      writeTopics();
      saveParts(target, survey, ['topics', 'offsets', 'configs', 'sizes']);
    },
    () => {
      writeGroups();
      saveParts(target, survey, ['groups']);
    },
    () => {
      saveAccess(target, survey);
      saveParts(target, survey, ['acls', 'quotas']);
    },
    () => saveUse(target),
    writeUsage,
  ];
}

interface SaveOptions {
  counts?: Counts;
  /** A stop counts only before the first step. */
  signal?: AbortSignal;
  /** It is asked under the write lock. */
  isWanted?: () => boolean;
}

/** A small cluster takes one transaction, and a large one up to one for each step. */
export async function saveSurvey(
  target: CacheTarget,
  survey: Survey,
  { counts = new Map(), signal = new AbortController().signal, isWanted = () => true }: SaveOptions = {},
): Promise<void> {
  const { store, connection } = target;
  // One of these changes with each step that was planned.
  const lastSave = () =>
    JSON.stringify(
      store.get(
        `SELECT (SELECT synced_at FROM cache_parts WHERE connection = @connection AND part = 'topics'),
           (SELECT max(id) FROM lag_rounds WHERE connection = @connection),
           (SELECT max(last_ms) FROM usage_meters WHERE connection = @connection)`,
        { connection },
      ),
    );
  let comparedWith = lastSave();
  const steps = await inSlices(planSteps(target, survey, counts), signal);
  const stepCount = steps.length;
  while (steps.length > 0) {
    store.transaction(() => {
      if (!isWanted()) return void steps.splice(0);
      // Another process has saved a refresh since, so the comparison no longer holds.
      if (lastSave() !== comparedWith) {
        const left = steps.splice(0).length;
        steps.push(...atOnce(planSteps(target, survey, counts)).slice(stepCount - left));
      }
      const untilMs = performance.now() + 5 * SLICE_MS;
      do steps.shift()?.();
      while (steps.length > 0 && performance.now() < untilMs);
      comparedWith = lastSave();
    });
    if (steps.length > 0) await breathe();
  }
}
