import type { QualityUpdate } from '../../../shared/contract/quality.ts';
import type { Session } from '../session.ts';

/** Runs checks to their end, and gives one update for each topic. */
export async function runQuality(
  { engine, cluster, out }: Session,
  which: { topics?: string[]; alerting?: boolean },
): Promise<QualityUpdate[]> {
  const updates: QualityUpdate[] = [];
  try {
    for await (const update of engine.stream(
      'quality.run',
      { cluster, ...which },
      new AbortController().signal,
    )) {
      out.progress(`Checked ${update.done} of ${update.total} topics…`);
      if (update.done > 0) updates.push(update);
    }
  } finally {
    out.progress(null);
  }
  return updates;
}
