import { useLayoutEffect, useState, type RefObject } from 'react';

/** An element's outer width in pixels. It is undefined only before the first paint. */
export function useWidth(element: RefObject<HTMLElement | null>): number | undefined {
  const [width, setWidth] = useState<number>();
  useLayoutEffect(() => {
    const measured = element.current;
    if (!measured) return;
    const observer = new ResizeObserver(() => setWidth(measured.offsetWidth));
    observer.observe(measured);
    setWidth(measured.offsetWidth);
    return () => observer.disconnect();
  }, [element]);
  return width;
}
