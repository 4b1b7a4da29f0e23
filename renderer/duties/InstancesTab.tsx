import { ServerCog } from 'lucide-react';
import type { Instance } from '../../shared/contract/duties.ts';
import {
  dutyRoll,
  dutyWords,
  heldBy,
  holderWords,
  INSTANCE_STATES,
  ROLL_STATES,
  type DutyRoll,
} from '../../shared/wording/duty.ts';
import { useQuery } from '../api/use-query.ts';
import { NoEdits } from '../metadata/absence.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Status, type Tone } from '../ui/Badge.tsx';
import { CopyButton } from '../ui/Button.tsx';
import { textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending, ProblemState } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Age, None } from '../ui/values.tsx';

const MOST_ROWS = 12;
const TONES: Record<Instance['state'] | DutyRoll['state'], Tone> = {
  running: 'ok',
  silent: 'warning',
  stopped: 'neutral',
  failing: 'danger',
  unheld: 'warning',
};

const Soft = ({ text }: { text: string }) => (
  <span className="soft truncate" title={text}>
    {text}
  </span>
);

function work(instance: Instance) {
  const held = heldBy(instance).map(dutyWords).join(' · ');
  if (instance.state !== 'running') return held ? <Soft text={`Last held: ${held}`} /> : <None />;
  return <Soft text={held || (instance.duties.length > 0 ? 'Standing by' : 'Requests only')} />;
}

const INSTANCE_COLUMNS: ArrayColumn<Instance>[] = [
  textColumn('name', 'Instance', 'minmax(170px, 1.2fr)'),
  {
    ...textColumn('state', 'State', '100px'),
    cell: ({ state }) => <Status tone={TONES[state]}>{INSTANCE_STATES[state]}</Status>,
  },
  { id: 'work', header: 'Holds', width: 'minmax(180px, 3fr)', cell: work },
  { ...textColumn('version', 'Version', '80px'), optional: true },
  {
    ...textColumn('startedAt', 'Started', '104px'),
    optional: true,
    cell: (row) => <Age time={row.startedAt} />,
  },
  { ...textColumn('heardAt', 'Last heard', '104px'), cell: ({ heardAt }) => <Age time={heardAt} /> },
];

const DUTY_COLUMNS: ArrayColumn<DutyRoll>[] = [
  {
    ...textColumn('label', 'Duty', 'minmax(170px, 1.2fr)'),
    cell: ({ label, group }) => <span title={`${label}, in group ${group}`}>{label}</span>,
  },
  {
    ...textColumn('state', 'State', '100px'),
    cell: ({ state }) => <Status tone={TONES[state]}>{ROLL_STATES[state]}</Status>,
  },
  {
    id: 'holders',
    header: 'Held by',
    width: 'minmax(180px, 3fr)',
    cell: (roll) => (roll.holders.length > 0 ? <Soft text={holderWords(roll)} /> : <None />),
  },
  { id: 'standingBy', header: 'Standing by', width: '104px', numeric: true, cell: (roll) => roll.standingBy },
];

function Problems({ instances }: { instances: Instance[] }) {
  const all = instances.flatMap(({ name, state, problems }) =>
    problems.map((each) => ({ ...each, name, isNow: each.current && state === 'running' })),
  );
  // Instances that share a config tend to share its problems.
  const rows = [...Map.groupBy(all, ({ about, message, isNow }) => `${isNow} ${about} ${message}`).values()]
    .flatMap((same) => (same[0] ? { ...same[0], names: [...new Set(same.map(({ name }) => name))] } : []))
    .sort((a, b) => Number(b.isNow) - Number(a.isNow) || b.since.localeCompare(a.since));
  if (rows.length === 0) return null;
  return (
    <Section title="Problems">
      <Card>
        <ul className="card-list" aria-label="Problems">
          {rows.map(({ about, message, remedy, since, isNow, names }, at) => (
            <li key={at}>
              <div className="grow">
                <p>
                  <strong>{about}.</strong> {message}
                </p>
                {isNow && <p className="soft">{remedy}</p>}
                <p className="muted">
                  On {names.join(', ')}, <Age time={since} />
                </p>
              </div>
              <Status tone={isNow ? 'danger' : 'neutral'}>{isNow ? 'Ongoing' : 'Earlier'}</Status>
            </li>
          ))}
        </ul>
      </Card>
    </Section>
  );
}

function NoService({ cluster }: { cluster: string }) {
  const command = 'headwater serve';
  return (
    <NoEdits cluster={cluster}>
      <EmptyState
        icon={ServerCog}
        title={`No service is known for ${cluster}`}
        action={
          <span className="row">
            <code>{command}</code>
            <CopyButton text={command} label="Copy the command" />
          </span>
        }
      >
        The service is optional: Headwater without a window, always on. It takes metadata from other systems,
        and runs audits, checks, alerts and policies while laptops sleep. Start it on a server that has a
        connection to this cluster and its governance topic, and it appears here.
      </EmptyState>
    </NoEdits>
  );
}

export function InstancesTab({ cluster }: { cluster: string }) {
  const { data: instances, problem } = useQuery('duties.instances', { cluster });
  const unread = useQuery('governance.status', { cluster }).data?.[0]?.readProblem;
  const destinations = useQuery('destinations.list', { cluster }).data;
  if (!instances) return <Pending problem={problem} />;
  if (instances.length === 0)
    return unread ? <ProblemState problem={unread} /> : <NoService cluster={cluster} />;
  const duties = dutyRoll(instances, destinations);
  return (
    <Scroll>
      {unread ? (
        <Notice
          tone="warning"
          title="The governance topic cannot be read, so an instance may only seem silent."
        >
          {unread.message}
        </Notice>
      ) : (
        instances[0]?.state !== 'running' && (
          <Notice tone="warning" title="No instance is known to run.">
            What the service said of health, quality, incidents and policies now shows as unknown.
          </Notice>
        )
      )}
      <Section title="Instances">
        <Card>
          <ArrayTable label="Instances" maxRows={MOST_ROWS} columns={INSTANCE_COLUMNS} rows={instances} />
        </Card>
      </Section>
      {duties.length > 0 && (
        <Section title="Duties">
          <Card>
            <ArrayTable label="Duties" maxRows={MOST_ROWS} columns={DUTY_COLUMNS} rows={duties} />
          </Card>
        </Section>
      )}
      <Problems instances={instances} />
    </Scroll>
  );
}
