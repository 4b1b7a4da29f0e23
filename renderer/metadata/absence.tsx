import { CircleHelp, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { act } from '../api/act.ts';
import { useEditsProblem, useKnowsEdits, useStatuses } from '../clusters/store.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Link } from '../ui/Link.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { Unknown } from '../ui/values.tsx';

interface Props {
  /** Undefined for all. */
  cluster: string | undefined;
  /** What to say when there truly is nothing. */
  children: ReactNode;
}

/** Stands in for a field with no value, which someone may have set if the governance topic is unread. */
export const NoValue = ({ cluster, children }: Props) =>
  useKnowsEdits(cluster) ? children : <Unknown why="The governance topic has not been read" />;

/** Stands in for an empty list of what the governance topic holds. */
export function NoEdits({ cluster, children }: Props) {
  const problem = useEditsProblem(cluster);
  const statuses = useStatuses(cluster);
  if (useKnowsEdits(cluster)) return children;
  const isDenied = problem?.retriable === false;
  return (
    <EmptyState
      icon={isDenied ? Lock : CircleHelp}
      title="The governance topic has not been read"
      action={
        <TaskButton
          task={() =>
            Promise.all(statuses.map((each) => act('governance.exchange', { cluster: each.cluster })))
          }
        >
          Read it now
        </TaskButton>
      }
    >
      What other people have written is unknown.{' '}
      {isDenied && (
        <>
          {problem.message}{' '}
          <Link className="link text-link" to={{ page: 'governance', cluster }}>
            See what to ask for
          </Link>
        </>
      )}
    </EmptyState>
  );
}
