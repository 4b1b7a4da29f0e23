import { CircleCheck, CircleHelp, Siren } from 'lucide-react';
import { useState } from 'react';
import type { DataIncident, IncidentTable } from '../../shared/contract/inbound.ts';
import { describeUnplaced, MAP_REMEDY } from '../../shared/metadata/data-incidents.ts';
import { formatCount } from '../../shared/format.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { ClusterName } from '../clusters/labels.tsx';
import { useHasSeveralClusters } from '../clusters/store.ts';
import { NoEdits } from '../metadata/absence.tsx';
import { report, undoDecisions } from '../metadata/edit.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EmptyState, Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter, Segmented } from '../ui/inputs.tsx';
import { Card, Scroll, Toolbar } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Age } from '../ui/values.tsx';
import { OpenButton, StateBadge, TableLink } from './labels.tsx';

const MOST_SHOWN = 100;
const MOST_TABLES = 8;

function TableLine({ table, cluster }: { table: IncidentTable; cluster: string }) {
  const { name, entity: id, match } = table;
  if (id === null)
    return (
      <li className="row">
        <Badge icon={CircleHelp}>{match === 'ambiguous' ? 'ambiguous' : 'not placed'}</Badge>
        <span className="soft">{describeUnplaced(table)}</span>
      </li>
    );
  return (
    <li className="row">
      <TableLink id={id} cluster={cluster} />
      <span className="muted">{match === 'mapped' ? `mapped from ${name}` : `by its name, ${name}`}</span>
      <Link to={{ page: 'entity', cluster, id, tab: 'lineage' }} className="link text-link">
        Lineage
      </Link>
    </li>
  );
}

function Row({ incident }: { incident: DataIncident }) {
  const { id, cluster, title, state, tables, downstream, assignee, openedAt } = incident;
  const [closing, setClosing] = useState(false);
  const several = useHasSeveralClusters();
  async function close(): Promise<void> {
    report(
      await api.call('dataIncidents.close', { cluster, id }),
      'Closed for the team',
      (events) => void undoDecisions(events, cluster),
    );
    setClosing(false);
  }
  return (
    <li className="incident-row">
      <div className="grow incident">
        <span className="row wrap">
          <strong>{title}</strong>
          <StateBadge incident={incident} />
          {several && <ClusterName name={cluster} />}
        </span>
        <ul className="incident">
          {tables.slice(0, MOST_TABLES).map((table) => (
            <TableLine key={table.name} table={table} cluster={cluster} />
          ))}
          {tables.length > MOST_TABLES && (
            <li className="muted">And {formatCount(tables.length - MOST_TABLES)} more.</li>
          )}
          {tables.length === 0 && <li className="soft">Monte Carlo named no table.</li>}
        </ul>
        <span className="muted">
          Opened <Age time={openedAt} />
          {assignee && ` · assigned to ${assignee}`}
          {downstream !== null &&
            ` · ${downstream > 0 ? formatCount(downstream) : 'nothing known'} downstream`}
        </span>
      </div>
      <OpenButton incident={incident} />
      {state === 'open' && (
        <Button small onClick={() => setClosing(true)}>
          Close…
        </Button>
      )}
      {closing && (
        <Dialog
          title="Close this incident in Headwater?"
          description="It closes for the whole team, until Monte Carlo gives it another status. Monte Carlo is not told, so use this when its own closing did not arrive."
          submitLabel="Close the incident"
          onSubmit={close}
          onClose={() => setClosing(false)}
        />
      )}
    </li>
  );
}

export function DataIncidentsTab({ cluster }: { cluster: string | undefined }) {
  const { data, problem } = useQuery('dataIncidents.list', { cluster, state: 'all' });
  const [[state, setState], [query, setQuery]] = [useState('open'), useState('')];
  if (!data) return <Pending problem={problem} />;
  if (data.length === 0)
    return (
      <NoEdits cluster={cluster}>
        <EmptyState icon={Siren} title="No data incident has been reported">
          Point Monte Carlo’s webhook at <code>headwater serve</code>, and its incidents show here, on their
          tables and on everything downstream.
        </EmptyState>
      </NoEdits>
    );
  const byState = Map.groupBy(data, (each): string => each.state);
  const wanted = query.trim().toLowerCase();
  const rows = (byState.get(state) ?? []).filter(({ title, assignee, tables }) =>
    [title, assignee, ...tables.map(({ name }) => name)].some((text) => text?.toLowerCase().includes(wanted)),
  );
  const option = (value: string, label: string) => ({
    value,
    label: `${label} ${formatCount(byState.get(value)?.length ?? 0)}`,
  });
  return (
    <>
      <Toolbar>
        <Filter label="Filter by text, table or assignee" value={query} onChange={setQuery} />
        <Segmented
          label="State"
          value={state}
          onChange={setState}
          options={[option('open', 'Open'), option('closed', 'Closed')]}
        />
      </Toolbar>
      {rows.length > 0 ? (
        <Scroll>
          <Card>
            <ul className="card-list" aria-label="Data incidents">
              {rows.slice(0, MOST_SHOWN).map((incident) => (
                <Row key={`${incident.cluster} ${incident.id}`} incident={incident} />
              ))}
            </ul>
          </Card>
          {rows.length > MOST_SHOWN && (
            <p className="muted">
              The latest {MOST_SHOWN} of {formatCount(rows.length)}.
            </p>
          )}
          {rows.some(({ tables }) => tables.some(({ entity }) => entity === null)) && (
            <p className="muted">A table that is not placed marks no page and no graph. {MAP_REMEDY}</p>
          )}
        </Scroll>
      ) : wanted ? (
        <NoMatch noun="incident" onClear={() => setQuery('')} />
      ) : (
        <EmptyState icon={CircleCheck} title={`No data incident is ${state}`} />
      )}
    </>
  );
}
