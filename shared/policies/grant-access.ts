import { z } from 'zod';
import { OPERATIONS_ON, Principal } from '../contract/access.ts';
import { TABLE_PRIVILEGES } from '../contract/changes.ts';
import { formatSome } from '../format.ts';
import type { ActionSpec, TargetKind } from './spec.ts';

const Name = z.string().trim().min(1, 'A name is empty').max(500);
const someOf = <const Word extends string>(words: readonly [Word, ...Word[]], what: string) =>
  z.array(z.string().trim().toUpperCase().pipe(z.enum(words))).min(1, `Give at least one ${what}`);

export const AccessSettings = z
  .strictObject({
    kafka: z
      .strictObject({
        principals: z.array(Name.pipe(Principal)).min(1, 'Name at least one principal').max(100),
        operations: someOf(OPERATIONS_ON.TOPIC, 'operation').default(['READ']),
        /** A consumer needs READ on its group too. A name that ends in `*` is a prefix. */
        groups: z.array(Name).max(100).default([]),
      })
      .optional(),
    postgres: z
      .strictObject({
        roles: z.array(Name).min(1, 'Name at least one role').max(100),
        privileges: someOf(TABLE_PRIVILEGES, 'privilege').default(['SELECT']),
        exceptTagged: z.array(Name).max(100).default([]),
      })
      .refine(({ privileges, exceptTagged }) => exceptTagged.length === 0 || !privileges.includes('DELETE'), {
        path: ['privileges'],
        error: 'DELETE is of whole rows, so it cannot leave columns out. Grant it in a policy of its own',
      })
      .optional(),
  })
  .refine(
    ({ kafka, postgres }) => kafka ?? postgres,
    'Give kafka with principals, postgres with roles, or both',
  );
export type AccessSettings = z.output<typeof AccessSettings>;

export const accessSpec: ActionSpec<AccessSettings> = {
  label: 'Access by tag',
  summary: 'Grant and withdraw Kafka ACLs and PostgreSQL privileges.',
  usualTag: 'shared',
  settings: AccessSettings,
  initial: { kafka: { principals: [], operations: ['READ'], groups: [] } },
  kinds: ({ kafka, postgres }) =>
    [kafka ? ['topic'] : [], postgres ? ['table', 'column'] : []].flat() as TargetKind[],
  describe({ kafka, postgres }) {
    const except = postgres?.exceptTagged.length
      ? `, but not on columns tagged ${postgres.exceptTagged.join(' or ')}`
      : '';
    const grants = [
      kafka && `${kafka.operations.join(', ')} to ${formatSome(kafka.principals)}`,
      postgres && `${postgres.privileges.join(', ')} to ${formatSome(postgres.roles)}${except}`,
    ];
    return `grant ${grants.filter(Boolean).join(' and ')}`;
  },
};
