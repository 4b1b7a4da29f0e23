import type { Decoding, SideDecoding } from '../../../shared/contract/decoding.ts';
import type { FormatChoice, Side } from '../../../shared/contract/payload.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { SidePlan, DecodingPlan } from './types.ts';

export const loadSchemaFiles = () => import('./schema-file.ts');

export function savedDecoding({ store }: Context, connection: Connection, topic: string): Decoding {
  const saved: Decoding = { key: {}, value: {} };
  const rows = store.all<{ side: Side; settings: string }>(
    'SELECT side, settings FROM decodings WHERE connection = :connection AND topic = :topic',
    { connection: connection.key, topic },
  );
  for (const { side, settings } of rows) saved[side] = JSON.parse(settings) as SideDecoding;
  return saved;
}

/** Reads the files that the settings name, and refuses settings that contradict each other. */
export async function planSide(settings: SideDecoding): Promise<SidePlan> {
  const { format = 'auto', schemaFile, message, importRoots, columns, delimiter } = settings;
  const csv = Boolean(columns?.length || delimiter);
  if (csv && (schemaFile || (format !== 'auto' && format !== 'csv')))
    fail('bad-input', 'Column names and a delimiter are only for CSV.', 'Leave them out, or choose CSV.');
  if (csv) return { format: 'csv', columns: columns?.length ? columns : undefined, delimiter };
  if (!schemaFile) {
    if (message || importRoots?.length)
      fail('bad-input', 'A message or an import root needs a schema file.', 'Name the file too.');
    return { format };
  }
  const { messages, ...schema } = (await loadSchemaFiles()).loadSchemaFile({ ...settings, schemaFile });
  const { type } = schema.bundle;
  if (format !== 'auto' && format !== type)
    fail('bad-input', `${schema.file} is a schema for ${type}, not ${format}.`, 'Leave the format out.');
  return { format: type, schema };
}

/** A saved file may have moved or changed since, and whoever reads may not know that it is in use. */
export async function planSaved(topic: string, side: Side, saved: SideDecoding): Promise<SidePlan> {
  try {
    return await planSide(saved);
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    const remedy = `${error.problem.remedy} It is saved for the ${side}s of ${topic}: change that under Decoding, or with "headwater decoding".`;
    throw new ProblemError({ ...error.problem, remedy });
  }
}

interface Asked {
  keyFormat?: FormatChoice;
  valueFormat?: FormatChoice;
  decoding?: Partial<Decoding>;
}

/** What this read asks for, and else what is saved for the topic. */
export async function planDecoding(
  context: Context,
  connection: Connection,
  topic: string,
  asked: Asked,
): Promise<DecodingPlan> {
  const saved = savedDecoding(context, connection, topic);
  function plan(side: Side): Promise<SidePlan> {
    const format = asked[`${side}Format`];
    const once = asked.decoding?.[side];
    if (once) return planSide({ ...once, format: format ?? once.format });
    return format && format !== saved[side].format
      ? planSide({ format })
      : planSaved(topic, side, saved[side]);
  }
  return { topic, key: await plan('key'), value: await plan('value') };
}
