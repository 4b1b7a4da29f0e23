import { create } from 'zustand';
import { formatAge } from '../../shared/format.ts';

const useNow = create(() => Date.now());
setInterval(() => useNow.setState(Date.now()), 5000);

/** "3 min ago", kept up to date, with the exact time on hover. */
export function Age({ time }: { time: string }) {
  useNow();
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {formatAge(time)}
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
export function Figure({ value, format }: { value: number | null; format: (value: number) => string }) {
  return value === null ? <Unknown /> : format(value);
}
