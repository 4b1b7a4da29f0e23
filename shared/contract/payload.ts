import { z } from 'zod';
import { JSON_FORMATS } from '../payloads/json-formats.ts';

const FORMATS = [...JSON_FORMATS, 'text', 'csv', 'xml', 'uuid', 'hex'] as const;

export const FORMAT_CHOICES = ['auto', ...FORMATS] as const;
export const FormatChoice = z.enum(FORMAT_CHOICES);
export type FormatChoice = z.infer<typeof FormatChoice>;

export const Side = z.enum(['key', 'value']);
export type Side = z.infer<typeof Side>;

/** A key, a value, or one side of a header. */
export const Payload = z.object({
  /** The decoder that was used. `absent` is null on the wire: a tombstone, or a record with no key. */
  format: z.enum([...FORMATS, 'absent']),
  /** JSON, text, CSV and XML as written, so that numbers stay exact; JSON for binary formats; hex digits for hex. */
  text: z.string(),
  /** The fields of CSV or XML, as JSON. */
  fields: z.string().optional(),
  /** The size of the whole on the wire, also when `text` holds only its start. */
  bytes: z.number(),
  truncated: z.boolean(),
  /** Why it is not shown as one might expect. */
  note: z.string().optional(),
  /** Why decoding failed. The payload is then shown as text or hex. */
  error: z.string().optional(),
  /** The bytes fit the format, but nothing says that it is the one meant. */
  guessed: z.boolean().optional(),
  /** The schema that it was written with: from a registry, or from a local file. */
  schema: z
    .object({ id: z.number(), guid: z.string(), file: z.string(), name: z.string() })
    .partial()
    .optional(),
  /** The paths of the fields that were hidden, such as `value.customer.email`. */
  masked: z.array(z.string()).optional(),
});
export type Payload = z.infer<typeof Payload>;
