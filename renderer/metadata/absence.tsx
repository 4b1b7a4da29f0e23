import { CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import { useKnowsEdits } from '../clusters/store.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Unknown } from '../ui/values.tsx';

interface Props {
  cluster: string;
  /** What to say when there truly is nothing. */
  children: ReactNode;
}

/** Stands in for a field with no value, which someone may have set if the governance topic is unread. */
export const NoValue = ({ cluster, children }: Props) =>
  useKnowsEdits(cluster) ? children : <Unknown why="The governance topic has not been read" />;

/** Stands in for an empty list of what the governance topic holds. */
export const NoEdits = ({ cluster, children }: Props) =>
  useKnowsEdits(cluster) ? (
    children
  ) : (
    <EmptyState icon={CircleHelp} title="The governance topic has not been read">
      What other people have written is unknown.
    </EmptyState>
  );
