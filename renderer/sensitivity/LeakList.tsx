import { Contact } from 'lucide-react';
import { useState } from 'react';
import type { Leak } from '../../shared/contract/sensitivity.ts';
import { isActor } from '../../shared/metadata/evidence-fields.ts';
import { formatCount } from '../../shared/format.ts';
import { TeamLink } from '../apps/labels.tsx';
import { SeverityIcon } from '../diagnosis/labels.tsx';
import { Button } from '../ui/Button.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { Age } from '../ui/values.tsx';
import { askToAccept, askToClear, askToStop, decideLeak } from './decisions.tsx';
import { Trail } from './Trail.tsx';

const PAGE = 50;

const severityOf = ({ certainty, kind, accepted }: Leak) =>
  accepted || certainty !== 'certain' ? 'info' : kind === 'environment' ? 'critical' : 'warning';

function Actions({ leak }: { leak: Leak }) {
  const { accepted, certainty, destination, tag, trail } = leak;
  if (accepted)
    return (
      <TaskButton small variant="ghost" task={() => decideLeak(leak, null)}>
        Reopen
      </TaskButton>
    );
  // Where the way turned into a guess.
  const doubted = certainty === 'possible' ? trail.find(({ doubt }) => doubt)?.to : undefined;
  return (
    <>
      {doubted?.id === destination.id && (
        <Button small onClick={() => askToStop(destination, tag)}>
          It does not…
        </Button>
      )}
      <Button small onClick={() => askToClear(leak)}>
        Clear for {tag}…
      </Button>
      <Button small variant="ghost" onClick={() => askToAccept(leak)}>
        Accept…
      </Button>
    </>
  );
}

function Row({ leak, isWanted, withTrail }: { leak: Leak; isWanted: boolean; withTrail: boolean }) {
  const { cluster, destination, title, text, owner, accepted, trail, total } = leak;
  const isReader = isActor(destination.id) || destination.kind === 'role';
  return (
    <li aria-current={isWanted || undefined}>
      <SeverityIcon severity={severityOf(leak)} />
      <div className="grow">
        <div className="row wrap">
          <strong>{title}</strong>
          {owner !== null && (
            <span className="row tight muted">
              <Contact />
              <TeamLink cluster={cluster} name={owner} />
            </span>
          )}
        </div>
        <p className="soft">{text}</p>
        {withTrail && (trail.length > 1 || !isReader) && (
          <Trail hops={trail} label={total > 1 ? `The path of the first of ${total}` : 'Path'} />
        )}
        {accepted && (
          <p>
            Accepted by {accepted.by}, <Age time={accepted.time} />: {accepted.reason}
          </p>
        )}
      </div>
      <Actions leak={leak} />
    </li>
  );
}

export function LeakList({
  leaks,
  wanted,
  withTrails = true,
}: {
  leaks: Leak[];
  wanted?: string;
  withTrails?: boolean;
}) {
  const [most, setMost] = useState(PAGE);
  return (
    <ul className="card-list leak-list" aria-label="Leaks">
      {leaks.slice(0, most).map((leak) => (
        <Row key={leak.id} leak={leak} isWanted={leak.id === wanted} withTrail={withTrails} />
      ))}
      {leaks.length > most && (
        <li>
          <Button small onClick={() => setMost(most + 2 * PAGE)}>
            Show more ({formatCount(leaks.length - most)} left)
          </Button>
        </li>
      )}
    </ul>
  );
}
