import type { Cause } from '../../shared/desktop.ts';
import { parseId } from '../../shared/ids.ts';
import { isDialogOpen, navigate, routeOf, type Route } from '../shell/navigation.ts';
import { showToast } from '../ui/Toasts.tsx';

export function routeToCause({ cluster, entity, kind }: Cause): Route {
  const parsed = entity === null ? null : parseId(entity);
  return entity && parsed
    ? routeOf({ ...parsed, cluster, id: entity }, kind === 'quality' ? 'quality' : undefined)
    : { page: 'cluster', cluster };
}

export function followNotifications(): void {
  window.desktop.onOpenCause((cause) => {
    if (isDialogOpen()) showToast({ tone: 'neutral', title: 'The incident is under Alerts.' });
    else navigate(cause ? routeToCause(cause) : { page: 'alerts' });
  });
}
