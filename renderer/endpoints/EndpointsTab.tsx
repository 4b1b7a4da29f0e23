import { Pencil, Plug, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { describeLogin, ENDPOINT_LABELS, type Endpoint } from '../../shared/contract/endpoints.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { Badge, Status } from '../ui/Badge.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { Age } from '../ui/values.tsx';
import { Connectors } from './Connectors.tsx';
import { EndpointDialog } from './EndpointDialog.tsx';
import { NewConnectorButton } from '../changes/connector-dialogs.tsx';

const KINDS = ['connect', 'prometheus'] as const;

export function EndpointRow({ endpoint }: { endpoint: Endpoint }) {
  const { cluster, name, kind, url, state, checkedAt, summary, problem } = endpoint;
  const [open, setOpen] = useState<'edit' | 'remove'>();
  const close = () => setOpen(undefined);
  return (
    <li>
      <div className="grow">
        <div className="row">
          <strong>{name}</strong>
          <Badge>{ENDPOINT_LABELS[kind]}</Badge>
          <span className="muted truncate">
            {url} · {describeLogin(endpoint)}
          </span>
        </div>
        <p className="soft">{problem ? `${problem.message} ${problem.remedy}` : summary}</p>
      </div>
      <Status tone={state === 'failed' ? 'danger' : state === 'ok' ? 'ok' : 'neutral'}>
        {state === 'failed' ? 'failed' : checkedAt ? <Age time={checkedAt} /> : 'not asked yet'}
      </Status>
      <TaskButton small task={() => act('endpoints.test', { cluster, name })}>
        Ask now
      </TaskButton>
      <IconButton small icon={Pencil} label={`Edit ${name}`} onClick={() => setOpen('edit')} />
      <IconButton small icon={Trash2} label={`Remove ${name}`} onClick={() => setOpen('remove')} />
      {open === 'edit' && (
        <EndpointDialog cluster={cluster} kinds={[kind]} saved={endpoint} onClose={close} />
      )}
      {open === 'remove' && (
        <Dialog
          danger
          title={`Remove ${name}?`}
          description="Its login is forgotten. What it showed stays as history."
          submitLabel="Remove"
          onSubmit={() => act('endpoints.remove', { cluster, name })}
          onClose={close}
        />
      )}
    </li>
  );
}

export function EndpointsTab({ cluster }: { cluster: string }) {
  const { data, problem } = useQuery('endpoints.list', { cluster });
  const endpoints = data?.filter(({ kind }) => KINDS.some((each) => each === kind));
  const { data: connectors, problem: connectorsProblem } = useQuery('connectors.list', { cluster });
  const [adding, setAdding] = useState(false);
  if (!endpoints || !connectors) return <Pending problem={problem ?? connectorsProblem} />;
  const connects = endpoints.filter(({ kind }) => kind === 'connect').map(({ name }) => name);
  return (
    <Scroll>
      <Section
        title={`Servers beside ${cluster}`}
        aside={
          <Button small icon={Plus} onClick={() => setAdding(true)}>
            Add a server…
          </Button>
        }
      >
        <Card>
          {endpoints.length > 0 ? (
            <ul className="card-list" aria-label="Servers">
              {endpoints.map((each) => (
                <EndpointRow key={each.name} endpoint={each} />
              ))}
            </ul>
          ) : (
            <EmptyState icon={Plug} title="No server is added">
              Kafka Connect adds connectors and their tables to the lineage. Prometheus adds throttle times to
              a diagnosis, and fills the gaps in a group's lag history.
            </EmptyState>
          )}
        </Card>
      </Section>
      {connects.length > 0 && (
        <Section title="Connectors" aside={<NewConnectorButton cluster={cluster} endpoints={connects} />}>
          <Card>
            {connectors.length > 0 ? (
              <Connectors connectors={connectors} />
            ) : (
              <EmptyState icon={Plug} title="No connector has been seen" />
            )}
          </Card>
        </Section>
      )}
      {adding && <EndpointDialog cluster={cluster} kinds={KINDS} onClose={() => setAdding(false)} />}
    </Scroll>
  );
}
