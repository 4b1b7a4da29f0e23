import { z } from 'zod';
import { AnyCluster, type Method } from './common.ts';
import { FormatChoice } from './payload.ts';

const Path = z.string().min(1).max(4096);

const SchemaFile = z.object({
  /** An `.avsc`, `.proto` or JSON Schema file. It is read anew for each read, and used in place of the registry. */
  schemaFile: Path,
  /** Where to look for imports and named types, besides the file's folder. */
  importRoots: z.array(Path).optional(),
});
export type SchemaFile = z.infer<typeof SchemaFile>;

/** How to decode a topic's keys, or its values. Empty means: detect each record. */
export const SideDecoding = SchemaFile.partial().extend({
  /** Without one, what the other settings imply, and else `auto`. */
  format: FormatChoice.optional(),
  /** The Protobuf message's name. */
  message: z.string().min(1).optional(),
  /** For CSV. */
  columns: z
    .array(z.string().min(1, 'A column name is empty'))
    .refine((names) => new Set(names).size === names.length, 'Two columns have the same name')
    .optional(),
  delimiter: z
    .string()
    .regex(/^[^"\r\n]$/, 'The delimiter is one character, and not a quote')
    .optional(),
});
export type SideDecoding = z.infer<typeof SideDecoding>;

export const Decoding = z.object({ key: SideDecoding, value: SideDecoding });
export type Decoding = z.infer<typeof Decoding>;

const OneTopic = AnyCluster.extend({ topic: z.string().min(1).max(2000) });

export const decodingMethods = {
  'decoding.get': { effect: 'read', input: OneTopic, output: Decoding },
  /** Replaces each side that is given, once its files have proved usable. It is saved on this laptop only. */
  'decoding.set': {
    effect: 'local-write',
    input: OneTopic.extend(Decoding.partial().shape),
    output: Decoding,
  },
  /** What a schema file holds. `messages` is empty for Avro. */
  'decoding.inspect': {
    effect: 'read',
    input: SchemaFile,
    output: z.object({ format: z.enum(['avro', 'protobuf', 'json-schema']), messages: z.array(z.string()) }),
  },
} as const satisfies Record<string, Method>;
