import { Pencil, Trash2 } from 'lucide-react';
import type { DataStore } from '../../shared/contract/stores.ts';
import { describeStoreLogin } from '../../shared/wording/store.ts';
import { act } from '../api/act.ts';
import { ClusterName } from '../clusters/labels.tsx';
import { useHasSeveralClusters } from '../clusters/store.ts';
import { Status } from '../ui/Badge.tsx';
import { IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { Card } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { Age } from '../ui/values.tsx';
import { editStore } from './StoreDialog.tsx';

const removeStore = (name: string) =>
  openDialog((close) => (
    <Dialog
      danger
      title={`Remove the store ${name}?`}
      description="This laptop forgets its login and its catalog. Nothing changes on the server, and tags, owners and descriptions are kept."
      submitLabel="Remove"
      onSubmit={() => act('stores.remove', { name }).then((done) => done && close())}
      onClose={close}
    />
  ));

function StoreRow({ store }: { store: DataStore }) {
  const { id, cluster, name, url, summary, gaps, problem, state, syncedAt } = store;
  const several = useHasSeveralClusters();
  return (
    <li>
      <div className="grow">
        <div className="row">
          <Link to={{ page: 'entity', cluster, id }}>
            <strong>{name}</strong>
          </Link>
          {several && <ClusterName name={cluster} />}
          <span className="muted truncate" title={url}>
            {url} · {describeStoreLogin(store)}
          </span>
        </div>
        <p className="soft">{problem ? `${problem.message} ${problem.remedy}` : summary}</p>
        {gaps.map((gap) => (
          <p key={gap} className="muted">
            {gap}
          </p>
        ))}
      </div>
      {state === 'never' && <Status tone="neutral">reading…</Status>}
      {state !== 'never' && (
        <Status tone={problem ? 'danger' : 'ok'}>
          <span>
            {problem && 'failed; '}
            {syncedAt ? 'read ' : 'never read'}
            {syncedAt && <Age time={syncedAt} />}
          </span>
        </Status>
      )}
      <TaskButton small aria-label={`Test ${name}`} task={() => act('stores.test', { name })}>
        Test
      </TaskButton>
      <IconButton small icon={Pencil} label={`Edit the store ${name}`} onClick={() => editStore(store)} />
      <IconButton small icon={Trash2} label={`Remove the store ${name}`} onClick={() => removeStore(name)} />
    </li>
  );
}

export const StoreList = ({ stores }: { stores: DataStore[] }) => (
  <Card>
    <ul className="card-list" aria-label="Stores">
      {stores.map((store) => (
        <StoreRow key={store.id} store={store} />
      ))}
    </ul>
  </Card>
);
