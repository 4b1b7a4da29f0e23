// The byte-exact form: what `messages --format raw` writes and `produce` reads.
import { z } from 'zod';
import { Partition } from '../../../shared/contract/messages.ts';
import { fail } from '../../../shared/problem.ts';
import type { RawRecord } from '../kafka/records/records.ts';

const base64 = (bytes: Buffer | null) => bytes?.toString('base64') ?? null;

export const rawLine = (topic: string, partitionCount: number, record: RawRecord): string =>
  JSON.stringify({
    topic,
    partition: record.partition,
    partitionCount,
    offset: String(record.offset),
    timestampMs: record.timestampMs === -1n ? null : String(record.timestampMs),
    keyBase64: base64(record.key),
    valueBase64: base64(record.value),
    headers: record.headers.map(({ key, value }) => ({ keyBase64: base64(key), valueBase64: base64(value) })),
    transaction: record.transaction ?? undefined,
  });

/** Node skips what is not base64, so only writing it back shows that nothing was lost. */
const Bytes = z.string().transform((text, { addIssue }) => {
  const bytes = Buffer.from(text, 'base64');
  if (bytes.toString('base64') !== text) addIssue('not base64');
  return bytes;
});

const RawLine = z.object({
  partition: Partition.optional(),
  partitionCount: z.number().optional(),
  timestampMs: z
    .string()
    .regex(/^-?\d{1,19}$/, 'not a whole number')
    .transform(BigInt)
    .refine((ms) => BigInt.asIntN(64, ms) === ms, 'too large')
    .nullable(),
  keyBase64: Bytes.nullable(),
  valueBase64: Bytes.nullable(),
  headers: z.array(z.object({ keyBase64: Bytes, valueBase64: Bytes.nullable() })),
  transaction: z.string().optional(),
});

export function parseRawLine(text: string) {
  const remedy = 'Export it again with --format raw, or choose another input format.';
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    fail('bad-file', 'It is not valid JSON.', remedy);
  }
  const { data, error } = RawLine.safeParse(json);
  if (!data) {
    const [issue] = error.issues;
    fail('bad-file', `It is not a byte-exact record (${issue?.path.join('.')}: ${issue?.message}).`, remedy);
  }
  const { keyBase64: key, valueBase64: value, headers, timestampMs, ...rest } = data;
  return {
    ...rest,
    key,
    value,
    headers: headers.map((header) => ({ key: header.keyBase64, value: header.valueBase64 })),
    timestampMs: timestampMs ?? -1n,
  };
}
