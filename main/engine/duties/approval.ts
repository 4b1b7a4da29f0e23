import { stringify } from 'yaml';
import type { Input, Output } from '../../../shared/contract/index.ts';
import { fail } from '../../../shared/problem.ts';
import { subjectOf } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { Roster } from '../policies/roster.ts';
import { offerFingerprint } from '../policies/views.ts';
import { textDigest } from './policy-word.ts';

export function approvalFor(context: Context, input: Input<'duties.approval'>): Output<'duties.approval'> {
  const { cluster, name, patterns = [], automatic = false, fingerprint } = input;
  const offer = new Roster(context.store, subjectOf(context, cluster)).mandate(name, 'latest');
  if (fingerprint !== undefined && fingerprint !== offerFingerprint(offer))
    fail(
      'changed-since-plan',
      `The text of ${name} or what has its tag has changed meanwhile.`,
      'Read it again.',
    );
  const entities = offer.targets.map(({ id }) => id);
  const approval = { name, digest: textDigest(offer.text), entities, patterns, automatic };
  return {
    approval,
    yaml: stringify({ duties: [{ cluster: offer.connection.name, policies: [approval] }] }, { lineWidth: 0 }),
  };
}
