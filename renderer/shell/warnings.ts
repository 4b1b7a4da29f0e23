import { api } from '../api/client.ts';
import { showProblem } from '../ui/Toasts.tsx';

const REPEAT_AFTER_MS = 10 * 60_000;

/** No screen can ask about these: only a read finds that a record's schema cannot be had, and only a write a full disk. */
const SHOWN = ['masks-unknown', 'disk-full'];

export function showWarnings(): void {
  const shownAtMs = new Map<string, number>();
  api.subscribe((event) => {
    if (event.type !== 'warning' || !SHOWN.includes(event.problem.code)) return;
    const { message } = event.problem;
    if (Date.now() - (shownAtMs.get(message) ?? 0) < REPEAT_AFTER_MS) return;
    shownAtMs.set(message, Date.now());
    showProblem(event.problem);
  });
}
