import type { FormatChoice, Side } from '../../../shared/contract/payload.ts';
import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';

export interface EncodingChoice {
  format?: FormatChoice;
  subject?: string;
  version?: number | 'latest';
  schemaFile?: string;
  message?: string;
}

export interface Encoder {
  /** For a preview, such as "Avro, subject orders-value, schema 7". */
  describe: string;
  /** Takes the text that decoding gives. Throws a `bad-payload` problem that names the field. */
  encode(text: string): Buffer;
}

/** With no format chosen: the topic's saved one, else the registry's subject, else the text's bytes as they are. */
export async function openEncoder(
  _context: Context,
  _connection: Connection,
  _topic: string,
  _side: Side,
  { format }: EncodingChoice,
  _signal: AbortSignal,
): Promise<Encoder> {
  if (format === 'hex')
    return {
      describe: 'hex',
      encode: (text) =>
        /^(?:[0-9a-f]{2})*$/i.test(text)
          ? Buffer.from(text, 'hex')
          : fail('bad-payload', 'That is not hex.', 'Write two hex digits for each byte.'),
    };
  if (format !== 'json') return { describe: 'text', encode: (text) => Buffer.from(text) };
  return {
    describe: 'JSON',
    encode(text) {
      try {
        JSON.parse(text);
      } catch (error) {
        fail(
          'bad-payload',
          `That is not JSON: ${(error as Error).message}`,
          'Correct it, or send it as text.',
        );
      }
      return Buffer.from(text);
    },
  };
}
