// What each policy made. It is kept on this laptop alone: a claim from the topic could have any grant withdrawn.
import type { ChangeRecord, Step } from '../../../shared/contract/changes.ts';
import type { Context } from '../context.ts';
import { fromJson, toJson, type Store } from '../store/store.ts';
import type { Made, Proposal } from './action.ts';

export type Ending = Pick<ChangeRecord, 'outcome' | 'problem' | 'steps'>;

/** Until then, a change that has not ended may still be under way in another process. */
const IN_FLIGHT_MS = 5 * 60_000;
const ONE = 'approval = @approval AND key = @key';

export const madeBy = (store: Store, approval: number): Made[] =>
  store
    .all<Made & { data: string | null }>(
      'SELECT key, entity, label, data FROM policy_made WHERE approval = @approval',
      { approval },
    )
    .map((row) => ({ ...row, data: fromJson(row.data) }));

export const countMade = (store: Store, approval: number): number =>
  store.count('SELECT count(*) FROM policy_made WHERE approval = @approval', { approval });

export function abandonMade(store: Store, approval: number): number {
  return store.run('DELETE FROM policy_made WHERE approval = @approval', { approval });
}

/** `lookedAt` is a time before the server was read. What was made since then cannot have been seen, and stays. */
export function forgetMade(store: Store, approval: number, key: string, lookedAt: string): void {
  store.run(`DELETE FROM policy_made WHERE ${ONE} AND time <= iif(settled, @lookedAt, @staleAt)`, {
    approval,
    key,
    lookedAt,
    staleAt: new Date(Date.parse(lookedAt) - IN_FLIGHT_MS).toISOString(),
  });
}

export function handOverMade(store: Store, approval: number, key: string, heir: number): void {
  store.run(`UPDATE OR REPLACE policy_made SET approval = @heir WHERE ${ONE}`, { approval, key, heir });
}

/** Call it before the write, so that a crash loses nothing. Returns how to enter the end. */
export function claimMade(
  { store, now }: Context,
  approval: number,
  change: string,
  { makes = [], drops = [] }: Proposal,
  steps: Step[],
): (ending: Ending) => void {
  const planned = new Set(steps.map(({ what }) => what));
  const claimed = makes.filter(({ step }) => step === undefined || planned.has(step));
  const earlier = new Set(madeBy(store, approval).map(({ key }) => key));
  store.transaction(() => {
    for (const { key, entity, label, data } of claimed)
      store.run(
        'INSERT OR REPLACE INTO policy_made VALUES (@approval, @key, @entity, @label, @data, @change, 0, @time)',
        {
          approval,
          key,
          entity,
          label,
          change,
          data: toJson(data),
          time: now(),
        },
      );
  });
  return ({ outcome, problem, steps: ended }) => {
    const confirmed = new Map(ended.map((step) => [step.what, step.confirmed]));
    const isDone = (step?: string) =>
      outcome === 'done' || (step !== undefined && confirmed.get(step) === true);
    const isRefused = (step?: string) =>
      outcome === 'failed' ||
      (step !== undefined && confirmed.get(step) === false && problem?.retriable === false);
    const gone = [
      // A refused edit of something that it made earlier leaves that its own.
      ...claimed.filter(({ key, step }) => isRefused(step) && (step !== undefined || !earlier.has(key))),
      ...drops.filter(({ step }) => isDone(step)),
    ];
    store.transaction(() => {
      for (const { key } of gone) store.run(`DELETE FROM policy_made WHERE ${ONE}`, { approval, key });
      // What is unconfirmed may yet show, so it stays in flight.
      for (const { key } of claimed.filter(({ step }) => isDone(step)))
        store.run(`UPDATE policy_made SET settled = 1, time = @time WHERE ${ONE}`, {
          approval,
          key,
          time: now(),
        });
    });
  };
}
