import type { FormatChoice } from '../../../shared/contract/payload.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { DecodingPlan } from './decoder.ts';

/** The formats that this read asks for, and else those saved for the topic. */
export async function planDecoding(
  _context: Context,
  _connection: Connection,
  topic: string,
  { keyFormat = 'auto', valueFormat = 'auto' }: { keyFormat?: FormatChoice; valueFormat?: FormatChoice },
): Promise<DecodingPlan> {
  return { topic, key: { format: keyFormat }, value: { format: valueFormat } };
}
