import { onTestFinished } from 'vitest';
import { readFacts, type FactFilter } from '../../main/engine/evidence/facts.ts';
import { forgetSource, recordSightings, type Sighting } from '../../main/engine/evidence/sightings.ts';
import { Store } from '../../main/engine/store/store.ts';
import type { Laptop } from './laptop.ts';

/** Writes and reads evidence in the workspace of a laptop's first connection, as a source would. */
export function evidenceOf({ dataDir }: Pick<Laptop, 'dataDir'>) {
  const store = new Store(dataDir);
  onTestFinished(() => store.close());
  const workspace = store.count('SELECT workspace FROM connections ORDER BY id');
  const at = (time?: string) => ({ store, now: () => time ?? new Date().toISOString() });
  return {
    store,
    workspace,
    /** With `complete`, whatever else the source showed has ended. */
    see(
      name: string,
      sightings: Sighting[],
      { shared = true, complete = false, time = undefined as string | undefined } = {},
    ) {
      recordSightings(at(time), { workspace, name, shared }, sightings, complete ? () => true : undefined);
    },
    forget: (name: string) => forgetSource(at(), { workspace, name }),
    facts: (filter?: FactFilter) => readFacts(store, workspace, filter),
  };
}
