import { Film, Lock } from 'lucide-react';
import type { ClusterSummary, Part, PartStatus } from '../../shared/contract/discovery.ts';
import type { WorkspaceStatus } from '../../shared/contract/governance.ts';
import { Banners } from '../ui/Banners.tsx';
import { Link } from '../ui/Link.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Age } from '../ui/values.tsx';
import { PART_LABELS } from './parts.ts';
import { useClusters, useStatuses } from './store.ts';

const inList = new Intl.ListFormat('en-GB');

/** A gap that will be there at every refresh. It is said quietly, so that a banner still means news. */
const isStanding = ({ problem, state, syncedAt }: PartStatus) =>
  problem?.code === 'acls-off' ||
  (problem?.retriable === false && (state === 'partial' || syncedAt === null));

const lastRead = (time: string | null) =>
  time ? (
    <>
      were last read <Age time={time} />
    </>
  ) : (
    'are unknown'
  );

function Gap({ cluster, part, state, problem, syncedAt }: PartStatus & { cluster: string }) {
  const outcome = state === 'partial' ? 'are incomplete' : lastRead(syncedAt);
  return (
    <Notice
      banner
      tone="warning"
      title={
        <>
          {PART_LABELS[part]} on {cluster} {outcome}.
        </>
      }
    >
      {problem?.message} {problem?.remedy}
    </Notice>
  );
}

function inWords({ part, state, problem }: PartStatus): string {
  const label = part === 'acls' ? PART_LABELS.acls : PART_LABELS[part].toLowerCase();
  if (problem?.code === 'acls-off') return `${label} are off`;
  const why = problem?.code === 'denied' ? 'denied' : 'unknown';
  return `${label} are ${state === 'partial' ? `partly ${why}` : why}`;
}

function StandingGaps({ statuses }: { statuses: ClusterSummary[] }) {
  const withGaps = statuses.filter(({ parts }) => parts.some(isStanding));
  if (withGaps.length === 0) return null;
  return (
    <p className="footnote standing-gaps">
      <Lock />
      {withGaps.map(({ cluster, parts }) => (
        <span key={cluster}>
          On {cluster}, {inList.format(parts.filter(isStanding).map(inWords))}.{' '}
          <Link className="link text-link" to={{ page: 'cluster', cluster }}>
            See why
          </Link>
        </span>
      ))}
    </p>
  );
}

function UnreadEdits({ clusters, readAt, readProblem }: WorkspaceStatus) {
  return (
    <Notice
      banner
      tone="warning"
      title={
        <>
          The team’s owners, tags and descriptions on {inList.format(clusters)} {lastRead(readAt)}.
        </>
      }
    >
      {readProblem?.message}{' '}
      <Link className="link text-link" to={{ page: 'governance', cluster: clusters[0] }}>
        See why
      </Link>
    </Notice>
  );
}

interface CaveatsProps {
  cluster: string | undefined;
  parts: Part[];
  /** The page also shows what people wrote. */
  withEdits?: boolean;
}

/** Says which of a page's parts are old, incomplete or unknown, and why. Its parent must be a flex column. */
export function Caveats({ cluster, parts, withEdits }: CaveatsProps) {
  const workspaces = useClusters((state) => state.workspaces);
  const clusters = useClusters((state) => state.clusters) ?? [];
  const statuses = useStatuses(cluster).map((status) => ({
    ...status,
    parts: status.parts.filter(({ part, problem }) => problem && parts.includes(part)),
  }));
  const connected = statuses.filter(({ problem }) => !problem);
  const banners = [
    ...clusters
      .filter(({ name, recording }) => recording && (cluster ?? name) === name)
      .map(({ name }) => (
        <Notice key={`recording ${name}`} banner tone="accent" icon={Film} title={`${name} is a recording.`}>
          Nothing here is live, and it holds no messages.
        </Notice>
      )),
    ...connected.flatMap(({ cluster, parts }) =>
      parts.flatMap((each) =>
        isStanding(each) ? [] : <Gap key={`${each.part} ${cluster}`} cluster={cluster} {...each} />,
      ),
    ),
    ...workspaces
      .filter(
        ({ readProblem, clusters }) =>
          withEdits && readProblem && connected.some((each) => clusters.includes(each.cluster)),
      )
      .map((each) => <UnreadEdits key={`edits ${each.topic} ${each.cluster}`} {...each} />),
  ];
  return (
    <>
      <Banners banners={banners} what="gaps in what is shown" />
      <StandingGaps statuses={connected} />
    </>
  );
}
