import type { ReactNode } from 'react';
import type { Destination, DestinationState } from '../../shared/contract/destinations.ts';
import { describeDestinationType, destinationTrouble } from '../../shared/wording/destination.ts';
import { formatAge, formatCount, plural } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { Badge, Status, type Tone } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Age, Figure, None } from '../ui/values.tsx';
import { confirmLoss } from './confirm.tsx';

const STATES: Record<DestinationState, [string, Tone]> = {
  running: ['Running', 'ok'],
  failing: ['Failing', 'danger'],
  stopped: ['Stopped', 'warning'],
  silent: ['Silent', 'warning'],
  unknown: ['Unknown', 'neutral'],
};

const forget = ({ cluster, name }: Destination) =>
  confirmLoss(
    {
      title: `Forget the destination ${name}?`,
      description:
        'It leaves this list for the whole team, and its dead letters are discarded. It comes back if a service runs it again.',
      submitLabel: 'Forget',
    },
    () => act('destinations.forget', { cluster, destination: name }),
  );

const Fact = ({ label, title, children }: { label: string; title?: string; children: ReactNode }) => (
  <div title={title}>
    <dt>{label}</dt>
    <dd className="truncate">{children}</dd>
  </div>
);

function Remarks({ destination }: { destination: Destination }) {
  const { state, lastError, name } = destination;
  const trouble = destinationTrouble({ ...destination, lag: null });
  if (!trouble && !lastError) return null;
  return (
    <div className="destination-remarks row">
      <div className="grow">
        {trouble && (
          <p className="soft">
            {trouble} {state === 'failing' && lastError?.problem.remedy}
          </p>
        )}
        {lastError && state !== 'failing' && (
          <p className="muted">
            Last error, <Age time={lastError.at} />: {lastError.problem.message}
          </p>
        )}
      </div>
      {(state === 'stopped' || state === 'silent') && (
        <Button small aria-label={`Forget ${name}…`} onClick={() => forget(destination)}>
          Forget…
        </Button>
      )}
    </div>
  );
}

export function DestinationRow({ destination }: { destination: Destination }) {
  const { name, type, state, group, lag, lastDeliveryAt, lastSyncAt, deadLetters, instance } = destination;
  const [label, tone] = STATES[state];
  return (
    <li>
      <div className="destination-name">
        <div className="row">
          <strong className="truncate" title={name}>
            {name}
          </strong>
          <Badge>{describeDestinationType(type)}</Badge>
        </div>
        <Status tone={tone}>{label}</Status>
      </div>
      <dl className="destination-facts">
        <Fact label="Lag" title={`From the offset of the group ${group}`}>
          <Figure value={lag} format={(records) => plural(records, 'record')} />
        </Fact>
        <Fact
          label="Last delivery"
          title={lastSyncAt ? `Last full sync ${formatAge(lastSyncAt)}` : undefined}
        >
          {lastDeliveryAt ? <Age time={lastDeliveryAt} /> : <span className="muted">never</span>}
        </Fact>
        <Fact label="Dead letters">
          <Figure
            value={deadLetters}
            format={(count) => (count > 0 ? <Badge tone="warning">{formatCount(count)}</Badge> : 0)}
          />
        </Fact>
        <Fact label="Instance" title={instance}>
          {state === 'stopped' ? <None /> : instance}
        </Fact>
      </dl>
      <Remarks destination={destination} />
    </li>
  );
}
