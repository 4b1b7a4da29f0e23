import { useRef } from 'react';
import { OfflineNotices } from '../clusters/OfflineNotices.tsx';
import { useClusters } from '../clusters/store.ts';
import { RequestLogNotices } from '../request-log/RequestLogNotices.tsx';
import { DialogHost } from '../ui/DialogHost.tsx';
import { Button } from '../ui/Button.tsx';
import { Loading, ProblemState } from '../ui/EmptyState.tsx';
import { useLanding } from '../ui/focus.ts';
import { Toasts } from '../ui/Toasts.tsx';
import { runCommand, usePalette } from './commands.ts';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { useRoute, type Route } from './navigation.ts';
import { pageAt } from './pages.tsx';
import { Palette } from './Palette.tsx';
import './shell.css';
import { Sidebar } from './Sidebar.tsx';

export function App() {
  const clusters = useClusters((state) => state.clusters);
  const problem = useClusters((state) => state.problem);
  const paletteOpen = usePalette(({ open }) => open);
  const wanted = useRoute();
  const route: Route = clusters?.length === 0 ? { page: 'connect' } : wanted;
  const pageKey = JSON.stringify({ ...route, tab: undefined });
  const main = useRef<HTMLElement>(null);
  useLanding(main, clusters && pageKey);
  if (!clusters && problem)
    return (
      <div className="app">
        {problem.code === 'database-damaged' ? (
          <ProblemState
            problem={problem}
            action={<Button onClick={() => runCommand('repair')}>Repair</Button>}
          />
        ) : (
          <ProblemState problem={problem} />
        )}
        <Toasts />
      </div>
    );

  return (
    <div className="app">
      <Sidebar route={route} clusters={clusters} />
      <main ref={main} tabIndex={-1}>
        <RequestLogNotices />
        <OfflineNotices route={route} />
        {clusters ? <ErrorBoundary key={pageKey}>{pageAt(route)}</ErrorBoundary> : <Loading />}
      </main>
      {paletteOpen && <Palette />}
      <DialogHost />
      <Toasts />
    </div>
  );
}
