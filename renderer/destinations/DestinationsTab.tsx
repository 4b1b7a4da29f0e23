import { Webhook } from 'lucide-react';
import { useEffect } from 'react';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { NoEdits } from '../metadata/absence.tsx';
import { EmptyState, Pending, ProblemState } from '../ui/EmptyState.tsx';
import { Card, Scroll } from '../ui/layout.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { DeadLetters } from './DeadLetters.tsx';
import { DestinationRow } from './DestinationRow.tsx';
import './destinations.css';

const CHECK_EVERY_MS = 3000;

/** Lag is in no event, so Kafka is asked for it while the tab is open. */
function useChecks(cluster: string): void {
  useEffect(() => {
    let timer: number | undefined;
    let isOpen = true;
    async function check(): Promise<void> {
      if (!document.hidden) await api.call('destinations.check', { cluster });
      if (isOpen) timer = window.setTimeout(() => void check(), CHECK_EVERY_MS);
    }
    void check();
    return () => {
      isOpen = false;
      clearTimeout(timer);
    };
  }, [cluster]);
}

export function DestinationsTab({ cluster }: { cluster: string }) {
  const { data: destinations, problem } = useQuery('destinations.list', { cluster });
  const unread = useQuery('governance.status', { cluster }).data?.[0]?.readProblem;
  useChecks(cluster);
  if (!destinations) return <Pending problem={problem} />;
  if (destinations.length === 0) {
    return unread ? (
      <ProblemState problem={unread} />
    ) : (
      <NoEdits cluster={cluster}>
        <EmptyState icon={Webhook} title="No destination has reported">
          The service can send what changes here to webhooks, Slack, OpenLineage, Atlas and Ranger. List them
          under <code>destinations</code> in the config of <code>headwater serve</code>.
        </EmptyState>
      </NoEdits>
    );
  }
  const caveat = unread ?? destinations.find(({ checkProblem }) => checkProblem)?.checkProblem;
  return (
    <>
      {caveat && <ProblemNotice banner tone="warning" problem={caveat} />}
      <Scroll>
        <Card>
          <ul className="destinations" aria-label="Destinations">
            {destinations.map((destination) => (
              <DestinationRow key={destination.name} destination={destination} />
            ))}
          </ul>
        </Card>
        {destinations.map((each) =>
          each.deadLetters ? <DeadLetters key={each.name} destination={each} /> : null,
        )}
      </Scroll>
    </>
  );
}
