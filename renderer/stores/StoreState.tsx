import { RefreshCw } from 'lucide-react';
import { useState } from 'react';
import type { DataStore } from '../../shared/contract/stores.ts';
import { act } from '../api/act.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Age } from '../ui/values.tsx';
import { editStore } from './StoreDialog.tsx';

/** Says that a store could not be read, and how old what is shown therefore is. */
export function StoreNotice({ store }: { store: DataStore }) {
  const { name, problem, syncedAt } = store;
  if (!problem) return null;
  const edit = (
    <Button small onClick={() => editStore(store)}>
      Edit {name}…
    </Button>
  );
  return (
    <Notice banner tone="warning" title={`${name}: ${problem.message}`} action={edit}>
      {problem.remedy}{' '}
      {syncedAt && (
        <>
          Showing what was read <Age time={syncedAt} />.
        </>
      )}
    </Notice>
  );
}

/** Of several stores, the oldest counts. */
export function StoreFreshness({ stores }: { stores: DataStore[] }) {
  const [busy, setBusy] = useState(false);
  const [oldest] = stores.flatMap(({ syncedAt }) => syncedAt ?? []).sort();
  function refresh(): void {
    setBusy(true);
    void Promise.all(stores.map(({ name }) => act('stores.test', { name }))).finally(() => setBusy(false));
  }
  return (
    <span className="freshness">
      {oldest && (
        <span>
          Read <Age time={oldest} />
        </span>
      )}
      <IconButton small icon={RefreshCw} label="Read again" busy={busy} onClick={refresh} />
    </span>
  );
}
