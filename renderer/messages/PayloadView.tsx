import { useVirtualizer } from '@tanstack/react-virtual';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import type { Payload } from '../../shared/contract/payload.ts';
import { hexOf } from '../../shared/payloads/payload-bytes.ts';
import { useWidth } from '../ui/use-width.ts';
import { jsonLines, textLines, visible } from './lines.ts';
import { pageAround, Pages } from './Pages.tsx';
import { Highlighted } from './values.tsx';
import { wholeBytes, wholeText } from './whole-bytes.ts';

export type View = 'json' | 'text' | 'hex';

const LINE_PX = 19;
const MAX_INDENT = 16;
/** Less than this has no room for 16 bytes on a line. */
const WIDE_PX = 490;

function HexLine({ bytes, at, lineBytes }: { bytes: Uint8Array; at: number; lineBytes: number }) {
  const line = bytes.subarray(at, at + lineBytes);
  const letters = Array.from(line, (byte) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '·'));
  return (
    <div className="hex-line">
      <span className="muted">
        {at.toString(16).padStart(Math.max(4, bytes.length.toString(16).length), '0')}
      </span>
      <span>{hexOf(line, ' ').padEnd(lineBytes * 3 - 1)}</span>
      <span className="soft">{letters.join('')}</span>
    </div>
  );
}

function layOut(
  payload: Payload,
  view: View,
  lineBytes: number,
): { count: number; line: (index: number) => ReactNode } {
  if (view === 'hex') {
    const bytes = wholeBytes(payload);
    return {
      count: Math.ceil(bytes.length / lineBytes),
      line: (index) => <HexLine bytes={bytes} at={index * lineBytes} lineBytes={lineBytes} />,
    };
  }
  const lines = (view === 'json' ? jsonLines : textLines)(wholeText(payload));
  function line(index: number): ReactNode {
    const { text = '', depth = 0, continued } = lines[index] ?? {};
    if (view === 'text') return visible(text);
    return (
      <div className="json-line" style={{ marginLeft: `${2 * Math.min(depth, MAX_INDENT)}ch` }}>
        {continued ? <span data-token="string">{visible(text)}</span> : <Highlighted json={text} />}
      </div>
    );
  }
  return { count: lines.length, line };
}

interface PayloadViewProps {
  payload: Payload;
  view: View;
  label: string;
}

/** A key or a value of any size: only the lines in view exist in the page. */
export function PayloadView({ payload, view, label }: PayloadViewProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const widthPx = useWidth(scroller) ?? WIDE_PX;
  const lineBytes = view === 'hex' && widthPx < WIDE_PX ? 8 : 16;
  const { count: total, line } = useMemo(() => layOut(payload, view, lineBytes), [payload, view, lineBytes]);
  const [turnedTo, setTurnedTo] = useState(0);
  const { first, count } = pageAround(turnedTo, total);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_PX,
    overscan: 40,
  });
  function turn(to: number): void {
    setTurnedTo(to);
    scroller.current?.scrollTo({ top: 0 });
  }
  const items = virtualizer.getVirtualItems();
  return (
    <>
      <div
        ref={scroller}
        className="payload-view mono"
        data-view={view}
        role="region"
        aria-label={label}
        tabIndex={0}
      >
        <div style={{ height: virtualizer.getTotalSize(), paddingTop: items[0]?.start }}>
          {items.map(({ index }) => (
            <div
              key={first + index}
              className="payload-line"
              data-index={index}
              ref={virtualizer.measureElement}
            >
              {line(first + index)}
            </div>
          ))}
        </div>
      </div>
      <Pages unit="Lines" first={first} total={total} onTurn={turn} />
    </>
  );
}
