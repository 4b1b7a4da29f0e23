import { useRef, type ComponentProps, type KeyboardEvent, type PointerEvent } from 'react';
import { z } from 'zod';
import './layout.css';
import { useRemembered } from './use-remembered.ts';
import { useWidth } from './use-width.ts';

const [LEAST, MOST, STEP] = [20, 75, 4];
const Percent = z.number().min(LEAST).max(MOST);

interface SidePanelProps extends ComponentProps<'aside'> {
  label: string;
  /** Panels of one kind share a width. */
  kind?: string;
}

/** The right of a `.split`. Its left edge can be dragged, or moved with the arrow keys; Enter resets it. */
export function SidePanel({ label, kind = 'details', className = 'side-panel', ...props }: SidePanelProps) {
  const [chosen, choose] = useRemembered(`${kind}-pane-percent`, Percent);
  const panel = useRef<HTMLElement>(null);
  const widthPx = useWidth(panel) ?? 0;
  const percent = chosen ?? Math.round((100 * widthPx) / (panel.current?.parentElement?.offsetWidth || 1));
  const resize = (next: number) => choose(Math.max(LEAST, Math.min(MOST, Math.round(next * 10) / 10)));

  function onPointerMove({ currentTarget, pointerId, clientX }: PointerEvent): void {
    const split = currentTarget.parentElement?.getBoundingClientRect();
    if (split && currentTarget.hasPointerCapture(pointerId))
      resize((100 * (split.right - clientX)) / split.width);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const step = event.altKey ? undefined : { ArrowLeft: STEP, ArrowRight: -STEP }[event.key];
    if (step) resize(percent + step);
    else if (event.key === 'Enter') choose(undefined);
    else return;
    event.stopPropagation();
  }
  return (
    <>
      <div
        className="splitter"
        role="separator"
        aria-label="Width of the side panel"
        aria-orientation="vertical"
        aria-valuenow={percent}
        aria-valuemin={LEAST}
        aria-valuemax={MOST}
        tabIndex={0}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={onPointerMove}
        onDoubleClick={() => choose(undefined)}
        onKeyDown={onKeyDown}
      />
      <aside
        ref={panel}
        className={className}
        aria-label={label}
        style={chosen ? { width: `${chosen}%` } : undefined}
        {...props}
      />
    </>
  );
}
