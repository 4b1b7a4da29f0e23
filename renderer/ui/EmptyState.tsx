import { CircleAlert, CloudOff, Lock, SearchX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { Button } from './Button.tsx';
import './feedback.css';
import { Spinner } from './Spinner.tsx';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps) {
  return (
    <div className="empty-state">
      <span className="empty-state-icon">
        <Icon />
      </span>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

/** For a list that has rows, none of which passes its filter. */
export const NoMatch = ({ noun, onClear }: { noun: string; onClear: () => void }) => (
  <EmptyState
    icon={SearchX}
    title={`No ${noun} matches`}
    action={<Button onClick={onClear}>Clear the filter</Button>}
  />
);

/** Stands where the content would be, and says why it is not there. */
export function ProblemState({ problem, action }: { problem: Problem; action?: ReactNode }) {
  const icon = problem.code === 'denied' ? Lock : problem.retriable ? CloudOff : CircleAlert;
  return (
    <EmptyState icon={icon} title={problem.message} action={action}>
      {problem.remedy}
    </EmptyState>
  );
}

/** Fades in late, so that a quick answer never flashes it. */
export function Loading({ children = 'Loading…' }: { children?: ReactNode }) {
  return (
    <div className="loading" role="status">
      <Spinner />
      {children}
    </div>
  );
}

/** What a query without data shows. */
export const Pending = ({ problem }: { problem: Problem | null }) =>
  problem ? <ProblemState problem={problem} /> : <Loading />;
