import { useState, type KeyboardEvent, type PointerEvent } from 'react';

const KEY = 'record-pane-percent';
const [LEAST, USUAL, MOST] = [30, 46, 75];

const within = (percent: number) => Math.round(Math.max(LEAST, Math.min(MOST, percent)));

/** The width of a pane at the right of a `.split`, and the handle on its left edge that changes it. */
export function useSplitter() {
  const [percent, setPercent] = useState(() => within(Number(localStorage.getItem(KEY)) || USUAL));
  function resize(next: number): void {
    setPercent(within(next));
    localStorage.setItem(KEY, String(within(next)));
  }
  function onPointerMove({ currentTarget, pointerId, clientX }: PointerEvent): void {
    const split = currentTarget.closest('.split')?.getBoundingClientRect();
    if (split && currentTarget.hasPointerCapture(pointerId))
      resize((100 * (split.right - clientX)) / split.width);
  }
  function onKeyDown({ key, altKey }: KeyboardEvent): void {
    if (!altKey) resize(percent + ({ ArrowLeft: 4, ArrowRight: -4 }[key] ?? 0));
  }
  const handle = (
    <div
      className="splitter"
      role="separator"
      aria-label="Width of the record"
      aria-orientation="vertical"
      aria-valuenow={percent}
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      tabIndex={0}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={onPointerMove}
      onDoubleClick={() => resize(USUAL)}
      onKeyDown={onKeyDown}
    />
  );
  return { width: `${percent}%`, handle };
}
