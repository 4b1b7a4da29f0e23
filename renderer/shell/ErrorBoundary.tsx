import { Component, type ReactNode } from 'react';
import { toProblem, type Problem } from '../../shared/problem.ts';
import { Button } from '../ui/Button.tsx';
import { ProblemState } from '../ui/EmptyState.tsx';

/** Keeps a fault in one page from blanking the window. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { problem: Problem | null }> {
  override state = { problem: null as Problem | null };

  static getDerivedStateFromError(error: unknown) {
    return { problem: toProblem(error) };
  }

  override render() {
    const { problem } = this.state;
    if (!problem) return this.props.children;
    const retry = <Button onClick={() => this.setState({ problem: null })}>Try again</Button>;
    return <ProblemState problem={problem} action={retry} />;
  }
}
