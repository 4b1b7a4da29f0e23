import { useState } from 'react';

/** The outcome of trying a form's values. It goes once they change, since it would say nothing of the new ones. */
export function useOutcome<Outcome>(values: object) {
  const about = JSON.stringify(values);
  const [last, setLast] = useState<{ about: string; outcome: Outcome }>();
  return [
    last?.about === about ? last.outcome : undefined,
    (outcome: Outcome) => setLast({ about, outcome }),
  ] as const;
}
