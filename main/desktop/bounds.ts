import { app, screen, type BrowserWindow } from 'electron';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

interface Bounds {
  x?: number;
  y?: number;
  width: number;
  height: number;
  maximized?: boolean;
}

const FIRST: Bounds = { width: 1360, height: 860 };
const file = () => join(app.getPath('userData'), 'bounds.json');

function saved(): Required<Bounds> | null {
  try {
    const bounds = JSON.parse(readFileSync(file(), 'utf8')) as Required<Bounds>;
    return [bounds.x, bounds.y, bounds.width, bounds.height].every(Number.isInteger) ? bounds : null;
  } catch {
    return null;
  }
}

/** Where the window last was, moved onto a screen that is still there. */
export function lastBounds(): Bounds {
  const last = saved();
  const area = (last ? screen.getDisplayMatching(last) : screen.getPrimaryDisplay()).workArea;
  const width = Math.min((last ?? FIRST).width, area.width);
  const height = Math.min((last ?? FIRST).height, area.height);
  if (!last) return { width, height };
  return {
    x: Math.max(area.x, Math.min(last.x, area.x + area.width - width)),
    y: Math.max(area.y, Math.min(last.y, area.y + area.height - height)),
    width,
    height,
    maximized: last.maximized,
  };
}

export function rememberBounds(window: BrowserWindow): void {
  window.on('close', () => {
    try {
      writeFileSync(file(), JSON.stringify({ ...window.getNormalBounds(), maximized: window.isMaximized() }));
    } catch {
      // A full disk must not keep the window from closing.
    }
  });
}
