import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useId, useRef, useState, type KeyboardEvent, type MouseEvent } from 'react';
import { onFirstClick } from './first-click.ts';
import { arranged, useTableLayout, type Sort } from './table-layout.ts';
import './table.css';
import { TableHead } from './TableHead.tsx';
import type { Column } from './column.ts';
import { useWidth } from './use-width.ts';

export const ROW_HEIGHT_PX = 28;
/** Of a cell's monospaced text. */
export const CHAR_PX = 7.3;
const HEADER_HEIGHT_PX = 30;
const ROW_PADDING_PX = 16;
const SCROLLBAR_PX = 10;

export interface TableProps<Row> {
  /** Also what its columns' widths are remembered by. */
  label: string;
  /** Its columns mean something else each time, so nothing about them is remembered. */
  transient?: boolean;
  columns: Column<Row>[];
  rowCount: number;
  /** Undefined for a row that is still loading. */
  rowAt: (index: number) => Row | undefined;
  sort?: Sort;
  onSort?: (sort: Sort) => void;
  /** On a click or Enter. */
  onOpen?: (row: Row) => void;
  /** When the arrow keys reach a row. */
  onMove?: (row: Row) => void;
  /** On Space. */
  onToggle?: (row: Row, index: number) => void;
  isSelected?: (row: Row) => boolean;
  /** Told the first and last row in or near view. */
  onRange?: (first: number, last: number) => void;
  /** The table goes back to its first row when this changes. */
  orderKey?: string;
  /** The row that the arrow keys start from. */
  initialCursor?: number;
  /** Moves the cursor to this row and shows it, when a row is chosen elsewhere. */
  cursorAt?: number;
  onCursor?: (index: number) => void;
  initialScrollPx?: number;
  onScroll?: (scrollPx: number) => void;
  /** Grows with its rows up to this many, for a table inside a scrolling page. Otherwise it fills its parent. */
  maxRows?: number;
}

const minWidthOf = <Row,>(columns: Column<Row>[]) =>
  columns.reduce((sum, { width }) => sum + Number(/(\d+)px/.exec(width)?.[1] ?? 0), ROW_PADDING_PX);

function columnsThatFit<Row>(
  columns: Column<Row>[],
  widthPx: number,
  sortedBy: string | undefined,
): Column<Row>[] {
  const spare = columns.findLastIndex(({ id, optional }) => optional && id !== sortedBy);
  if (spare < 0 || minWidthOf(columns) + SCROLLBAR_PX <= widthPx) return columns;
  return columnsThatFit(columns.toSpliced(spare, 1), widthPx, sortedBy);
}

/** Gives a cell that is cut short its whole text as a tooltip. */
function titleIfCut({ target }: MouseEvent): void {
  const cell = (target as Element).closest<HTMLElement>('[role=gridcell]');
  if (cell) cell.title = cell.scrollWidth > cell.clientWidth ? cell.textContent : '';
}

/** A virtualised table: only the rows in view exist in the page. */
export function Table<Row>(props: TableProps<Row>) {
  const { label, rowCount, rowAt, onOpen, onRange, onCursor, maxRows, orderKey } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const layout = useTableLayout(label, props.transient);
  const columns = columnsThatFit(
    arranged(props.columns, layout),
    useWidth(scroller) ?? Infinity,
    props.sort?.by,
  );
  const [cursor, setCursor] = useState(props.initialCursor ?? 0);
  useEffect(() => onCursor?.(cursor), [cursor, onCursor]);
  const active = Math.min(cursor, rowCount - 1);
  const virtualizer = useVirtualizer({
    count: rowCount,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT_PX,
    // A drag of the scroll bar draws all of them anew in each frame.
    overscan: 4,
    initialOffset: props.initialScrollPx,
    scrollMargin: HEADER_HEIGHT_PX,
    scrollPaddingStart: HEADER_HEIGHT_PX,
  });
  const items = virtualizer.getVirtualItems();
  const first = items[0]?.index;
  const last = items.at(-1)?.index;
  useEffect(() => {
    if (first !== undefined && last !== undefined) onRange?.(first, last);
  }, [first, last, onRange]);

  const { cursorAt } = props;
  useEffect(() => {
    if (cursorAt === undefined) return;
    setCursor(cursorAt);
    virtualizer.scrollToIndex(cursorAt);
  }, [cursorAt, virtualizer]);

  const shownOrder = useRef(orderKey);
  useEffect(() => {
    if (shownOrder.current === orderKey) return;
    shownOrder.current = orderKey;
    setCursor(0);
    scroller.current?.scrollTo({ top: 0 });
  }, [orderKey]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return;
    const page = Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT_PX) - 2;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -rowCount, End: rowCount }[
      event.key
    ];
    const index = Math.max(0, Math.min(rowCount - 1, active + (step ?? 0)));
    const row = rowAt(index);
    if (step !== undefined) {
      setCursor(index);
      virtualizer.scrollToIndex(index);
      if (row) props.onMove?.(row);
    } else if (event.key === 'Enter' && row) onOpen?.(row);
    else if (event.key === ' ' && row) props.onToggle?.(row, index);
    else return;
    event.preventDefault();
  }

  const gridTemplateColumns = columns.map(({ width }) => width).join(' ');
  const minWidth = minWidthOf(columns);
  const activeInView = items.some(({ index }) => index === active);
  return (
    <div
      ref={scroller}
      className="table"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rowCount + 1}
      aria-activedescendant={activeInView ? `${id}-${active}` : undefined}
      style={maxRows ? { flex: 'none', maxHeight: HEADER_HEIGHT_PX + maxRows * ROW_HEIGHT_PX } : undefined}
      onKeyDown={onKeyDown}
      onScroll={(event) => props.onScroll?.(event.currentTarget.scrollTop)}
    >
      <TableHead
        all={props.columns}
        shown={columns}
        layout={layout}
        style={{ gridTemplateColumns, minWidth }}
        sort={props.sort}
        onSort={props.onSort}
      />
      <div
        role="rowgroup"
        onMouseOver={titleIfCut}
        style={{ height: rowCount * ROW_HEIGHT_PX, paddingTop: (first ?? 0) * ROW_HEIGHT_PX, minWidth }}
      >
        {items.map(({ index }) => {
          const row = rowAt(index);
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              className="table-row"
              role="row"
              aria-rowindex={index + 2}
              aria-selected={row && props.isSelected?.(row)}
              data-active={index === active || undefined}
              style={{ gridTemplateColumns }}
              onClickCapture={() => setCursor(index)}
              onClick={onFirstClick(() => {
                if (row && window.getSelection()?.isCollapsed !== false) onOpen?.(row);
              })}
            >
              {columns.map((column) => (
                <div key={column.id} role="gridcell" data-numeric={column.numeric}>
                  {row && column.cell(row, index)}
                </div>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
