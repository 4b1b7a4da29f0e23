import { canonicalId, parseId } from './ids.ts';

export const LINK_SCHEME = 'headwater';

/** By Kafka's own id, since each laptop has its own names for its connections. */
export interface LinkTarget {
  entity: string;
  clusterId: string | null;
  tab: string | null;
}

export function linkTo({ entity, clusterId, tab }: LinkTarget): string {
  const query = new URLSearchParams({ entity });
  if (clusterId && !parseId(entity)?.clusterId) query.set('cluster', clusterId);
  if (tab) query.set('tab', tab);
  return `${LINK_SCHEME}://open?${query.toString()}`;
}

export const isLink = (text: string): boolean => text.toLowerCase().startsWith(`${LINK_SCHEME}:`);

/** Any web page can send one, so a link only names a page: it cannot carry a query, an address or a change. */
export function parseLink(text: string): LinkTarget | null {
  const url = isLink(text) ? URL.parse(text) : null;
  const entity = url?.host === 'open' && canonicalId(url.searchParams.get('entity') ?? '');
  if (!url || !entity) return null;
  const tab = url.searchParams.get('tab');
  return {
    entity,
    clusterId: parseId(entity)?.clusterId ?? url.searchParams.get('cluster'),
    tab: tab && /^[a-z-]{1,32}$/.test(tab) ? tab : null,
  };
}
