import { useEffect, useState, type ComponentType, type ReactNode } from 'react';
import { create } from 'zustand';
import { problem } from '../../shared/problem.ts';
import { ProblemState } from '../ui/EmptyState.tsx';

const UNREAD = problem(
  'code-unread',
  'A part of Headwater could not be read from the disk.',
  'This happens when it is updated or moved while it is open. Quit it and start it again.',
);

/**
 * A screen, or a large part of one, whose code is loaded when it is first shown. React's `lazy` would hold it back
 * for 300 ms after a fallback, where reading it from the disk takes a tenth of that.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  meanwhile: ReactNode = null,
) {
  const useLoaded = create<{ Screen?: ComponentType<Props> }>(() => ({}));
  return function OnDemand(props: Props) {
    const { Screen } = useLoaded();
    const [hasFailed, setHasFailed] = useState(false);
    useEffect(() => {
      if (Screen) return;
      load().then(
        (Screen) => useLoaded.setState({ Screen }),
        (error: unknown) => {
          reportError(error);
          setHasFailed(true);
        },
      );
    }, [Screen]);
    if (Screen) return <Screen {...props} />;
    return hasFailed ? <ProblemState problem={UNREAD} /> : meanwhile;
  };
}
