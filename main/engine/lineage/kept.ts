import type { Connection } from '../clusters/connections.ts';
import { keptUntilWritten, type Reading } from '../store/kept.ts';
import type { Store } from '../store/store.ts';

/** Most writes to these only renew a sighting. Triggers change the stamp for those that alter an edge or a tag. */
const STAMPED = ['fields', 'sightings', 'cache_fields'];

/** For what walks the whole lineage. In such a value, a sighting's last renewal may be as old as the last refresh. */
export function keptWithLineage<Value>() {
  const kept = keptUntilWritten<Value>(STAMPED);
  return (store: Store, connections: Connection[], read: (reading: Reading) => Value): Value =>
    kept(store, connections.map(({ key }) => key).join(), read, [
      connections,
      store.count('SELECT stamp FROM sensitivity_stamp'),
    ]);
}
