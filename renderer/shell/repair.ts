import { describeRepair } from '../../shared/repair.ts';
import { clearToasts, showProblem, showToast } from '../ui/Toasts.tsx';

export async function repairDatabase(): Promise<void> {
  showToast({ tone: 'neutral', title: 'Checking the database…' });
  const reply = await window.desktop.repair();
  // They speak of the damage, or of the check.
  clearToasts();
  if (!reply.ok) return showProblem(reply.problem);
  const { title, details } = describeRepair(reply.value);
  showToast({
    tone: reply.value.incomplete.length > 0 ? 'warning' : 'neutral',
    title,
    detail: details.join(' '),
    stays: reply.value.repaired,
  });
}
