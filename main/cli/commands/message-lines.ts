import type { Message } from '../../../shared/contract/messages.ts';
import type { Payload } from '../../../shared/contract/payload.ts';
import { textIsJson } from '../../../shared/payloads/payload.ts';
import { formatBytes } from '../../../shared/format.ts';
import { compactJson } from '../../../shared/payloads/json-text.ts';
import { printable } from '../../../shared/printable.ts';

export { jsonLine } from '../../../shared/payloads/message-json.ts';

function forPeople(payload: Payload, whenAbsent: string): string {
  const { format, text, bytes, truncated, guessed } = payload;
  if (format === 'absent') return whenAbsent;
  if (text === '') return '(empty)';
  const shown = textIsJson(payload) ? compactJson(text) : format === 'hex' ? `0x${text}` : text;
  if (guessed && !truncated && format !== 'csv') return `${shown} (${format}?)`;
  return truncated ? `${shown}… (${formatBytes(bytes)} in all)` : shown;
}

const failure = (side: string, { error }: Payload) => (error ? [`[${side} not decoded: ${error}]`] : []);

const MAX_KEY_COLUMN = 40;
const MAX_NOTES = 10;

/** Lines for people. Columns widen as the stream goes on, since its widest cell is not known in advance. */
export class MessageTable {
  readonly #widths = [0, 0, 0, 0, 0];
  readonly #noted = new Set<string>();
  #headed = false;

  /** The caveats on these records, each told once, at the first record that has it. */
  notes(messages: (Message & { topic?: string })[]): string[] {
    const notes: string[] = [];
    for (const { topic, partition, offset, key, value } of messages) {
      for (const [side, { note }] of Object.entries({ Key: key, Value: value })) {
        if (!note || this.#noted.has(note) || this.#noted.size >= MAX_NOTES) continue;
        this.#noted.add(note);
        notes.push(
          `${side} of ${topic ? `${topic} ` : ''}${partition}:${offset}, and perhaps of others: ${note}`,
        );
      }
    }
    return notes;
  }

  lines(messages: (Message & { topic?: string })[]): string[] {
    const rows = messages.map((message) => {
      const { transaction, headers } = message;
      const value = [
        ...(transaction === 'aborted' || transaction === 'open' ? [`[${transaction}]`] : []),
        forPeople(message.value, '(tombstone)'),
        ...failure('key', message.key),
        ...failure('value', message.value),
      ].join(' ');
      const pairs = headers.map((each) => `${forPeople(each.key, '')}=${forPeople(each.value, '(null)')}`);
      return [
        printable(message.topic ?? ''),
        String(message.partition),
        message.offset,
        message.timestamp ?? (message.timestampMs ? `${message.timestampMs} ms` : '(none)'),
        printable(forPeople(message.key, '(no key)')),
        printable(pairs.length > 0 ? `${value}  headers: ${pairs.join(', ')}` : value),
      ];
    });
    const hasTopic = messages[0]?.topic !== undefined;
    if (rows.length > 0 && !this.#headed)
      rows.unshift(['TOPIC', 'PARTITION', 'OFFSET', 'TIME', 'KEY', 'VALUE']);
    this.#headed ||= rows.length > 0;
    for (const [column, width] of this.#widths.entries()) {
      const widest = rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), width);
      this.#widths[column] = Math.min(widest, MAX_KEY_COLUMN);
    }
    const pad = (cell: string, column: number) =>
      column === 1 || column === 2
        ? cell.padStart(this.#widths[column] ?? 0)
        : cell.padEnd(this.#widths[column] ?? 0);
    return rows.map((row) =>
      row
        .map(pad)
        .slice(hasTopic ? 0 : 1)
        .join('  '),
    );
  }
}
