import { Monitor, Moon, Plus, Search, Sun } from 'lucide-react';
import type { Cluster } from '../../shared/contract/clusters.ts';
import { Health } from '../clusters/Health.tsx';
import { ClusterBadges, Swatch } from '../clusters/labels.tsx';
import { IconButton } from '../ui/Button.tsx';
import { Link } from '../ui/Link.tsx';
import { runCommand, shortcutOf } from './commands.ts';
import { Logo } from './Logo.tsx';
import type { Route } from './navigation.ts';
import { Sections } from './Sections.tsx';
import { setTheme, useTheme } from './theme.ts';

const THEME_CHOICES = [
  { theme: 'system', label: 'Follow the system theme', icon: Monitor },
  { theme: 'light', label: 'Light theme', icon: Sun },
  { theme: 'dark', label: 'Dark theme', icon: Moon },
] as const;

function ClusterItem({ cluster, current }: { cluster: Cluster; current: boolean }) {
  return (
    <Link className="sidebar-cluster" to={{ page: 'cluster', cluster: cluster.name }} current={current}>
      <Swatch color={cluster.color} />
      <strong className="truncate">{cluster.name}</strong>
      <span className="row tight wrap">
        <ClusterBadges name={cluster.name} />
        <Health cluster={cluster} />
      </span>
    </Link>
  );
}

/** It shows while the engine starts and the clusters are null, so that a page can be chosen meanwhile. */
export function Sidebar({ route, clusters }: { route: Route; clusters: Cluster[] | null }) {
  const chosenTheme = useTheme();
  const isEmpty = clusters?.length === 0;
  return (
    <nav className="sidebar" aria-label="Main">
      <div className="sidebar-brand">
        <Logo />
        <span className="grow">Headwater</span>
        <span className="sidebar-themes">
          {THEME_CHOICES.map(({ theme, ...button }) => (
            <IconButton
              key={theme}
              small
              {...button}
              aria-pressed={theme === chosenTheme}
              onClick={() => setTheme(theme)}
            />
          ))}
        </span>
      </div>
      <button type="button" className="sidebar-search" inert={isEmpty} onClick={() => runCommand('search')}>
        <Search />
        <span className="grow">Search</span>
        <kbd aria-hidden>{shortcutOf('search')}</kbd>
      </button>
      <div className="sidebar-sections" inert={isEmpty}>
        <Sections route={route} />
      </div>
      <div className="sidebar-heading">
        <span className="grow">Clusters</span>
        <IconButton small icon={Plus} label="Connect a cluster" onClick={() => runCommand('add-cluster')} />
      </div>
      <div className="sidebar-clusters">
        {isEmpty && <p className="muted">None yet</p>}
        {clusters?.map((cluster) => (
          <ClusterItem
            key={cluster.name}
            cluster={cluster}
            current={(route.page === 'cluster' || route.page === 'connect') && route.cluster === cluster.name}
          />
        ))}
      </div>
    </nav>
  );
}
