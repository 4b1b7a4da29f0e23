import {
  Bell,
  BookOpenCheck,
  ChartColumn,
  Fingerprint,
  Gauge,
  HeartPulse,
  History,
  House,
  Import,
  Monitor,
  Moon,
  Plus,
  ScanSearch,
  Search,
  ShieldAlert,
  ShieldCheck,
  SquareTerminal,
  Sun,
  Waypoints,
} from 'lucide-react';
import type { Cluster } from '../../shared/contract/clusters.ts';
import type { WorkspaceStatus } from '../../shared/contract/governance.ts';
import { AlertsBadge } from '../alerts/AlertsBadge.tsx';
import { iconOf } from '../catalog/kinds.ts';
import { Health } from '../clusters/Health.tsx';
import { ClusterBadges, Swatch } from '../clusters/labels.tsx';
import { attentionIn, useClusters } from '../clusters/store.ts';
import { Badge } from '../ui/Badge.tsx';
import { IconButton } from '../ui/Button.tsx';
import { Link } from '../ui/Link.tsx';
import { runCommand, shortcutOf } from './commands.ts';
import { Logo } from './Logo.tsx';
import type { Route } from './navigation.ts';
import { setTheme, useTheme } from './theme.ts';

const SECTIONS = [
  { page: 'home', label: 'Home', icon: House, child: null },
  { page: 'alerts', label: 'Alerts', icon: Bell, child: null },
  { page: 'topics', label: 'Topics', icon: iconOf('topic'), child: 'topic' },
  { page: 'sql', label: 'SQL', icon: SquareTerminal, child: null },
  { page: 'search', label: 'Search records', icon: ScanSearch, child: null },
  { page: 'apps', label: 'Applications', icon: iconOf('app'), child: 'app' },
  { page: 'producers', label: 'Producers', icon: iconOf('producer'), child: 'producer' },
  { page: 'groups', label: 'Consumer groups', icon: iconOf('group'), child: 'group' },
  { page: 'schemas', label: 'Schemas', icon: iconOf('subject'), child: 'subject' },
  { page: 'access', label: 'Access', icon: ShieldAlert, child: null },
  { page: 'acls', label: 'ACLs', icon: ShieldCheck, child: 'principal' },
  { page: 'quotas', label: 'Quotas', icon: Gauge, child: null },
  { page: 'lineage', label: 'Lineage', icon: Waypoints, child: null },
  { page: 'stores', label: 'Stores', icon: iconOf('store'), child: null },
  { page: 'privacy', label: 'Personal data', icon: Fingerprint, child: null },
  { page: 'glossary', label: 'Glossary', icon: iconOf('term'), child: 'term' },
  { page: 'quality', label: 'Quality', icon: HeartPulse, child: null },
  { page: 'policies', label: 'Policies', icon: iconOf('policy'), child: 'policy' },
  { page: 'reports', label: 'Reports', icon: ChartColumn, child: null },
  { page: 'sources', label: 'Sources', icon: Import, child: null },
  { page: 'governance', label: 'Governance', icon: BookOpenCheck, child: null },
  { page: 'activity', label: 'Activity', icon: History, child: null },
] as const;

const THEME_CHOICES = [
  { theme: 'system', label: 'Follow the system theme', icon: Monitor },
  { theme: 'light', label: 'Light theme', icon: Sun },
  { theme: 'dark', label: 'Dark theme', icon: Moon },
] as const;

function GovernanceBadge() {
  const count = useClusters(({ workspaces, clusters }) => {
    // Two connections to one cluster report the same workspace.
    const idOf = ({ cluster, topic }: WorkspaceStatus) =>
      `${topic} ${clusters?.find(({ name }) => name === cluster)?.clusterId}`;
    const counts = new Map(workspaces.map((each) => [idOf(each), attentionIn(each)]));
    return [...counts.values()].reduce((sum, each) => sum + each, 0);
  });
  if (count === 0) return null;
  return (
    <Badge tone="warning" title="Conflicts, and edits that are not published">
      {count}
    </Badge>
  );
}

function ClusterItem({ cluster, current }: { cluster: Cluster; current: boolean }) {
  return (
    <Link className="sidebar-cluster" to={{ page: 'cluster', cluster: cluster.name }} current={current}>
      <Swatch color={cluster.color} />
      <strong className="truncate">{cluster.name}</strong>
      <span className="row tight wrap">
        <ClusterBadges name={cluster.name} />
      </span>
      <Health cluster={cluster} />
    </Link>
  );
}

export function Sidebar({ route, clusters }: { route: Route; clusters: Cluster[] }) {
  const chosenTheme = useTheme(({ theme }) => theme);
  const isEmpty = clusters.length === 0;
  return (
    <nav className="sidebar" aria-label="Main">
      <div className="sidebar-brand">
        <Logo />
        Headwater
      </div>
      <div className="sidebar-sections" inert={isEmpty}>
        <button
          type="button"
          className="sidebar-search"
          aria-label="Search"
          onClick={() => runCommand('search')}
        >
          <Search />
          <span className="grow">Search</span>
          <kbd>{shortcutOf('search')}</kbd>
        </button>
        {SECTIONS.map(({ page, label, icon: Icon, child }) => (
          <Link
            key={page}
            className="sidebar-item"
            to={{ page }}
            current={route.page === page || route.page === child}
          >
            <Icon />
            <span className="grow">{label}</span>
            {page === 'alerts' && <AlertsBadge />}
            {page === 'governance' && <GovernanceBadge />}
          </Link>
        ))}
      </div>
      <div className="sidebar-heading">
        <span className="grow">Clusters</span>
        <IconButton small icon={Plus} label="Connect a cluster" onClick={() => runCommand('add-cluster')} />
      </div>
      <div className="sidebar-clusters">
        {isEmpty && <p className="muted">None yet</p>}
        {clusters.map((cluster) => (
          <ClusterItem
            key={cluster.name}
            cluster={cluster}
            current={(route.page === 'cluster' || route.page === 'connect') && route.cluster === cluster.name}
          />
        ))}
      </div>
      <div className="sidebar-footer">
        {THEME_CHOICES.map(({ theme, ...button }) => (
          <IconButton
            key={theme}
            small
            {...button}
            aria-pressed={theme === chosenTheme}
            onClick={() => setTheme(theme)}
          />
        ))}
      </div>
    </nav>
  );
}
