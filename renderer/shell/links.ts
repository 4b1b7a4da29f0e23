import { parseId } from '../../shared/ids.ts';
import { parseLink } from '../../shared/links.ts';
import { fail, toProblem, unwrap } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { showProblem, showToast } from '../ui/Toasts.tsx';
import { isDialogOpen, navigate, routeOf, type Route } from './navigation.ts';

async function routeOfLink(link: string): Promise<Route> {
  const target = parseLink(link);
  const parsed = target && parseId(target.entity);
  if (!target || !parsed)
    fail(
      'bad-link',
      'This link is cut short, or is from a newer Headwater.',
      'Ask for it again, or search for the name.',
    );
  const { entity, clusterId, tab } = target;
  const clusters = unwrap(await api.call('clusters.list', {}));
  const cluster = clusters.find((each) => clusterId === null || each.clusterId === clusterId);
  if (!cluster)
    fail(
      'no-cluster',
      'This link is for a cluster that is not connected here.',
      'Connect it, and open the link again.',
    );
  return routeOf({ ...parsed, cluster: cluster.name, id: entity }, tab ?? undefined);
}

function go(route: Route): void {
  if (!isDialogOpen()) return navigate(route);
  showToast({
    tone: 'neutral',
    title: 'A link was opened.',
    action: { label: 'Go there', run: () => navigate(route) },
  });
}

export function followLinks(): void {
  window.desktop.onLink(
    (link) => void routeOfLink(link).then(go, (error: unknown) => showProblem(toProblem(error))),
  );
}
