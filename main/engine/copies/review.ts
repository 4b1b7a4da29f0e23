// What is known of a source's fields before a record is read. A copy cannot be taken back, so a doubt holds it up.
import { formatSome } from '../../../shared/format.ts';
import { fail } from '../../../shared/problem.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { isWithin } from '../masking/rules.ts';
import { listFindings } from '../pii/findings.ts';
import { topicFields } from '../schemas/topic-fields.ts';
import { loadScene, sensitiveTags } from '../sensitivity/scene.ts';

/** Refuses while a field that would arrive in the clear has an open finding, or certainly holds sensitive data from upstream. */
export function assertNoneOverlooked(
  context: Context,
  connection: Subject,
  source: { id: string; name: string },
  treated: string[],
): void {
  const inTheClear = (paths: string[]) =>
    [...new Set(paths)].filter((path) => !treated.some((outer) => isWithin(path, outer)));
  const inherited = inTheClear(
    sensitiveTags(loadScene(context, [connection]))
      .flatMap(({ carriers }) => carriers.get(source.id) ?? [])
      .flatMap(({ path, certain }) => (certain && /^(key|value|headers)\b/.test(path) ? path : [])),
  );
  if (inherited.length > 0)
    fail(
      'untreated-field',
      `Sensitive data from upstream is in ${formatSome(inherited)} of ${source.name}, and would be copied in the clear.`,
      'Tag each such field, or name it among the fields to treat.',
    );
  const found = inTheClear(
    listFindings(context.store, connection, source.name).flatMap(({ field, state }) =>
      state === 'rejected' ? [] : field,
    ),
  );
  if (found.length > 0)
    fail(
      'untreated-field',
      `A scan found personal data in ${formatSome(found)} of ${source.name}, which would be copied in the clear.`,
      'Accept or reject each finding, or name its field among those to treat.',
    );
}

/** The fields among `paths` that are neither one of `known`, nor in or around one. */
export const absentFrom = (known: string[], paths: string[]): string[] =>
  paths.filter(
    (path) =>
      /^(key|value)[.[]/.test(path) && !known.some((each) => isWithin(each, path) || isWithin(path, each)),
  );

/** A misspelt path hides nothing. Empty if the topic has neither a schema nor a sample. */
export function unknownPaths(
  { store }: Context,
  connection: Subject,
  topic: string,
  paths: string[],
): string[] {
  const known = topicFields(store, connection, topic).fields.map(({ path }) => path);
  if (known.length === 0) return [];
  return paths.filter((path) => /^(key|value)[.[]/.test(path) && !known.some((each) => isWithin(each, path)));
}
