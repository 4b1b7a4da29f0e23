import type { z } from 'zod';
import type { piiMethods } from '../../../shared/contract/pii.ts';
import { tagField } from '../../../shared/metadata/fields.ts';
import { canonicalId } from '../../../shared/ids.ts';
import { uniqueBy } from '../../../shared/lists.ts';
import { REVIEW_PREFIX, REVIEW_TAGS, tagForKind } from '../../../shared/metadata/pii.ts';
import { fail } from '../../../shared/problem.ts';
import { entityVia } from '../catalog/entities.ts';
import type { Context } from '../context.ts';
import { loadTagRules } from '../glossary/tag-rules.ts';
import { normalizeChange, type Edit } from '../governance/edits.ts';
import { listFindings } from './findings.ts';

type Review = z.output<(typeof piiMethods)['pii.review']['input']>;

/** The decisions that a review makes. It fails whole if any of the findings is unknown. */
export function editsOfReview(
  { store, connections }: Context,
  { cluster, findings, state, tag }: Review,
): Edit[] {
  // Of two connections to one cluster, the one that can publish comes last, and counts.
  const chosen = connections
    .select(cluster)
    .toSorted((a, b) => Number(b.mode === 'read-only') - Number(a.mode === 'read-only'));
  const known = new Map(
    chosen.flatMap((connection) =>
      listFindings(store, connection).map(({ id, kind }) => [`${id} ${kind}`, connection] as const),
    ),
  );
  for (const { workspace } of tag === undefined || state !== 'accepted' ? [] : new Set(known.values()))
    if (!loadTagRules(store, workspace).isSensitive(tag?.trim() ?? ''))
      fail(
        'bad-input',
        `${tag} is not a sensitive tag, so it would mask nothing.`,
        `Choose one of ${REVIEW_TAGS.join(', ')}, or mark it sensitive in the glossary.`,
      );
  const edits = findings.flatMap(({ id: given, kind }): Edit[] => {
    const id = canonicalId(given) ?? given;
    const connection =
      known.get(`${id} ${kind}`) ??
      fail(
        'not-found',
        `There is no ${kind} finding on ${given}.`,
        'List them with `headwater pii findings`.',
      );
    const entity = entityVia([connection], id);
    const verdict = { entity, field: REVIEW_PREFIX + kind, value: state === 'open' ? null : state };
    if (state !== 'accepted') return [verdict];
    return [
      verdict,
      { entity, ...normalizeChange({ field: tagField(tag ?? tagForKind(kind)), value: true }) },
    ];
  });
  return uniqueBy(edits, (edit) => `${edit.entity.id} ${edit.field}`);
}
