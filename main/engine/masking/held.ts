// The governance topic may add a mask, but never take one away: only an act on this laptop does.
import { marksSensitive } from '../../../shared/metadata/sensitive.ts';
import { loadTagRules } from '../glossary/tag-rules.ts';
import type { Store } from '../store/store.ts';

export type Place = { workspace: number | null; subject: string; field: string };

function asksForMask(store: Store, { workspace, subject, field }: Place, value: unknown): boolean {
  if (subject.startsWith('tag://')) return field === 'sensitive' && value === true;
  const isSensitive = (tag: string) => loadTagRules(store, workspace).isSensitive(tag);
  return subject.includes('#') && marksSensitive(field, value, isSensitive);
}

/** Called with every value that a field has, has just had, or might have once its conflict is settled. */
export function holdMask(store: Store, place: Place, values: unknown[]): void {
  const value = values.find((each) => asksForMask(store, place, each));
  if (value === undefined) return;
  store.run('INSERT OR REPLACE INTO held_masks VALUES (@workspace, @subject, @field, @value)', {
    ...place,
    value: JSON.stringify(value),
  });
}

/** After someone here has set the field. If it still marks the entity sensitive, the mask stays for that reason. */
export function releaseMask(store: Store, place: Place): void {
  const here = 'workspace = @workspace AND subject = @subject AND field = @field';
  if (store.run(`DELETE FROM held_masks WHERE ${here}`, place) === 0) return;
  const standing = store.all<{ value: string }>(
    `SELECT value FROM fields WHERE ${here} UNION SELECT value FROM decisions WHERE ${here} AND live`,
    place,
  );
  holdMask(
    store,
    place,
    standing.map(({ value }) => JSON.parse(value) as unknown),
  );
}
