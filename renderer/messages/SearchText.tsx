import { useEffect, useState } from 'react';
import { Filter } from '../ui/inputs.tsx';
import type { Change, Settings } from './settings.ts';

const TYPING_MS = 350;

/** The text to search for, applied after a pause in the typing, and where to look for it. */
export function SearchText({
  settings: { contains, anywhere },
  onChange,
}: {
  settings: Settings;
  onChange: Change;
}) {
  const [typed, setTyped] = useState(contains);
  const [applied, setApplied] = useState(contains);
  if (applied !== contains) {
    setApplied(contains);
    if (contains === '') setTyped('');
  }
  useEffect(() => {
    if (typed === contains) return;
    const timer = setTimeout(() => onChange({ contains: typed }), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed, contains, onChange]);
  const label = anywhere ? 'Record contains' : 'Value contains';
  return (
    <span className="search-text">
      <Filter label={label} placeholder={`${label}…`} value={typed} onChange={setTyped} />
      <button
        type="button"
        className="button"
        aria-pressed={anywhere}
        title="Also search the key and the headers"
        onClick={() => onChange({ anywhere: !anywhere })}
      >
        Anywhere
      </button>
    </span>
  );
}
