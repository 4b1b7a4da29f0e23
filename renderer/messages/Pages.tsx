import { ChevronLeft, ChevronRight } from 'lucide-react';
import { formatCount } from '../../shared/format.ts';
import { IconButton } from '../ui/Button.tsx';

/** Chromium cannot lay out millions of rows in one scroller, and measuring them holds up the page. */
const PAGE_ROWS = 250_000;

/** The page that holds a row. */
export function pageAround(index: number, total: number): { first: number; count: number } {
  const first = PAGE_ROWS * Math.floor(Math.max(0, Math.min(index, total - 1)) / PAGE_ROWS);
  return { first, count: Math.min(PAGE_ROWS, total - first) };
}

interface PagesProps {
  unit: 'Lines' | 'Rows';
  first: number;
  total: number;
  onTurn: (first: number) => void;
}

export function Pages({ unit, first, total, onTurn }: PagesProps) {
  if (total <= PAGE_ROWS) return null;
  const end = Math.min(total, first + PAGE_ROWS);
  return (
    <div className="footnote row tight figure">
      <span className="grow">
        {unit} {formatCount(first + 1)} to {formatCount(end)} of {formatCount(total)}
      </span>
      <IconButton
        small
        icon={ChevronLeft}
        label="Previous page"
        disabled={first === 0}
        onClick={() => onTurn(first - PAGE_ROWS)}
      />
      <IconButton
        small
        icon={ChevronRight}
        label="Next page"
        disabled={end === total}
        onClick={() => onTurn(end)}
      />
    </div>
  );
}
