import { FileUp, Plus, ShieldCheck, Tags, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { RangerStatus } from '../../shared/contract/ranger.ts';
import { describeRead } from '../../shared/wording/ranger.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { EndpointDialog } from '../endpoints/EndpointDialog.tsx';
import { EndpointRow } from '../endpoints/EndpointsTab.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { EmptyState, Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter } from '../ui/inputs.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { Notice } from '../ui/Notice.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { Age } from '../ui/values.tsx';
import { Policies } from './Policies.tsx';
import { PushDialog } from './PushDialog.tsx';

async function importFile(cluster: string): Promise<void> {
  const chosen = await window.desktop.chooseFile();
  if (chosen) await act('ranger.import', { cluster, files: [chosen.ticket] });
}

const ImportButton = ({ cluster, small }: { cluster: string; small?: boolean }) => (
  <TaskButton small={small} icon={FileUp} task={() => importFile(cluster)}>
    Import a plugin’s file…
  </TaskButton>
);

/** One that has no saved server. */
function SourceRow(status: RangerStatus) {
  const { cluster, name, origin, readAt, problem } = status;
  const forget = () =>
    openDialog((close) => (
      <Dialog
        danger
        title={`Forget the files of ${name}?`}
        description="Access is then judged by ACLs again."
        submitLabel="Forget"
        onSubmit={async () => (await act('ranger.remove', { cluster })) && close()}
        onClose={close}
      />
    ));
  return (
    <li>
      <div className="grow">
        <div className="row">
          <strong>{name}</strong>
          <Badge>{origin === 'files' ? 'Imported files' : 'The service’s config'}</Badge>
        </div>
        <p className="soft">{problem ? `${problem.message} ${problem.remedy}` : describeRead(status)}</p>
      </div>
      <span className="muted">{readAt && <Age time={readAt} />}</span>
      {origin === 'files' && <IconButton small icon={Trash2} label={`Forget ${name}`} onClick={forget} />}
    </li>
  );
}

function PolicySection({ cluster }: { cluster: string }) {
  const [filter, setFilter] = useState('');
  const { data: all, problem } = useQuery('ranger.policies', { cluster });
  if (!all) return <Pending problem={problem} />;
  const shown = all.filter(({ id, name, on, zone, terms }) =>
    [id, name, on, zone, ...terms.map(({ text }) => text)]
      .join(' ')
      .toLowerCase()
      .includes(filter.trim().toLowerCase()),
  );
  return (
    <Section
      title="Policies"
      aside={<Filter label="Filter the policies" value={filter} onChange={setFilter} />}
    >
      <Card>
        {shown.length > 0 ? (
          <Policies label="Policies" policies={shown} />
        ) : all.length > 0 ? (
          <NoMatch noun="policy" onClear={() => setFilter('')} />
        ) : (
          <EmptyState icon={ShieldCheck} title="Ranger shows no enabled policy" />
        )}
      </Card>
    </Section>
  );
}

export function RangerTab({ cluster }: { cluster: string }) {
  const { data: status, problem } = useQuery('ranger.status', { cluster });
  const endpoint = useQuery('endpoints.list', { cluster }).data?.find(({ kind }) => kind === 'ranger');
  if (status === undefined) return <Pending problem={problem} />;
  const add = () =>
    openDialog((close) => <EndpointDialog cluster={cluster} kinds={['ranger']} onClose={close} />);
  const push = () => openDialog((close) => <PushDialog cluster={cluster} onClose={close} />);
  if (!status)
    return (
      <EmptyState
        icon={ShieldCheck}
        title="No Ranger is added"
        action={
          <div className="row">
            <Button variant="primary" icon={Plus} onClick={add}>
              Add Ranger…
            </Button>
            <ImportButton cluster={cluster} />
          </div>
        }
      >
        Where Apache Ranger guards a cluster, its policies answer access checks and the audit. Its groups give
        teams their members, and tags set here can be pushed to it.
      </EmptyState>
    );
  const action =
    status.origin === 'files' ? (
      <ImportButton small cluster={cluster} />
    ) : (
      status.origin === 'endpoint' && (
        <Button small icon={Tags} onClick={push}>
          Push tags…
        </Button>
      )
    );
  return (
    <Scroll>
      <Section title={`Ranger beside ${cluster}`} aside={action}>
        <div className="stack">
          <Card>
            <ul className="card-list" aria-label="Ranger">
              {endpoint && status.origin === 'endpoint' ? (
                <EndpointRow endpoint={endpoint} />
              ) : (
                <SourceRow {...status} />
              )}
            </ul>
          </Card>
          {[...status.doubts, ...status.gaps].map((gap) => (
            <Notice key={gap} tone={status.doubts.includes(gap) ? 'warning' : undefined} title="">
              {gap}
            </Notice>
          ))}
        </div>
      </Section>
      {status.read && <PolicySection cluster={cluster} />}
    </Scroll>
  );
}
