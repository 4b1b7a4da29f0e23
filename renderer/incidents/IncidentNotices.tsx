import { Siren } from 'lucide-react';
import type { Entity } from '../../shared/contract/common.ts';
import { describeBearing } from '../../shared/metadata/data-incidents.ts';
import { plural } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Age } from '../ui/values.tsx';
import { OpenButton, StateBadge, TableLink, toneOf } from './labels.tsx';

const MOST_SHOWN = 3;

function useIncidents({ cluster, id }: Entity) {
  const { data = [] } = useQuery('dataIncidents.list', { cluster, entity: id });
  const more = data.length > MOST_SHOWN && (
    <Link to={{ page: 'alerts', tab: 'data' }} className="link text-link">
      {plural(data.length - MOST_SHOWN, 'more data incident')}
    </Link>
  );
  return { shown: data.slice(0, MOST_SHOWN), more };
}

/** Above an entity's overview: the open incidents on it, or upstream of it. */
export function IncidentNotices({ entity }: { entity: Entity }) {
  const { shown, more } = useIncidents(entity);
  return (
    <>
      {shown.map((incident) => {
        const { id, cluster, title, bearing, openedAt } = incident;
        return (
          <Notice
            key={id}
            banner
            icon={Siren}
            tone={toneOf(incident)}
            title={`${describeBearing(incident)}: ${title}`}
            action={<OpenButton incident={incident} />}
          >
            <span className="row wrap incident-facts">
              {bearing && bearing.distance > 0 && <TableLink id={bearing.table} cluster={cluster} />}
              <StateBadge incident={incident} />
              <span>
                From Monte Carlo, <Age time={openedAt} />.
                {bearing?.possible &&
                  ' The route runs through an application that may not pass this data on.'}
              </span>
            </span>
          </Notice>
        );
      })}
      {more && <Notice banner icon={Siren} tone="warning" title={more} />}
    </>
  );
}

/** For the panel beside the graph. */
export function NodeIncidents({ entity }: { entity: Entity }) {
  const { shown, more } = useIncidents(entity);
  if (shown.length === 0) return null;
  return (
    <Section title="Data incidents">
      <ul className="stack">
        {shown.map((incident) => (
          <li key={incident.id} className="incident">
            <span>{incident.title}</span>
            {incident.bearing && incident.bearing.distance > 0 && (
              <span className="row muted">
                {incident.bearing.possible ? 'Possibly from' : 'From'}
                <TableLink id={incident.bearing.table} cluster={incident.cluster} />
              </span>
            )}
            <span className="row wrap">
              <StateBadge incident={incident} />
              <OpenButton incident={incident} />
            </span>
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}
