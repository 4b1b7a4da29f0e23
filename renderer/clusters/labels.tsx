import { Film, Lock, LockOpen, PenLine, Tags } from 'lucide-react';
import type { Cluster, Color } from '../../shared/contract/clusters.ts';
import { isProduction } from '../../shared/metadata/environments.ts';
import { Badge } from '../ui/Badge.tsx';
import { Link } from '../ui/Link.tsx';
import './clusters.css';
import { useCluster, useUnlockedUntil } from './store.ts';

export const Swatch = ({ color }: { color: Color }) => (
  <span className="swatch" style={{ background: `var(--${color})` }} />
);

export function ClusterName({ name }: { name: string }) {
  const cluster = useCluster(name);
  return (
    <span className="cluster-name" title={name}>
      {cluster && <Swatch color={cluster.color} />}
      <span className="truncate">{name}</span>
    </span>
  );
}

export const ClusterLink = ({ name }: { name: string }) => (
  <Link className="link cluster-link" to={{ page: 'cluster', cluster: name }}>
    <ClusterName name={name} />
  </Link>
);

function Environment({ cluster: { environment } }: { cluster: Cluster }) {
  if (!environment) return null;
  return (
    <Badge tone={isProduction(environment) ? 'danger' : 'neutral'} title="Environment">
      <span className="truncate environment">{environment}</span>
    </Badge>
  );
}

export const MODE_LABELS = {
  'read-only': { icon: Lock, tone: 'neutral', meaning: 'Headwater sends no write to this cluster.' },
  metadata: { icon: Tags, tone: 'neutral', meaning: 'Headwater writes only its own topics.' },
  full: { icon: PenLine, tone: 'warning', meaning: 'Headwater may change this cluster.' },
  recording: { icon: Film, tone: 'accent', meaning: 'A recording: no broker is contacted.' },
} as const;

function ModeBadge({ cluster }: { cluster: Cluster }) {
  const until = useUnlockedUntil(cluster.name);
  if (until)
    return (
      <Badge tone="warning" icon={LockOpen} title="This window may change the cluster until then.">
        full until {new Date(until).toLocaleTimeString([], { timeStyle: 'short' })}
      </Badge>
    );
  const mode = cluster.recording ? 'recording' : cluster.mode;
  const { meaning, ...look } = MODE_LABELS[mode];
  return (
    <Badge {...look} title={meaning}>
      {mode}
    </Badge>
  );
}

/** Wherever a cluster is the subject, so that nobody mistakes which cluster they are on. */
export function ClusterBadges({ name }: { name: string }) {
  const cluster = useCluster(name);
  if (!cluster) return null;
  return (
    <>
      <Environment cluster={cluster} />
      <ModeBadge cluster={cluster} />
    </>
  );
}
