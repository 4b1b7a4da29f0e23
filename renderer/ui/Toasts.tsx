import { X } from 'lucide-react';
import { create } from 'zustand';
import type { Problem } from '../../shared/problem.ts';
import type { Tone } from './Badge.tsx';
import { Button, IconButton } from './Button.tsx';
import { Notice } from './Notice.tsx';

interface Toast {
  tone: Tone;
  title: string;
  detail?: string;
  /** Until it is dismissed. */
  stays?: boolean;
  action?: { label: string; run: () => void };
}

const SHOWN_MS = 6000;
const useToasts = create<{ toasts: (Toast & { id: number })[] }>(() => ({ toasts: [] }));
let lastId = 0;

const dismiss = (id: number) =>
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));

export function showToast(toast: Toast): void {
  const id = ++lastId;
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts.slice(-2), { ...toast, id }] }));
  // A failure stays until it has been read.
  if (toast.tone !== 'danger' && !toast.stays) setTimeout(() => dismiss(id), SHOWN_MS);
}

export const clearToasts = () => useToasts.setState({ toasts: [] });

export const showProblem = ({ message, remedy }: Problem) =>
  showToast({ tone: 'danger', title: message, detail: remedy });

export function Toasts() {
  const { toasts } = useToasts();
  return (
    <div className="toasts">
      {toasts.map(({ id, tone, title, detail, action }) => (
        <Notice
          key={id}
          tone={tone}
          title={title}
          action={
            <span className="row tight" onClick={() => dismiss(id)}>
              {action && (
                <Button small onClick={action.run}>
                  {action.label}
                </Button>
              )}
              <IconButton small icon={X} label="Dismiss" />
            </span>
          }
        >
          {detail}
        </Notice>
      ))}
    </div>
  );
}
