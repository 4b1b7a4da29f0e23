import {
  Bell,
  BookOpenCheck,
  ChartColumn,
  ChevronDown,
  ChevronRight,
  Fingerprint,
  Gauge,
  HeartPulse,
  History,
  House,
  Import,
  ScanSearch,
  ServerCog,
  ShieldAlert,
  ShieldCheck,
  SquareTerminal,
  Waypoints,
  Workflow,
  type LucideIcon,
} from 'lucide-react';
import { useState, type ComponentType } from 'react';
import type { WorkspaceStatus } from '../../shared/contract/governance.ts';
import { storePlaceOf } from '../../shared/store-ids.ts';
import { AlertsBadge } from '../alerts/AlertsBadge.tsx';
import { iconOf } from '../catalog/kinds.ts';
import { attentionIn, useClusters } from '../clusters/store.ts';
import { Badge } from '../ui/Badge.tsx';
import { Link } from '../ui/Link.tsx';
import type { Route } from './navigation.ts';

interface Section {
  to: Route;
  label: string;
  icon: LucideIcon;
  /** The page of one of its rows. */
  child?: Route['page'];
  badge?: ComponentType;
}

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

const TOP: Section[] = [
  { to: { page: 'home' }, label: 'Home', icon: House },
  { to: { page: 'alerts' }, label: 'Alerts', icon: Bell, badge: AlertsBadge },
  { to: { page: 'activity' }, label: 'Activity', icon: History },
];

const GROUPS: Record<string, Section[]> = {
  Data: [
    { to: { page: 'topics' }, label: 'Topics', icon: iconOf('topic'), child: 'topic' },
    { to: { page: 'schemas' }, label: 'Schemas', icon: iconOf('subject'), child: 'subject' },
    { to: { page: 'stores' }, label: 'Stores', icon: iconOf('store') },
    { to: { page: 'sql' }, label: 'SQL', icon: SquareTerminal },
    { to: { page: 'search' }, label: 'Search records', icon: ScanSearch },
  ],
  Flow: [
    { to: { page: 'apps' }, label: 'Applications', icon: iconOf('app'), child: 'app' },
    { to: { page: 'producers' }, label: 'Producers', icon: iconOf('producer'), child: 'producer' },
    { to: { page: 'groups' }, label: 'Consumer groups', icon: iconOf('group'), child: 'group' },
    { to: { page: 'lineage' }, label: 'Lineage', icon: Waypoints },
  ],
  Control: [
    { to: { page: 'access' }, label: 'Access', icon: ShieldAlert },
    { to: { page: 'acls' }, label: 'ACLs', icon: ShieldCheck, child: 'principal' },
    { to: { page: 'quotas' }, label: 'Quotas', icon: Gauge },
    { to: { page: 'policies' }, label: 'Policies', icon: iconOf('policy'), child: 'policy' },
  ],
  Stewardship: [
    { to: { page: 'privacy' }, label: 'Personal data', icon: Fingerprint },
    { to: { page: 'quality' }, label: 'Quality', icon: HeartPulse },
    { to: { page: 'glossary' }, label: 'Glossary', icon: iconOf('term'), child: 'term' },
    { to: { page: 'reports' }, label: 'Reports', icon: ChartColumn },
    { to: { page: 'governance' }, label: 'Governance', icon: BookOpenCheck, badge: GovernanceBadge },
  ],
  Integrations: [
    { to: { page: 'sources' }, label: 'Sources', icon: Import },
    { to: { page: 'service' }, label: 'Service', icon: ServerCog },
    { to: { page: 'jobs' }, label: 'Flink jobs', icon: Workflow },
  ],
};

const isAt = ({ to, child }: Section, route: Route) =>
  route.page === 'entity'
    ? to.page === 'stores' && storePlaceOf(route.id) !== null
    : route.page === to.page || route.page === child;

function Items({ sections, route }: { sections: Section[]; route: Route }) {
  return sections.map((section) => {
    const { to, label, icon: Icon, badge: Count } = section;
    return (
      <Link key={label} className="sidebar-item" to={to} current={isAt(section, route)}>
        <Icon />
        <span className="grow">{label}</span>
        {Count && <Count />}
      </Link>
    );
  });
}

function Group({ name, sections, route }: { name: string; sections: Section[]; route: Route }) {
  const key = `closed ${name}`;
  const [closed, setClosed] = useState(localStorage.getItem(key) === 'true');
  function toggle(): void {
    localStorage.setItem(key, String(!closed));
    setClosed(!closed);
  }
  return (
    <>
      <button type="button" className="sidebar-heading" aria-expanded={!closed} onClick={toggle}>
        {name}
        {closed ? <ChevronRight /> : <ChevronDown />}
      </button>
      <Items sections={closed ? sections.filter((each) => isAt(each, route)) : sections} route={route} />
    </>
  );
}

/** A closed group still shows the page that is open. */
export const Sections = ({ route }: { route: Route }) => (
  <>
    <Items sections={TOP} route={route} />
    {Object.entries(GROUPS).map(([name, sections]) => (
      <Group key={name} name={name} sections={sections} route={route} />
    ))}
  </>
);
