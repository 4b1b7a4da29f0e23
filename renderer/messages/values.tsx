import type { ReactNode } from 'react';
import type { Message } from '../../shared/contract/messages.ts';
import type { Payload } from '../../shared/contract/payload.ts';
import { compactJson, eachToken } from '../../shared/json-text.ts';
import { Badge } from '../ui/Badge.tsx';
import { visible } from './lines.ts';

/** JSON, or a piece of it, as coloured text nodes. */
export function Highlighted({ json }: { json: string }) {
  const parts: ReactNode[] = [];
  let shown = 0;
  eachToken(json, (kind, start, end) => {
    if (kind === 'punctuation') return;
    parts.push(
      json.slice(shown, start),
      <span key={start} data-token={json[end] === ':' ? 'name' : kind}>
        {visible(json.slice(start, end))}
      </span>,
    );
    shown = end;
  });
  return (
    <span className="json">
      {parts}
      {json.slice(shown)}
    </span>
  );
}

const Word = ({ children }: { children: string }) => <span className="payload-word">{children}</span>;

/** A payload on one line. What is not there is said in words, in another typeface than any payload. */
export function Inline({
  payload,
  absent,
  maxChars,
}: {
  payload: Payload;
  absent: string;
  maxChars: number;
}) {
  const { format, text, bytes, truncated } = payload;
  if (format === 'absent') return <Word>{absent}</Word>;
  if (bytes === 0) return <Word>empty</Word>;
  const line = format === 'json' ? compactJson(text) : text;
  const start = line.slice(0, maxChars);
  return (
    <span className="mono">
      {format === 'hex' && <Word>{'hex '}</Word>}
      {format === 'json' && <Highlighted json={start} />}
      {format === 'hex' && start.replace(/(..)(?=.)/g, '$1 ')}
      {format === 'text' && visible(start)}
      {(truncated || line.length > maxChars) && '…'}
    </span>
  );
}

const two = (value: number) => String(value).padStart(2, '0');

export const localDate = (time: Date) =>
  `${time.getFullYear()}-${two(time.getMonth() + 1)}-${two(time.getDate())}`;

/** In the laptop's time zone, to the millisecond. */
export function Timestamp({ message, dated = true }: { message: Message; dated?: boolean }) {
  const { timestamp, timestampMs } = message;
  if (timestampMs === null) return <Word>no timestamp</Word>;
  if (timestamp === null) return <span title="Beyond any calendar">{timestampMs} ms</span>;
  const time = new Date(timestamp);
  return (
    <time className="figure" dateTime={timestamp} title={timestamp}>
      {dated && <span className="muted">{localDate(time)} </span>}
      {`${two(time.getHours())}:${two(time.getMinutes())}:${two(time.getSeconds())}`}
      <span className="muted">.{String(time.getMilliseconds()).padStart(3, '0')}</span>
    </time>
  );
}

/** Only for records that a committed reader does not see. */
export function TransactionBadge({ message: { transaction } }: { message: Message }) {
  if (transaction === 'aborted')
    return (
      <Badge tone="danger" title="Its transaction was aborted. Read-committed consumers skip it.">
        Aborted
      </Badge>
    );
  if (transaction !== 'open') return null;
  return (
    <Badge tone="warning" title="Its transaction had not ended when it was read.">
      Open
    </Badge>
  );
}
