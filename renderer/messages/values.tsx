import { EyeOff } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Message } from '../../shared/contract/messages.ts';
import type { Payload } from '../../shared/contract/payload.ts';
import { MASK, textIsJson } from '../../shared/payloads/payload.ts';
import { compactJson, eachToken } from '../../shared/payloads/json-text.ts';
import { Badge } from '../ui/Badge.tsx';
import { None } from '../ui/values.tsx';
import { isHidden, type Cell } from './fields.ts';
import { visible } from './lines.ts';

/** JSON, or a piece of it, as coloured text nodes. Past `colouredChars` it is one node, which is quicker to lay out. */
export function Highlighted({
  json,
  colouredChars = Infinity,
}: {
  json: string;
  colouredChars?: number | undefined;
}) {
  const parts: ReactNode[] = [];
  let shown = 0;
  eachToken(json, (kind, start, end) => {
    if (kind === 'punctuation' || start > colouredChars) return;
    parts.push(
      json.slice(shown, start),
      <span
        key={start}
        data-token={json[end] === ':' ? 'name' : json.startsWith(`"${MASK}"`, start) ? 'masked' : kind}
      >
        {visible(json.slice(start, end))}
      </span>,
    );
    shown = end;
  });
  return (
    <span className="json">
      {parts}
      {json.length > colouredChars ? visible(json.slice(shown)) : json.slice(shown)}
    </span>
  );
}

const Word = ({ children }: { children: string }) => <span className="payload-word">{children}</span>;

const Masked = () => (
  <span className="masked" title="A sensitive value. Reveal is with the list of masked fields.">
    <EyeOff />
    masked
  </span>
);

/** A field's value. With `quoted`, a string can be told from a number by more than its colour. */
export function CellValue({ cell, quoted }: { cell: Cell; quoted?: boolean }) {
  if (cell.kind === 'masked') return <Masked />;
  if (cell.kind === 'unknown')
    return (
      <span
        className="payload-word"
        title="It lies beyond the part that is loaded, or the record could not be decoded."
      >
        unknown
      </span>
    );
  if (!('text' in cell)) return <None />;
  const { kind, text, cut } = cell;
  const quote = kind === 'string' && (quoted || text === '') ? '"' : '';
  return (
    <span className="mono">
      {kind === 'object' || kind === 'array' ? (
        <Highlighted json={text} />
      ) : (
        <span data-token={kind === 'string' && !quoted ? undefined : kind}>
          {quote + visible(text) + (cut ? '' : quote)}
        </span>
      )}
      {cut && '…'}
    </span>
  );
}

/** A payload on one line. What is not there is said in words, in another typeface than any payload. */
export function Inline({
  payload,
  absent,
  maxChars,
  colouredChars,
}: {
  payload: Payload;
  absent: string;
  maxChars: number;
  colouredChars?: number | undefined;
}) {
  const { format, text, bytes, truncated } = payload;
  if (format === 'absent') return <Word>{absent}</Word>;
  if (isHidden(payload)) return <Masked />;
  if (bytes === 0 && !text) return <Word>empty</Word>;
  const json = textIsJson(payload);
  const line = json ? compactJson(text) : text;
  const start = line.slice(0, maxChars);
  return (
    <span className="mono">
      {format === 'hex' && <Word>{'hex '}</Word>}
      {json && <Highlighted json={start} colouredChars={colouredChars} />}
      {format === 'hex' && start.replace(/(..)(?=.)/g, '$1 ')}
      {!json && format !== 'hex' && visible(start)}
      {(truncated || line.length > maxChars) && '…'}
    </span>
  );
}

const two = (value: number) => String(value).padStart(2, '0');

export const localDate = (time: Date) =>
  `${time.getFullYear()}-${two(time.getMonth() + 1)}-${two(time.getDate())}`;

export const localClock = (time: Date) =>
  `${two(time.getHours())}:${two(time.getMinutes())}:${two(time.getSeconds())}`;

/** In the laptop's time zone, to the millisecond. */
export function Timestamp({ message, dated = true }: { message: Message; dated?: boolean }) {
  const { timestamp, timestampMs } = message;
  if (timestampMs === null) return <Word>no timestamp</Word>;
  if (timestamp === null) return <span title="Beyond any calendar">{timestampMs} ms</span>;
  const time = new Date(timestamp);
  return (
    <time className="figure" dateTime={timestamp} title={timestamp}>
      {dated && <span className="muted">{localDate(time)} </span>}
      {localClock(time)}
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

export const KeyCell = ({ message }: { message: Message }) => (
  <span className="message-key">
    <Inline payload={message.key} absent="no key" maxChars={60} />
  </span>
);

export const ValueCell = memo(({ message, charsInView }: { message: Message; charsInView?: number }) => (
  <span className="row message-value">
    <TransactionBadge message={message} />
    {message.value.error !== undefined && (
      <Badge tone="warning" title={visible(message.value.error)}>
        Not decoded
      </Badge>
    )}
    <span className="truncate">
      <Inline payload={message.value} absent="tombstone" maxChars={220} colouredChars={charsInView} />
    </span>
  </span>
));
