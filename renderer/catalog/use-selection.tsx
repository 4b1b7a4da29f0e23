import { useState } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import { toProblem } from '../../shared/problem.ts';
import { checkColumn } from '../ui/check-column.tsx';
import { useEscape } from '../ui/focus.ts';
import { showProblem } from '../ui/Toasts.tsx';

interface Source<Row> {
  total: number | undefined;
  orderKey: string;
  fetchRows: (range: { offset?: number; limit?: number }) => Promise<Row[]>;
}

const keyOf = ({ cluster, id }: Entity) => `${id} ${cluster}`;

/** The ticked rows of a list. They stay ticked while the filter changes, so that a set can be gathered. */
export function useSelection<Row extends Entity>({ total, orderKey, fetchRows }: Source<Row>) {
  const [selected, setSelected] = useState(new Map<string, Entity>());
  const [anchor, setAnchor] = useState<{ index: number; orderKey: string }>();
  const has = (row: Row) => selected.has(keyOf(row));
  const clear = () => setSelected(new Map());
  useEscape(selected.size > 0 ? clear : undefined);

  function mark(rows: Row[], ticked: boolean): void {
    setSelected((before) => {
      const after = new Map(before);
      for (const row of rows) {
        if (ticked) after.set(keyOf(row), row);
        else after.delete(keyOf(row));
      }
      return after;
    });
  }

  const markRange = (range: Parameters<typeof fetchRows>[0], ticked: boolean) =>
    fetchRows(range).then(
      (rows) => mark(rows, ticked),
      (error: unknown) => showProblem(toProblem(error)),
    );

  function toggle(row: Row, index: number, extend = false): void {
    setAnchor({ index, orderKey });
    // After a sort or a filter, the anchor's place is another row's.
    if (!extend || anchor?.orderKey !== orderKey) return mark([row], !has(row));
    void markRange(
      { offset: Math.min(anchor.index, index), limit: Math.abs(anchor.index - index) + 1 },
      !has(row),
    );
  }

  const column = checkColumn<Row>({
    extent: selected.size === 0 ? 'none' : selected.size === total ? 'all' : 'some',
    onAll: (ticked) => (ticked ? void markRange({}, true) : clear()),
    has,
    nameOf: ({ name }) => name,
    onToggle: toggle,
  });

  return { entities: [...selected.values()], has, toggle, clear, column };
}
