import { useMemo } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import { useQuery } from '../api/use-query.ts';
import { useClusters } from '../clusters/store.ts';
import type { Column } from '../ui/column.ts';
import { None } from '../ui/values.tsx';
import { QualityBadge } from './labels.tsx';

/** A column of badges, once any topic has a check. */
export function useQualityColumn(): Column<Entity>[] {
  const { data } = useQuery('quality.topics', { cluster: useClusters(({ scope }) => scope) });
  return useMemo(() => {
    const byTopic = new Map(data?.map((each) => [`${each.id} ${each.cluster}`, each]));
    function cell({ id, cluster }: Entity) {
      const quality = byTopic.get(`${id} ${cluster}`);
      return quality ? <QualityBadge quality={quality} /> : <None />;
    }
    return byTopic.size > 0 ? [{ id: 'quality', header: 'Quality', width: '112px', cell }] : [];
  }, [data]);
}
