import { useQuery } from '../api/use-query.ts';
import { Badge } from '../ui/Badge.tsx';

export function AlertsBadge() {
  const count = useQuery('alerts.incidents', {}).data?.length;
  if (!count) return null;
  return (
    <Badge tone="danger" title="Open incidents">
      {count}
    </Badge>
  );
}
