import { parseId } from '../../shared/ids.ts';
import { useQuery } from '../api/use-query.ts';
import { iconOf } from '../catalog/kinds.ts';
import { FieldOverview } from '../schemas/FieldOverview.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { EntityFrame, Overview } from './EntityFrame.tsx';

/** For what has metadata but no page of its own, such as a payload field or a team. */
export function EntityPage({ cluster, id, tab }: { cluster: string; id: string; tab?: string }) {
  const { data, problem } = useQuery('entities.get', { cluster, entity: id });
  const { kind = 'entity', name = id } = parseId(id) ?? {};
  const whole = kind === 'field' ? parseId(id.slice(0, id.indexOf('#'))) : null;
  return (
    <EntityFrame
      {...{ cluster, kind, name, tab, problem }}
      entity={data}
      tabs={(entity) => [
        {
          id: 'overview',
          label: 'Overview',
          content: (
            <Overview entity={entity}>
              {whole?.kind === 'topic' ? (
                <FieldOverview entity={entity} topic={whole.name} />
              ) : (
                <EmptyState icon={iconOf(kind)} title={name}>
                  Headwater knows this {kind} only from what people wrote about it.
                </EmptyState>
              )}
            </Overview>
          ),
        },
      ]}
    />
  );
}
