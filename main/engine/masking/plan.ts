import { recordActivity } from '../activity/log.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { DecodingPlan } from '../formats/types.ts';
import { loadTagRules } from '../glossary/tag-rules.ts';
import { catchUp } from './catch-up.ts';
import { allMarks, decidedMarks, type Mark } from './marks.ts';
import type { MaskPlan } from './masker.ts';
import { isWithin } from './rules.ts';
import { mayTagSensitive } from './schema-marks.ts';

export interface Viewing {
  reveal: boolean;
  /** What is being done, for the activity log, such as "sql" or "partition 3, offset 81". */
  purpose: string;
  decoding: DecodingPlan;
}

const pathsOf = (marks: Mark[]) => [...new Set(marks.flatMap(({ path }) => path || []))].sort();

/** As far as this laptop knows now. A record's own schema may add more. */
export const maskedPaths = ({ store }: Context, connection: Connection, topic: string): string[] =>
  pathsOf(allMarks(store, connection, topic));

const schemasMayTag = ({ registryUrl }: Connection, { key, value }: DecodingPlan, tags: string[]): boolean =>
  registryUrl !== null || [key, value].some(({ schema }) => schema && mayTagSensitive(schema.bundle, tags));

/** Every read of payloads passes here once. Null when it reveals them, which is recorded. */
export async function planMasks(
  context: Context,
  given: Connection,
  topic: string,
  { reveal, purpose, decoding }: Viewing,
): Promise<MaskPlan | null> {
  const { connection, problem } = await catchUp(context, given);
  const paths = maskedPaths(context, connection, topic);
  const tags = loadTagRules(context.store, connection.workspace).defined;
  if (!reveal) {
    if (problem) context.emit({ type: 'warning', problem });
    return { paths, tags };
  }
  if (paths.length > 0 || problem || schemasMayTag(connection, decoding, tags)) {
    const detail = paths.length > 0 ? purpose : `${purpose}; any fields that are tagged but not known here`;
    recordActivity(context, connection, { action: 'reveal', topic, fields: paths, detail, outcome: 'done' });
  }
  return null;
}

/** The fields that a copy from one topic to another would lay open. A schema's tags travel with its records. */
export async function exposedByCopy(
  context: Context,
  given: Connection,
  from: string,
  to: string,
): Promise<string[]> {
  const { connection } = await catchUp(context, given);
  const there = maskedPaths(context, connection, to);
  return pathsOf(decidedMarks(context.store, connection, from)).filter(
    (path) => !there.some((outer) => isWithin(path, outer)),
  );
}
