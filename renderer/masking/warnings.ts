import { api } from '../api/client.ts';
import { showProblem } from '../ui/Toasts.tsx';

const REPEAT_AFTER_MS = 10 * 60_000;

/** Only a read can find that a record's own schema cannot be had, so the list of masks does not say it. */
export function warnOfUnknownMasks(): void {
  const shownAtMs = new Map<string, number>();
  api.subscribe((event) => {
    if (event.type !== 'warning' || event.problem.code !== 'masks-unknown') return;
    const { message } = event.problem;
    if (Date.now() - (shownAtMs.get(message) ?? 0) < REPEAT_AFTER_MS) return;
    shownAtMs.set(message, Date.now());
    showProblem(event.problem);
  });
}
