import type { ReactNode } from 'react';
import { create } from 'zustand';
import { formatAge, formatCompact, formatCount } from '../../shared/format.ts';

const useNow = create(() => Date.now());
setInterval(() => useNow.setState(Date.now()), 5000);

/** "3 min ago", kept up to date, with the exact time on hover. */
export function Age({ time }: { time: string }) {
  const age = useNow(() => formatAge(time));
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {age}
    </time>
  );
}

export const Unknown = ({ why }: { why?: string }) => (
  <span className="muted" title={why}>
    unknown
  </span>
);

/** For a value that is known to be absent, as opposed to unknown. */
export const None = () => <span className="muted">–</span>;

/** A number that may be unknown. It never falls back to zero. */
export function Figure({ value, format }: { value: number | null; format: (value: number) => ReactNode }) {
  return value === null ? <Unknown /> : format(value);
}

/** A count in a narrow column. One that would be cut short, and so misread, is rounded instead. */
export const Count = ({ value, roundFrom = 1e8 }: { value: number; roundFrom?: number }) =>
  value < roundFrom ? formatCount(value) : <span title={formatCount(value)}>{formatCompact(value)}</span>;
