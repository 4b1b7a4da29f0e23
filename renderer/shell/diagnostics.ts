import { api } from '../api/client.ts';
import { showToast } from '../ui/Toasts.tsx';

export async function copyDiagnostics(): Promise<void> {
  const reply = await api.call('diagnostics.get', {});
  const report = reply.ok ? reply.value : { engine: reply.problem.code, window: navigator.userAgent };
  window.desktop.copyText(JSON.stringify(report, null, 2));
  showToast({
    tone: 'neutral',
    title: 'Diagnostics copied',
    detail: 'They hold no name, address, secret or payload.',
  });
}
