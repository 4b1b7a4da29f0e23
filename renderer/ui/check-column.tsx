import type { Column } from './column.ts';
import './table.css';

interface Checks<Row> {
  /** How much of the table is ticked. */
  extent: 'none' | 'some' | 'all';
  onAll: (ticked: boolean) => void;
  has: (row: Row) => boolean;
  nameOf: (row: Row) => string;
  onToggle: (row: Row, index: number, extend: boolean) => void;
}

export const checkColumn = <Row,>({ extent, onAll, has, nameOf, onToggle }: Checks<Row>): Column<Row> => ({
  id: 'selected',
  width: '30px',
  header: (
    <input
      type="checkbox"
      className="row-check"
      aria-label="Select all"
      checked={extent !== 'none'}
      ref={(box) => void (box && (box.indeterminate = extent === 'some'))}
      onChange={() => onAll(extent === 'none')}
    />
  ),
  cell: (row, index) => (
    <input
      type="checkbox"
      className="row-check"
      tabIndex={-1}
      aria-label={`Select ${nameOf(row)}`}
      checked={has(row)}
      readOnly
      onClick={(event) => {
        event.stopPropagation();
        // Otherwise the box keeps the focus, and the table's keys do nothing.
        event.currentTarget.closest<HTMLElement>('[role=grid]')?.focus({ preventScroll: true });
        onToggle(row, index, event.shiftKey);
      }}
    />
  ),
});
