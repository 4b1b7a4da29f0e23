import type { ReactNode } from 'react';
import './act.css';

/** With a null fraction, the bar only shows that work goes on. */
export const Progress = ({ fraction, children }: { fraction: number | null; children: ReactNode }) => (
  <div className="act-progress" role="status">
    <progress value={fraction ?? undefined} aria-label="Progress" />
    <span className="soft figure">{children}</span>
  </div>
);
