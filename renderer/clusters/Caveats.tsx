import { CloudOff, Film, Lock } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { Cluster } from '../../shared/contract/clusters.ts';
import type { ClusterStatus, Part, PartStatus } from '../../shared/contract/discovery.ts';
import { plural } from '../../shared/format.ts';
import { navigate } from '../shell/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Age } from '../ui/values.tsx';
import { PART_LABELS } from './parts.ts';
import { useClusters, useStatuses } from './store.ts';

const SHOWN_AT_FIRST = 2;

function connectionCaveat({ name, recording }: Cluster, { problem, syncedAt }: ClusterStatus) {
  if (recording) {
    return (
      <Notice key={name} banner tone="accent" icon={Film} title={`${name} is a recording.`}>
        Nothing here is live, and it holds no messages.
      </Notice>
    );
  }
  if (!problem) return null;
  const check = (
    <Button small onClick={() => navigate({ page: 'connect', cluster: name })}>
      Check connection
    </Button>
  );
  const cached = syncedAt && (
    <>
      {' '}
      This is what it showed <Age time={syncedAt} />.
    </>
  );
  return (
    <Notice
      key={name}
      banner
      tone="danger"
      icon={CloudOff}
      action={check}
      title={
        <>
          {name} is not connected.{cached}
        </>
      }
    >
      {problem.message} {problem.remedy}
    </Notice>
  );
}

function partCaveat(cluster: string, { part, state, problem, syncedAt }: PartStatus) {
  if (!problem) return [];
  const isOff = problem.code === 'acls-off';
  const outcome =
    state === 'partial' ? (
      'are incomplete'
    ) : syncedAt ? (
      <>
        were last read <Age time={syncedAt} />
      </>
    ) : (
      'are unknown'
    );
  return (
    <Notice
      key={`${part} ${cluster}`}
      banner
      tone={problem.retriable || isOff ? 'warning' : 'neutral'}
      icon={problem.code === 'denied' ? Lock : undefined}
      title={
        isOff ? (
          `${cluster}:`
        ) : (
          <>
            {PART_LABELS[part]} on {cluster} {outcome}.
          </>
        )
      }
    >
      {problem.message}
    </Notice>
  );
}

/** Banners that say which of a page's parts are old, incomplete or unknown, and why. */
export function Caveats({ cluster, parts }: { cluster: string | undefined; parts: Part[] }) {
  const clusters = useClusters((state) => state.clusters);
  const [expanded, setExpanded] = useState(false);
  const caveats = useStatuses(cluster).flatMap((status): ReactElement | ReactElement[] => {
    const settings = clusters?.find(({ name }) => name === status.cluster);
    return (
      (settings && connectionCaveat(settings, status)) ??
      status.parts.flatMap((each) => (parts.includes(each.part) ? partCaveat(status.cluster, each) : []))
    );
  });
  const hidden = expanded ? 0 : caveats.length - SHOWN_AT_FIRST;
  if (hidden < 2) return caveats;
  return (
    <>
      {caveats.slice(0, SHOWN_AT_FIRST)}
      <Notice
        banner
        title={`${plural(hidden, 'more gap')} in what is shown.`}
        action={
          <Button small onClick={() => setExpanded(true)}>
            Show
          </Button>
        }
      />
    </>
  );
}
