import { problem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { awaitSurvey } from './reads.ts';
import { sightOf } from './sight.ts';

export const BARRED = problem(
  'barred',
  'This token is barred from the entity, or from one that the event names.',
  'Use a token without that bar.',
);

/** The place of the first statement that the token may not make, or -1. */
export async function firstBarred(
  context: Context,
  token: { cluster: string; barredTags: string[] },
  statements: { subject: string; field: string; value?: unknown }[],
): Promise<number> {
  await awaitSurvey(context, token.cluster);
  const { shows, showsField } = sightOf(context, token);
  return statements.findIndex(
    (each) => !shows(each.subject) || !showsField(each.subject, { value: null, ...each }),
  );
}
