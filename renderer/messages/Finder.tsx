import { ChevronDown, ChevronUp, Search } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { formatCount } from '../../shared/format.ts';
import { IconButton } from '../ui/Button.tsx';
import { Input } from '../ui/inputs.tsx';
import type { JsonTree } from './json-tree.ts';

const MAX_MATCHES = 10_000;
/** In a larger payload a search takes long enough to be felt, so it waits for a pause in the typing. */
const INSTANT_CHARS = 300_000;
const TYPING_MS = 250;

/** A search of one payload's names and values. */
export function useFinder(tree: JsonTree | null, text: string) {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_MS);
    return () => clearTimeout(timer);
  }, [text]);
  const wanted = tree && tree.json.length > INSTANT_CHARS ? settled : text;
  const matches = useMemo(() => (tree && wanted ? tree.find(wanted, MAX_MATCHES) : []), [tree, wanted]);
  const [place, setPlace] = useState({ wanted, index: 0 });
  const index = place.wanted === wanted && place.index < matches.length ? place.index : 0;
  return {
    wanted,
    index,
    count: matches.length,
    foundAt: matches[index],
    step: (by: number) => setPlace({ wanted, index: (index + by + matches.length) % matches.length || 0 }),
  };
}

interface FinderProps {
  text: string;
  onText: (text: string) => void;
  finder: ReturnType<typeof useFinder>;
  /** Only the payload's start is at hand. */
  cut: boolean;
}

export function Finder({ text, onText, finder: { wanted, index, count, step }, cut }: FinderProps) {
  return (
    <span className="finder row tight grow">
      <Search />
      <Input
        aria-label="Find in this record"
        placeholder="Find a name or value"
        maxLength={1000}
        value={text}
        onChange={(event) => onText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === 'Enter') step(event.shiftKey ? -1 : 1);
          else if (event.key === 'Escape' && text) onText('');
          else if (event.key === 'ArrowDown')
            event.currentTarget.closest('aside')?.querySelector<HTMLElement>('[role=tree]')?.focus();
          else return;
          event.preventDefault();
        }}
      />
      <span className="muted figure" role="status">
        {wanted && count === 0 && (cut ? 'Not in this part' : 'No match')}
        {count > 0 &&
          `${formatCount(index + 1)} of ${formatCount(count)}${cut || count === MAX_MATCHES ? '+' : ''}`}
      </span>
      {count > 1 && (
        <>
          <IconButton small icon={ChevronUp} label="Previous match" onClick={() => step(-1)} />
          <IconButton small icon={ChevronDown} label="Next match" onClick={() => step(1)} />
        </>
      )}
    </span>
  );
}
