// A scan goes on while its findings are followed to other pages.
import { create } from 'zustand';
import { plural } from '../../shared/format.ts';
import { isCovered } from '../../shared/metadata/pii.ts';
import { toProblem, type Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { showToast } from '../ui/Toasts.tsx';

interface ScanState {
  running: { cluster: string; done: number; total: number; stop: () => void } | null;
  /** Of the last scan: why it failed, or why its findings are not shared. */
  problems: Problem[];
}

export const useScan = create<ScanState>(() => ({ running: null, problems: [] }));

/** Scans one cluster after another. With no topics, all of theirs. */
export async function startScan(clusters: string[], topics: string[] = []): Promise<void> {
  if (useScan.getState().running) return;
  const stopping = new AbortController();
  const stop = () => stopping.abort();
  const problems: Problem[] = [];
  let [tried, covered, open] = [0, 0, 0];
  for (const cluster of clusters) {
    if (stopping.signal.aborted) break;
    useScan.setState({ running: { cluster, done: 0, total: 0, stop }, problems: [] });
    try {
      for await (const item of api.stream('pii.scan', { cluster, topics }, stopping.signal)) {
        tried += Number(item.coverage !== null);
        covered += Number(item.coverage !== null && isCovered(item.coverage));
        open += item.findings.filter(({ state }) => state === 'open').length;
        if (item.unshared) problems.push(item.unshared);
        useScan.setState({ running: { cluster, done: item.done, total: item.total, stop } });
      }
    } catch (error) {
      const problem = toProblem(error);
      problems.push({ ...problem, message: `${cluster} was not scanned. ${problem.message}` });
    }
  }
  useScan.setState({ running: null, problems });
  if (tried === 0) return;
  showToast({
    tone: covered === tried ? 'ok' : 'neutral',
    title: `${stopping.signal.aborted ? 'Stopped after' : 'Scanned'} ${plural(tried, 'topic')}`,
    detail: `${plural(open, 'finding')} to review.${covered < tried ? ` Not covered: ${plural(tried - covered, 'topic')}.` : ''}`,
  });
}
