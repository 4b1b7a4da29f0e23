import { z } from 'zod';
import { Treatment } from '../contract/copies.ts';
import { fromSqlPath } from '../metadata/field-paths.ts';
import { canonicalId } from '../ids.ts';
import type { ActionSpec } from './spec.ts';

const TOPIC = '{topic}';
const DEFAULT_TARGET = `${TOPIC}.pseudonymised`;

const canonicalPath = (path: string) =>
  canonicalId(`x://x#${fromSqlPath(path.trim())}`)?.slice('x://x#'.length) ?? '';

export const TreatedFields = z
  .record(z.string(), Treatment)
  .superRefine((fields, context) => {
    for (const [path, treatment] of Object.entries(fields)) {
      const refuse = (message: string) => context.addIssue({ code: 'custom', path: [path], message });
      const name = canonicalPath(path);
      if (!/^(key|value|headers)($|\.|\[\])/.test(name))
        refuse('Start the path with value, key or headers, as in value.customer.email');
      else if (name.startsWith('key') && treatment !== 'hash')
        refuse('A key can only be hashed, or compaction would merge records');
      else if (name === 'value' && treatment === 'drop')
        refuse('A dropped value would be a tombstone. Redact it instead');
    }
  })
  .transform((fields) =>
    Object.fromEntries(Object.entries(fields).map(([path, treatment]) => [canonicalPath(path), treatment])),
  );

export const PseudonymiseSettings = z.strictObject({
  target: z
    .string()
    .trim()
    .regex(
      /^(?=.{8})[\w.-]*\{topic\}[\w.-]*$/,
      `Give a topic's name with ${TOPIC} in it, such as ${DEFAULT_TARGET}`,
    )
    .default(DEFAULT_TARGET),
  fields: TreatedFields.default({}),
  otherwise: Treatment.default('hash'),
  undecodable: z.enum(['skip', 'stop']).default('skip'),
});
export type PseudonymiseSettings = z.output<typeof PseudonymiseSettings>;

export const targetOf = ({ target }: PseudonymiseSettings, topic: string): string =>
  target.replace(TOPIC, () => topic);

export function isNamedAsCopy({ target }: PseudonymiseSettings, topic: string): boolean {
  const [before = '', after = ''] = target.split(TOPIC);
  return topic.startsWith(before) && topic.endsWith(after);
}

export const TREATED: Record<Treatment, string> = { hash: 'hashed', redact: 'redacted', drop: 'dropped' };

export const pseudonymiseSpec: ActionSpec<PseudonymiseSettings> = {
  label: 'Pseudonymised copy',
  summary: 'Keep a copy of the topic with its sensitive fields hashed, redacted or dropped.',
  usualTag: 'sensitive',
  settings: PseudonymiseSettings,
  initial: PseudonymiseSettings.parse({}),
  kinds: () => ['topic'],
  byFields: true,
  describe: ({ target }) => `keep a pseudonymised copy in ${target}`,
};
