import { Change, type Step } from '../../../shared/contract/changes.ts';
import { formatSome } from '../../../shared/format.ts';
import { fail } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { planChange, publicSteps, type Planned } from './plan.ts';
import { findChange } from './records.ts';

/** An undo is a change like any other, planned against the cluster as it is now. */
export async function planUndo(
  context: Context,
  cluster: string | undefined,
  id: string,
  overwrite: boolean,
): Promise<Planned> {
  const record =
    findChange(context, context.connections.select(cluster), id) ??
    fail('not-found', `There is no change with the id ${id}.`, 'Take the id from `headwater changes`.');
  const { undo = null } =
    context.store.get<{ undo: string | null }>('SELECT undo FROM changes WHERE id = @id', { id }) ?? {};
  if (record.noUndo !== null || undo === null)
    fail(
      'no-undo',
      `That change cannot be undone. ${record.noUndo}`,
      'Make the change that you want directly.',
    );

  const planned = await planChange(context, record.cluster, Change.parse(JSON.parse(undo)));
  const left = new Map(record.steps.map((step) => [step.what, step]));
  function isAsLeft({ what, before }: Step): boolean {
    const step = left.get(what);
    return !step || step.after === before || Boolean(planned.draft.shows?.(step, before));
  }
  const since = publicSteps(planned.draft)
    .filter((step) => !isAsLeft(step))
    .map(
      ({ what, before }) =>
        `${what} was left as ${left.get(what)?.after ?? 'absent'} and is now ${before ?? 'absent'}`,
    );
  since.push(...(planned.draft.since ?? []));
  if (since.length > 0) {
    const text = `It has been changed again since: ${formatSome(since)}.`;
    if (!overwrite)
      fail(
        'changed-since',
        text,
        'Check with whoever changed it. To undo all the same, overwrite it (--overwrite).',
      );
    planned.draft.warnings.unshift(`${text} This overwrites that.`);
  }
  return { ...planned, undoes: id, draft: { ...planned.draft, title: `Undo: ${record.detail}` } };
}
