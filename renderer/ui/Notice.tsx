import { CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/problem.ts';
import type { Tone } from './Badge.tsx';
import './feedback.css';
import { Age } from './values.tsx';

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  ok: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title: ReactNode;
  children?: ReactNode;
  action?: ReactNode;
  /** Spans the page, edge to edge. */
  banner?: boolean;
}

export function Notice({ tone = 'neutral', icon, title, children, action, banner }: NoticeProps) {
  const Icon = icon ?? ICONS[tone];
  return (
    <div
      className="notice"
      data-tone={tone}
      data-banner={banner || undefined}
      role={tone === 'danger' ? 'alert' : 'status'}
    >
      <Icon />
      <div className="notice-text">
        <span className="notice-title">{title}</span> <span className="notice-detail">{children}</span>
      </div>
      {action}
    </div>
  );
}

export function ProblemNotice({ problem, ...props }: { problem: Problem } & Omit<NoticeProps, 'title'>) {
  return (
    <Notice tone="danger" title={problem.message} {...props}>
      {problem.remedy}
    </Notice>
  );
}

type StaleProps = { problem: Problem; readAt: string | null } & Partial<NoticeProps>;

/** Says that a server could not be asked, and how old what is shown therefore is. */
export function StaleNotice({ problem, readAt, ...props }: StaleProps) {
  return (
    <Notice tone="warning" title={problem.message} {...props}>
      {problem.remedy}{' '}
      {readAt && (
        <>
          Showing what was read <Age time={readAt} />.
        </>
      )}
    </Notice>
  );
}
