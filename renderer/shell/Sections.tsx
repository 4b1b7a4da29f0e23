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
import { useEffectEvent, useLayoutEffect, useSyncExternalStore, type ComponentType } from 'react';
import { z } from 'zod';
import type { WorkspaceStatus } from '../../shared/contract/governance.ts';
import { sumOf } from '../../shared/lists.ts';
import { storePlaceOf } from '../../shared/store-ids.ts';
import { AlertsBadge } from '../alerts/AlertsBadge.tsx';
import { iconOf } from '../catalog/kinds.ts';
import { attentionIn, useClusters } from '../clusters/store.ts';
import { Badge } from '../ui/Badge.tsx';
import { Link } from '../ui/Link.tsx';
import { useRemembered } from '../ui/use-remembered.ts';
import type { Route } from './navigation.ts';

interface Section {
  to: Route;
  label: string;
  icon: LucideIcon;
  /** The page of one of its rows. */
  child?: Route['page'];
  badge?: ComponentType;
  /** The question that it answers. */
  hint?: string;
}

function GovernanceBadge() {
  const count = useClusters(({ workspaces, clusters }) => {
    // Two connections to one cluster report the same workspace.
    const idOf = ({ cluster, topic }: WorkspaceStatus) =>
      `${topic} ${clusters?.find(({ name }) => name === cluster)?.clusterId}`;
    const counts = new Map(workspaces.map((each) => [idOf(each), attentionIn(each)]));
    return sumOf(counts.values());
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
];

const ALWAYS_SHOWN: Record<string, Section[]> = {
  Investigate: [
    {
      to: { page: 'producers' },
      label: 'Producers',
      icon: iconOf('producer'),
      child: 'producer',
      hint: 'who writes',
    },
    { to: { page: 'lineage' }, label: 'Lineage', icon: Waypoints, hint: 'where it goes' },
    { to: { page: 'access' }, label: 'Access', icon: ShieldAlert, hint: 'who may' },
  ],
  Browse: [
    { to: { page: 'topics' }, label: 'Topics', icon: iconOf('topic'), child: 'topic' },
    { to: { page: 'groups' }, label: 'Consumer groups', icon: iconOf('group'), child: 'group' },
    { to: { page: 'apps' }, label: 'Applications', icon: iconOf('app'), child: 'app' },
    { to: { page: 'schemas' }, label: 'Schemas', icon: iconOf('subject'), child: 'subject' },
  ],
};

const FOLDING: Record<string, Section[]> = {
  Query: [
    { to: { page: 'search' }, label: 'Search records', icon: ScanSearch },
    { to: { page: 'sql' }, label: 'SQL', icon: SquareTerminal },
  ],
  Control: [
    { to: { page: 'acls' }, label: 'ACLs', icon: ShieldCheck, child: 'principal' },
    { to: { page: 'quotas' }, label: 'Quotas', icon: Gauge },
    { to: { page: 'policies' }, label: 'Policies', icon: iconOf('policy'), child: 'policy' },
    { to: { page: 'activity' }, label: 'Activity', icon: History },
  ],
  Stewardship: [
    { to: { page: 'privacy' }, label: 'Personal data', icon: Fingerprint },
    { to: { page: 'quality' }, label: 'Quality', icon: HeartPulse },
    { to: { page: 'glossary' }, label: 'Glossary', icon: iconOf('term'), child: 'term' },
    { to: { page: 'reports' }, label: 'Reports', icon: ChartColumn },
    { to: { page: 'governance' }, label: 'Governance', icon: BookOpenCheck, badge: GovernanceBadge },
  ],
  Integrations: [
    { to: { page: 'stores' }, label: 'Stores', icon: iconOf('store') },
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
    const { to, label, icon: Icon, badge: Count, hint } = section;
    return (
      <Link key={label} className="sidebar-item" to={to} current={isAt(section, route)}>
        <Icon />
        <span className="grow">{label}</span>
        {Count && <Count />}
        {hint && (
          <span className="sidebar-hint" aria-hidden>
            {hint}
          </span>
        )}
      </Link>
    );
  });
}

const GroupNames = z.array(z.string());
const TALL_WINDOW = matchMedia('(min-height: 960px)');

function onResize(listener: () => void): () => void {
  TALL_WINDOW.addEventListener('change', listener);
  return () => TALL_WINDOW.removeEventListener('change', listener);
}

/** A short window has room for one open group: the last that was opened, or gone to. */
function useOpenGroups(route: Route) {
  const [wanted = Object.keys(FOLDING), save] = useRemembered('open groups', GroupNames);
  const isTall = useSyncExternalStore(onResize, () => TALL_WINDOW.matches);
  const shown = isTall ? wanted : wanted.slice(0, 1);
  const open = (name: string) => save([name, ...wanted.filter((each) => each !== name)]);
  const current = Object.keys(FOLDING).find((name) => FOLDING[name]?.some((each) => isAt(each, route)));
  const onArrival = useEffectEvent(open);
  useLayoutEffect(() => {
    if (current) onArrival(current);
  }, [current, route.page]);
  const toggle = (name: string) =>
    shown.includes(name) ? save(shown.filter((each) => each !== name)) : open(name);
  return { shown, toggle };
}

export function Sections({ route }: { route: Route }) {
  const { shown, toggle } = useOpenGroups(route);
  return (
    <>
      <Items sections={TOP} route={route} />
      {Object.entries(ALWAYS_SHOWN).map(([name, sections]) => (
        <div key={name} role="group" aria-label={name}>
          <div className="sidebar-heading">{name}</div>
          <Items sections={sections} route={route} />
        </div>
      ))}
      {Object.entries(FOLDING).map(([name, sections]) => {
        const isOpen = shown.includes(name);
        return (
          <div key={name} role="group" aria-label={name}>
            <button
              type="button"
              className="sidebar-heading"
              aria-expanded={isOpen}
              title={sections.map(({ label }) => label).join(', ')}
              onClick={() => toggle(name)}
            >
              <span className="grow">{name}</span>
              {!isOpen && sections.map(({ label, badge: Count }) => Count && <Count key={label} />)}
              {isOpen ? <ChevronDown /> : <ChevronRight />}
            </button>
            <div hidden={!isOpen}>
              <Items sections={sections} route={route} />
            </div>
          </div>
        );
      })}
    </>
  );
}
