import { CircleDashed, CloudOff, Lock, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Part } from '../../shared/contract/discovery.ts';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Loading, ProblemState } from '../ui/EmptyState.tsx';
import { PART_LABELS } from './parts.ts';
import { refresh } from './refresh.ts';
import { useStatuses } from './store.ts';

interface AbsenceProps {
  cluster: string | undefined;
  part: Part;
  /** What to say when there truly is nothing. */
  children: ReactNode;
}

/** Stands in for an empty list. It says "none" only if a broker was asked, and answered. */
export function Absence({ cluster, part, children }: AbsenceProps) {
  const statuses = useStatuses(cluster);
  const parts = statuses.flatMap(({ parts }) => parts.filter((each) => each.part === part));
  if (parts.some(({ syncedAt, problem }) => syncedAt && problem?.code !== 'acls-off')) return children;
  const problem = parts.find((each) => each.problem)?.problem;
  const retry = <Button onClick={() => void refresh(cluster)}>Refresh</Button>;
  if (problem?.code === 'acls-off' || problem?.code === 'denied') {
    return (
      <EmptyState icon={problem.code === 'denied' ? Lock : ShieldOff} title={problem.message} action={retry}>
        {problem.remedy}
      </EmptyState>
    );
  }
  // The banner above the page gives the cause.
  if (statuses.length > 0 && statuses.every((status) => status.problem))
    return (
      <EmptyState icon={CloudOff} title={`${PART_LABELS[part]} are unknown`} action={retry}>
        They have never been read, and will be once the cluster answers.
      </EmptyState>
    );
  if (problem) return <ProblemState problem={problem} action={retry} />;
  if (statuses.length === 0 || statuses.some(({ progress }) => progress))
    return <Loading>Reading the cluster…</Loading>;
  return (
    <EmptyState icon={CircleDashed} title={`${PART_LABELS[part]} have not been read yet`} action={retry} />
  );
}
