import type { Cause } from '../../shared/desktop.ts';
import { parseId } from '../../shared/ids.ts';
import { navigate, routeOf, type Route } from '../shell/navigation.ts';
import { showToast } from '../ui/Toasts.tsx';

export function routeToCause({ cluster, entity, kind }: Cause): Route {
  const parsed = entity === null ? null : parseId(entity);
  return entity && parsed
    ? routeOf({ ...parsed, cluster, id: entity }, kind === 'quality' ? 'quality' : undefined)
    : { page: 'cluster', cluster };
}

export function followNotifications(): void {
  window.desktop.onOpenCause((cause) => {
    // Leaving the page would drop what was typed in an open dialog.
    if (document.querySelector('.dialog:not(.palette)'))
      showToast({ tone: 'neutral', title: 'The incident is under Alerts.' });
    else navigate(cause ? routeToCause(cause) : { page: 'alerts' });
  });
}
