import { RefreshCw } from 'lucide-react';
import { useState } from 'react';
import type { DataStore } from '../../shared/contract/stores.ts';
import { act } from '../api/act.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { StaleNotice } from '../ui/Notice.tsx';
import { Age } from '../ui/values.tsx';
import { editStore } from './StoreDialog.tsx';

export function StoreNotice({ store }: { store: DataStore }) {
  const { name, problem, syncedAt } = store;
  if (!problem) return null;
  const edit = (
    <Button small onClick={() => editStore(store)}>
      Edit {name}…
    </Button>
  );
  return (
    <StaleNotice
      banner
      title={`${name}: ${problem.message}`}
      problem={problem}
      readAt={syncedAt}
      action={edit}
    />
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
