import { z } from 'zod';
import { ACTION_NAMES, specOf, type ActionName } from './actions.ts';

/** A topic's name or a table's, as `store/schema.table`, in which `*` stands for any text and `?` for one character. */
export const NamePattern = z
  .string()
  .trim()
  .max(500)
  .regex(
    /^(?:[\w.*?-]+|[^/:]+\/.+)$/,
    "A pattern is a topic's name such as orders*, or a table's such as shop/public.*",
  );

/** All of a policy but the settings of its action. */
export const Envelope = z.strictObject({
  name: z
    .string()
    .trim()
    .regex(/^\w[\w.-]{0,99}$/, 'A name is up to 100 letters, digits, dots, dashes and underscores'),
  description: z.string().trim().max(2000).default(''),
  when: z.strictObject({
    tag: z
      .string()
      .trim()
      .regex(/^\P{Cc}{1,100}$/u, 'A tag is one line of 1 to 100 characters'),
    names: z.array(NamePattern).max(100).default([]),
  }),
  do: z.enum(ACTION_NAMES),
  with: z.unknown().default({}),
});

export interface Definition {
  name: string;
  description: string;
  /** Without `names`, whatever has the tag. */
  when: { tag: string; names: string[] };
  do: ActionName;
  with: unknown;
}

const either = (words: readonly string[]) =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(words);

export function sentenceOf({ when, do: action, with: settings }: Definition): string {
  const spec = specOf(action);
  const named = when.names.length > 0 ? ` named ${either(when.names)}` : '';
  return `When a ${either(spec.kinds(settings))}${named} has the tag “${when.tag}”, ${spec.describe(settings)}.`;
}
