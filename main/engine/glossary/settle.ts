import { continueLedger } from '../governance/ledger.ts';
import type { Store } from '../store/store.ts';
import { reassign } from './rule-values.ts';

/** Applies the rules to what was discovered since they last ran. Returns whether any value changed. */
export function settleRules(store: Store): boolean {
  if (store.count('SELECT EXISTS (SELECT 1 FROM rules_due)') === 0) return false;
  return store.transaction(() => {
    const changes = store.all<{ id: number }>('SELECT id FROM workspaces').flatMap(({ id }) =>
      continueLedger(store, id, (ledger) => {
        const places = reassign(store, id, true);
        for (const place of places) ledger.touch(place);
        return places;
      }),
    );
    store.run('DELETE FROM rules_due');
    return changes.length > 0;
  });
}
