import type { Message } from '../../../shared/contract/messages.ts';
import type { Payload } from '../../../shared/contract/payload.ts';
import { formatBytes } from '../../../shared/format.ts';
import { compactJson } from '../../../shared/json-text.ts';
import { printable } from '../output.ts';

/** JSON is spliced in as text, so that its numbers stay as they were written. */
function embed({ format, text, truncated }: Payload): string {
  if (format === 'absent') return 'null';
  return format === 'json' && !truncated ? compactJson(text) : JSON.stringify(text);
}

const plain = ({ format, text }: Payload) => (format === 'absent' ? null : text);

/** Fields that only an unusual payload has. */
const remarks = (side: 'key' | 'value', { note, truncated }: Payload) => ({
  ...(note && { [`${side}Note`]: note }),
  ...(truncated && { [`${side}Truncated`]: true }),
});

/** The line that scripts depend on: add fields, and never change one. */
export function jsonLine(message: Message): string {
  const { partition, offset, timestamp, key, value } = message;
  const head = JSON.stringify({ partition, offset, timestamp });
  const tail = JSON.stringify({
    headers: message.headers.map((header) => ({
      key: header.key.text,
      value: plain(header.value),
      ...(header.key.format === 'hex' && { keyFormat: 'hex' }),
      ...(header.value.format === 'hex' && { valueFormat: 'hex' }),
    })),
    keyFormat: key.format,
    valueFormat: value.format,
    timestampMs: message.timestampMs,
    timestampType: message.timestampType,
    transaction: message.transaction,
    ...remarks('key', key),
    ...remarks('value', value),
  });
  const line = `${head.slice(0, -1)},"key":${embed(key)},"value":${embed(value)},${tail.slice(1)}`;
  // JSON lets some control characters and line separators through raw, in strings, where an escape means the same.
  return printable(line).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
}

function forPeople({ format, text, bytes, truncated }: Payload, whenAbsent: string): string {
  if (format === 'absent') return whenAbsent;
  if (bytes === 0) return '(empty)';
  const shown = format === 'json' ? compactJson(text) : format === 'hex' ? `0x${text}` : text;
  return truncated ? `${shown}… (${formatBytes(bytes)} in all)` : shown;
}

const MAX_KEY_COLUMN = 40;

/** Lines for people. Columns widen as the stream goes on, since its widest cell is not known in advance. */
export class MessageTable {
  readonly #widths = [0, 0, 0, 0];
  #headed = false;

  lines(messages: Message[]): string[] {
    const rows = messages.map((message) => {
      const { transaction, headers } = message;
      const value = [
        ...(transaction === 'aborted' || transaction === 'open' ? [`[${transaction}]`] : []),
        forPeople(message.value, '(tombstone)'),
      ].join(' ');
      const pairs = headers.map((each) => `${forPeople(each.key, '')}=${forPeople(each.value, '(null)')}`);
      return [
        String(message.partition),
        message.offset,
        message.timestamp ?? (message.timestampMs ? `${message.timestampMs} ms` : '(none)'),
        printable(forPeople(message.key, '(no key)')),
        printable(pairs.length > 0 ? `${value}  headers: ${pairs.join(', ')}` : value),
      ];
    });
    if (rows.length > 0 && !this.#headed) rows.unshift(['PARTITION', 'OFFSET', 'TIME', 'KEY', 'VALUE']);
    this.#headed ||= rows.length > 0;
    for (const [column, width] of this.#widths.entries()) {
      const widest = rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), width);
      this.#widths[column] = Math.min(widest, MAX_KEY_COLUMN);
    }
    const pad = (cell: string, column: number) =>
      column < 2 ? cell.padStart(this.#widths[column] ?? 0) : cell.padEnd(this.#widths[column] ?? 0);
    return rows.map((row) => row.map(pad).join('  '));
  }
}
