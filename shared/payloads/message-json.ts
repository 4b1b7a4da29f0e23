import type { Message } from '../contract/messages.ts';
import type { Payload, Side } from '../contract/payload.ts';
import { textIsJson } from './payload.ts';
import { compactJson } from './json-text.ts';
import { printable } from '../printable.ts';

/** JSON is spliced in as text, so that its numbers stay as they were written. */
function embed(payload: Payload): string {
  const { format, text, truncated } = payload;
  if (format === 'absent') return 'null';
  return textIsJson(payload) && !truncated ? compactJson(text) : JSON.stringify(text);
}

const embedFields = (side: Side, { fields, truncated }: Payload) =>
  fields === undefined || truncated ? '' : `"${side}Fields":${fields},`;

const plain = ({ format, text }: Payload) => (format === 'absent' ? null : text);

/** Fields that only an unusual payload has. */
const remarks = (side: Side, { note, truncated, error, schema, guessed, masked }: Payload) => ({
  ...(note && { [`${side}Note`]: note }),
  ...(truncated && { [`${side}Truncated`]: true }),
  ...(error && { [`${side}Error`]: error }),
  ...(schema && { [`${side}Schema`]: schema }),
  ...(guessed && { [`${side}Guessed`]: true }),
  ...(masked?.length && { [`${side}Masked`]: masked }),
});

/** To a script, bytes that only look like an integer or a UUID stay hex. The guess goes beside them. */
function withoutGuess(side: Side, payload: Payload): [Payload, string] {
  const { format, text, bytes, guessed, masked, truncated } = payload;
  if (!guessed || masked || truncated || !['int32', 'int64', 'uuid'].includes(format)) return [payload, ''];
  const digits =
    format === 'uuid' ? text.replaceAll('-', '') : BigInt.asUintN(8 * bytes, BigInt(text)).toString(16);
  return [
    { ...payload, format: 'hex', text: digits.padStart(2 * bytes, '0'), guessed: false },
    `"${side}Guess":{"format":"${format}","value":${embed(payload)}},`,
  ];
}

/** The line that scripts depend on: add fields, and never change one. */
export function jsonLine(message: Message & { topic?: string }): string {
  const { topic, partition, offset, timestamp } = message;
  const [key, keyGuess] = withoutGuess('key', message.key);
  const [value, valueGuess] = withoutGuess('value', message.value);
  const head = JSON.stringify({ topic, partition, offset, timestamp });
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
  const fields = embedFields('key', key) + embedFields('value', value) + keyGuess + valueGuess;
  const line = `${head.slice(0, -1)},"key":${embed(key)},"value":${embed(value)},${fields}${tail.slice(1)}`;
  // JSON lets some control characters and line separators through raw, in strings, where an escape means the same.
  return printable(line).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
}
