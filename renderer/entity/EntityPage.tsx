import { parseId } from '../../shared/ids.ts';
import { useQuery } from '../api/use-query.ts';
import { iconOf } from '../catalog/kinds.ts';
import { navigate } from '../shell/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { EntityFrame, Overview } from './EntityFrame.tsx';

/** For what has metadata but no page of its own, such as a payload field or a team. */
export function EntityPage({ cluster, id, tab }: { cluster: string; id: string; tab?: string }) {
  const { data, problem } = useQuery('entities.get', { cluster, entity: id });
  const { kind = 'entity', name = id } = parseId(id) ?? {};
  const whole = kind === 'field' ? parseId(id.slice(0, id.indexOf('#'))) : null;
  const openTopic = whole?.kind === 'topic' && (
    <Button onClick={() => navigate({ page: 'topic', cluster, name: whole.name })}>Open its topic</Button>
  );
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
              <EmptyState icon={iconOf(kind)} title={name} action={openTopic}>
                Headwater knows this {kind} only from what people wrote about it.
              </EmptyState>
            </Overview>
          ),
        },
      ]}
    />
  );
}
