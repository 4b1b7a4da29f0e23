import { useState } from 'react';
import type { Message } from '../../shared/contract/messages.ts';
import { checkColumn } from '../ui/check-column.tsx';

const keyOf = ({ partition, offset }: Message) => `${partition} ${offset}`;

/** The ticked rows of a table of records. They stay ticked while the search changes, so that a set can be gathered. */
export function useTicks(rows: Message[], onTick: () => void) {
  const [ticked, setTicked] = useState(new Map<string, Message>());
  const [anchor, setAnchor] = useState<string>();
  const has = (row: Message) => ticked.has(keyOf(row));
  const clear = () => setTicked(new Map());

  function mark(some: Message[], on: boolean): void {
    const next = new Map(ticked);
    for (const row of some) {
      if (on) next.set(keyOf(row), row);
      else next.delete(keyOf(row));
    }
    setTicked(next);
    onTick();
  }

  function toggle(row: Message, extend = false): void {
    const from = extend ? rows.findIndex((each) => keyOf(each) === anchor) : -1;
    const to = rows.indexOf(row);
    mark(from < 0 ? [row] : rows.slice(Math.min(from, to), Math.max(from, to) + 1), !has(row));
    setAnchor(keyOf(row));
  }

  const column = checkColumn<Message>({
    extent: ticked.size === 0 ? 'none' : rows.every(has) ? 'all' : 'some',
    onAll: (on) => (on ? mark(rows, true) : clear()),
    has,
    nameOf: ({ partition, offset }) => `partition ${partition}, offset ${offset}`,
    onToggle: (row, _index, extend) => toggle(row, extend),
  });
  return { records: [...ticked.values()], toggle, clear, column };
}

export type Ticks = ReturnType<typeof useTicks>;
