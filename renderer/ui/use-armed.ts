import { useEffect, useState } from 'react';

const ARM_AFTER_MS = 400;

/** Whether a plan has shown long enough to be confirmed, so that a double click on Preview cannot do both. */
export function useArmed(plan: object | null): boolean {
  const [armed, setArmed] = useState<object | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(plan), ARM_AFTER_MS);
    return () => clearTimeout(timer);
  }, [plan]);
  return armed === plan;
}
