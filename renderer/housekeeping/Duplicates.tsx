import { CircleCheck } from 'lucide-react';
import { useQuery } from '../api/use-query.ts';
import { AppLink, TeamLink } from '../apps/labels.tsx';
import { NoEdits } from '../metadata/absence.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Scroll } from '../ui/layout.tsx';

export function Duplicates({ cluster }: { cluster: string }) {
  const { data, problem } = useQuery('pipelines.duplicates', { cluster });
  if (!data) return <Pending problem={problem} />;
  if (data.length === 0)
    return (
      <NoEdits cluster={cluster}>
        <EmptyState icon={CircleCheck} title="No two known pipelines look alike">
          Applications show here when they have the same inputs, and their outputs are the same, have the same
          fields or are named alike.
        </EmptyState>
      </NoEdits>
    );
  return (
    <Scroll>
      <Card>
        <ul className="card-list" aria-label="Duplicate pipelines">
          {data.map(({ inputs, pipelines, why }) => (
            <li key={pipelines.map(({ id }) => id).join()}>
              <div className="grow">
                {pipelines.map(({ id, name, owner, outputs }) => (
                  <p key={id}>
                    <span className="soft">{inputs.join(', ')} → </span>
                    <strong>
                      <AppLink cluster={cluster} name={name} />
                    </strong>
                    <span className="soft"> → {outputs.join(', ')}</span>
                    {owner && (
                      <span className="muted">
                        {' '}
                        · <TeamLink cluster={cluster} name={owner} />
                      </span>
                    )}
                  </p>
                ))}
                <p className="muted">{why}</p>
              </div>
            </li>
          ))}
        </ul>
      </Card>
    </Scroll>
  );
}
