import { useCallback, useEffect, useState } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';

const EVERY_MS = 15_000;

/** Surveys a topic now, and again for as long as its screen is open. The queries show the result. */
export function useSurvey(
  cluster: string,
  topic: string,
): { problem: Problem | null; again: () => Promise<void> } {
  const [problem, setProblem] = useState<Problem | null>(null);
  const again = useCallback(async () => {
    const reply = await api.call('producers.refresh', { cluster, topic });
    setProblem(reply.ok ? null : reply.problem);
  }, [cluster, topic]);

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    let open = true;
    async function round(): Promise<void> {
      if (!document.hidden) await again();
      if (open) timer = setTimeout(() => void round(), EVERY_MS);
    }
    void round();
    return () => {
      open = false;
      clearTimeout(timer);
    };
  }, [again]);

  return { problem, again };
}
