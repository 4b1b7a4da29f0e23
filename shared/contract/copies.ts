import { z } from 'zod';
import { ProblemSchema, type Method } from './common.ts';
import { Path } from './secret-source.ts';

export const TREATMENTS = ['hash', 'redact', 'drop'] as const;
export const Treatment = z.enum(TREATMENTS);
export type Treatment = z.infer<typeof Treatment>;

export const KeyChoice = z.discriminatedUnion('from', [
  /** A random one, kept in the keychain. */
  z.object({ from: z.literal('new') }),
  /** A teammate's, kept in the keychain. */
  z.object({ from: z.literal('value'), value: z.string().min(1, 'This cannot be empty') }),
  z.object({ from: z.literal('file'), path: Path }),
  z.object({
    from: z.literal('env'),
    variable: z.string().regex(/^[A-Za-z_]\w*$/, "Give the variable's name"),
  }),
]);
export type KeyChoice = z.infer<typeof KeyChoice>;

export const KeyStatus = z.object({
  /** The same on two laptops just when their keys are. */
  fingerprint: z.string(),
  keptIn: z.string(),
  /** Why it cannot be used now. */
  problem: ProblemSchema.nullable(),
});
export type KeyStatus = z.infer<typeof KeyStatus>;

export const copyMethods = {
  /** Null until one is chosen. The key itself never leaves the engine. */
  'pseudonyms.key': { effect: 'read', input: z.object({}), output: KeyStatus.nullable() },
  'pseudonyms.setKey': {
    effect: 'local-write',
    input: z.object({ key: KeyChoice, replace: z.boolean().default(false) }),
    output: KeyStatus.nullable(),
  },
  /** What a value becomes in a copy, so that one person's records can be found there. */
  'pseudonyms.token': {
    effect: 'read',
    input: z.object({ value: z.string().max(10_000) }),
    output: z.object({ token: z.string() }),
  },
} as const satisfies Record<string, Method>;
