import { ChevronRight, ChevronUp } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import './sensitivity.css';

interface Props<Row> {
  rows: Row[];
  isPossible: (row: Row) => boolean;
  /** Words for the button, from the rows that it folds. */
  describe: (possible: Row[]) => string;
  children: (shown: Row[]) => ReactNode;
}

/** Guesses far outnumber what is known, so they wait behind a button that counts them. */
export function FoldPossible<Row>({ rows, isPossible, describe, children }: Props<Row>) {
  const [isOpen, setIsOpen] = useState(false);
  const possible = rows.filter(isPossible);
  const shown = isOpen ? rows : rows.filter((row) => !isPossible(row));
  return (
    <div className="fold-possible">
      {shown.length > 0 && children(shown)}
      {possible.length > 0 && (
        <Button
          small
          variant="ghost"
          icon={isOpen ? ChevronUp : ChevronRight}
          aria-expanded={isOpen}
          onClick={() => setIsOpen(!isOpen)}
        >
          {describe(possible)}
        </Button>
      )}
    </div>
  );
}
