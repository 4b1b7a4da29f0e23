import { ArrowDown, ArrowUp, EllipsisVertical } from 'lucide-react';
import { useLayoutEffect, useRef, useState, type CSSProperties, type PointerEvent } from 'react';
import { Button } from './Button.tsx';
import { Popover } from './Popover.tsx';
import type { Column } from './column.ts';
import { arranged, nameOf, NARROWEST_PX, type Sort, type TableLayout } from './table-layout.ts';

const WIDEST_ON_SLIDER_PX = 640;

type Heading = Omit<Column<never>, 'cell'>;

interface TableHeadProps {
  /** Those that are hidden too. */
  all: Heading[];
  shown: Heading[];
  layout: TableLayout;
  style: CSSProperties;
  sort: Sort | undefined;
  onSort: ((sort: Sort) => void) | undefined;
}

function Title({ column, sort, onSort }: { column: Heading } & Pick<TableHeadProps, 'sort' | 'onSort'>) {
  if (!column.sortable || !onSort) return column.header;
  const sorted = sort?.by === column.id ? sort : undefined;
  const Arrow = sorted?.descending ? ArrowDown : ArrowUp;
  const next = { by: column.id, descending: sorted ? !sorted.descending : Boolean(column.numeric) };
  return (
    <button type="button" onClick={() => onSort(next)}>
      {column.header}
      {sorted && <Arrow />}
    </button>
  );
}

type ArrangerProps = Pick<TableHeadProps, 'all' | 'layout'> & {
  measure: () => Map<string, number | undefined>;
};

function Arranger({ all, layout, measure }: ArrangerProps) {
  const [drawn, setDrawn] = useState(measure);
  useLayoutEffect(() => setDrawn(measure()), [measure]);
  const named = all.filter(nameOf);
  const ticked = arranged(named, layout).map(({ id }) => id);
  return (
    <div className="table-arranger">
      {named.map((column) => {
        const isTicked = ticked.includes(column.id);
        const widthPx = drawn.has(column.id) ? (layout.widths[column.id] ?? drawn.get(column.id)) : undefined;
        return (
          <div key={column.id} className="row">
            <label className="row grow">
              <input
                type="checkbox"
                className="row-check"
                checked={isTicked}
                disabled={isTicked && ticked.length === 1}
                onChange={() =>
                  layout.show(
                    named,
                    isTicked ? ticked.filter((id) => id !== column.id) : [...ticked, column.id],
                  )
                }
              />
              <span className="truncate">{nameOf(column)}</span>
            </label>
            {isTicked && widthPx === undefined && <span className="muted">no room</span>}
            {isTicked && widthPx !== undefined && (
              <input
                type="range"
                aria-label={`Width of ${nameOf(column)}`}
                min={NARROWEST_PX}
                max={WIDEST_ON_SLIDER_PX}
                step={8}
                value={widthPx}
                onChange={({ target }) => layout.resize({ [column.id]: target.valueAsNumber })}
              />
            )}
          </div>
        );
      })}
      <Button small onClick={layout.reset}>
        Reset the columns
      </Button>
    </div>
  );
}

export function TableHead({ all, shown, layout, style, sort, onSort }: TableHeadProps) {
  const row = useRef<HTMLDivElement>(null);
  const boxOf = (id: string) =>
    row.current?.children[shown.findIndex((each) => each.id === id)]?.getBoundingClientRect();

  function drag(id: string, { currentTarget, pointerId, clientX }: PointerEvent): void {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const at = shown.findIndex((each) => each.id === id);
    // Left to stretch, the columns before it would move its edge away from the pointer.
    const before = shown.slice(0, at).filter(({ width }) => width.includes('fr'));
    layout.resize({
      ...Object.fromEntries(before.map((each) => [each.id, boxOf(each.id)?.width ?? 0])),
      [id]: clientX - (boxOf(id)?.left ?? 0),
    });
  }

  const arrange = (
    <button type="button" className="table-arrange" aria-label="Arrange the table" title="Arrange the table">
      <EllipsisVertical />
    </button>
  );
  return (
    <div ref={row} className="table-head" role="row" aria-rowindex={1} style={style}>
      {shown.map((column) => (
        <div
          key={column.id}
          role="columnheader"
          data-numeric={column.numeric}
          title={column.hint}
          aria-sort={sort?.by === column.id ? (sort.descending ? 'descending' : 'ascending') : undefined}
        >
          <Title column={column} sort={sort} onSort={onSort} />
          {nameOf(column) && (
            <span
              className="column-edge"
              onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
              onPointerMove={(event) => drag(column.id, event)}
            />
          )}
        </div>
      ))}
      <span role="columnheader">
        <Popover label="Arrange the table" trigger={arrange}>
          <Arranger
            all={all}
            layout={layout}
            measure={() => new Map(shown.map(({ id }) => [id, boxOf(id)?.width]))}
          />
        </Popover>
      </span>
    </div>
  );
}
