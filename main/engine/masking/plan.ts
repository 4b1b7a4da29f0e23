import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { MaskPlan } from './masker.ts';

export interface Viewing {
  reveal: boolean;
  /** What is being done, for the activity log, such as "sql" or "partition 3, offset 81". */
  purpose: string;
}

/** Every read of payloads passes here once. Null when it reveals them, which is recorded. */
export async function planMasks(
  _context: Context,
  _connection: Connection,
  _topic: string,
  { reveal }: Viewing,
): Promise<MaskPlan | null> {
  return reveal ? null : { paths: [] };
}
