import { create } from 'zustand';
import type { Entity } from '../../shared/contract/common.ts';

/** `item` is shown first: a finding, a report's subject, a store. */
export interface GovernRoute {
  page: 'stores' | 'glossary' | 'privacy' | 'quality' | 'policies' | 'reports' | 'service' | 'jobs';
  cluster?: string;
  tab?: string;
  item?: string;
}

const NAMED_PAGES = ['topic', 'group', 'principal', 'app', 'team', 'term', 'policy'] as const;

export type Route =
  | GovernRoute
  | { page: 'activity' | 'alerts' | 'producers' | 'apps'; tab?: string }
  | { page: 'home' | 'topics' | 'groups' | 'acls' | 'quotas' | 'schemas' }
  /** With a text or a condition, searches at once. */
  | { page: 'search'; cluster?: string; text?: string; where?: string; topics?: string; since?: string }
  | { page: 'lineage'; focus?: Entity }
  | { page: 'governance' | 'sources'; cluster?: string; tab?: string }
  | {
      page: 'topic';
      cluster: string;
      name: string;
      tab?: string;
      startAt?: { partition: number; offset: string };
    }
  /** A null id stands for the producers that have none. */
  | { page: 'producer'; cluster: string; topic: string; producerId: string | null }
  | {
      page: 'group' | 'principal' | 'subject' | 'app' | 'team' | 'term' | 'policy';
      cluster: string;
      name: string;
      tab?: string;
    }
  | { page: 'entity'; cluster: string; id: string; tab?: string }
  | { page: 'cluster'; cluster: string; tab?: string }
  /** `finding` is shown first by the audit, and `app` is chosen for least privilege. */
  | { page: 'access'; cluster?: string; tab?: string; finding?: string; app?: string }
  | { page: 'sql'; cluster?: string; query?: string }
  /** With a cluster, edits that connection. */
  | { page: 'connect'; cluster?: string };

const MAX_HISTORY = 200;

export const useNavigation = create<{ back: Route[]; route: Route; forward: Route[] }>(() => ({
  back: [],
  route: { page: 'home' },
  forward: [],
}));

export const useRoute = () => useNavigation(({ route }) => route);

/** Leaving the page would then drop what was typed. */
export const isDialogOpen = (): boolean => document.querySelector('.dialog:not(.palette)') !== null;

/** With `replace`, Back skips the page being left. */
export function navigate(to: Route, { replace = false } = {}): void {
  const { back, route } = useNavigation.getState();
  if (JSON.stringify(to) === JSON.stringify(route)) return;
  useNavigation.setState({
    route: to,
    forward: [],
    back: replace ? back : [...back, route].slice(-MAX_HISTORY),
  });
}

/** Tabs are part of the address, but Back leaves the page and does not walk through them. */
export function openTab(tab: string): void {
  useNavigation.setState(({ route }) => ({ route: { ...route, tab } as Route }));
}

export function goBack(): void {
  const { back, route, forward } = useNavigation.getState();
  const previous = back.at(-1);
  if (previous)
    useNavigation.setState({ back: back.slice(0, -1), route: previous, forward: [route, ...forward] });
}

export function goForward(): void {
  const { back, route, forward } = useNavigation.getState();
  const [next, ...rest] = forward;
  if (next) useNavigation.setState({ back: [...back, route], route: next, forward: rest });
}

export function routeOf({ kind, cluster, name, id }: Entity, tab?: string): Route {
  if (kind === 'tag' || kind === 'rule') return { page: 'glossary', cluster, tab: `${kind}s`, item: name };
  const page = NAMED_PAGES.find((each) => each === kind);
  return page ? { page, cluster, name, tab } : { page: 'entity', cluster, id, tab };
}

/** Points the history at a connection's new name. With null, drops the pages of a removed one. */
export function renameInHistory(from: string, to: string | null): void {
  function follow(route: Route): Route[] {
    if (route.page === 'lineage' && route.focus?.cluster === from)
      return to === null ? [] : [{ ...route, focus: { ...route.focus, cluster: to } }];
    if (!('cluster' in route) || route.cluster !== from) return [route];
    return to === null ? [] : [{ ...route, cluster: to }];
  }
  useNavigation.setState(({ back, forward }) => ({
    back: back.flatMap(follow),
    forward: forward.flatMap(follow),
  }));
}
