import { isInteger, isSafeNumber, parse, stringify } from 'lossless-json';
import { randomUUID } from 'node:crypto';
import { messageOf } from '../../setup/boot/error.js';
import type { Output, Reader } from '../shop/types.ts';
import { DEAD_LETTER_HEADERS } from './dead-letters.ts';
import type { ShopRecord } from './shop-record.ts';

const randomHex = () => randomUUID().replaceAll('-', '');

function encode(value: Output['value']): [ShopRecord['value'], string?] {
  if (value === null) return [null];
  if (typeof value === 'string') return [value, 'text/plain'];
  if (Buffer.isBuffer(value)) return [value, 'application/octet-stream'];
  return [stringify(value) ?? null, 'application/json'];
}

/** All the records belong to one W3C trace. */
export function toRecords(outputs: Output[], timeMs: number, traceId = randomHex()): ShopRecord[] {
  return outputs.map(({ topic, key, ...output }) => {
    const [value, contentType] = encode(output.value);
    const headers = {
      traceparent: `00-${traceId}-${randomHex().slice(-16)}-01`,
      ...(contentType && { 'content-type': contentType }),
      ...output.headers,
    };
    return { topic, key, value, timeMs, headers };
  });
}

const exactNumber = (text: string) => (isInteger(text) && !isSafeNumber(text) ? BigInt(text) : Number(text));

/** What a reader writes in answer to one record. Anyone may write to the sandbox, so any record may fail. */
export function react(reader: Reader, input: ShopRecord, timeMs: number): ShopRecord[] {
  if (input.value === null) return [];
  try {
    const value = parse(input.value.toString(), null, exactNumber);
    const outputs = reader.on[input.topic]?.(value as never, new Date(timeMs)) ?? [];
    return toRecords(outputs, timeMs, input.headers.traceparent?.toString().split('-')[1]);
  } catch (error) {
    if (!reader.deadLetters) return [];
    const { topic, framework } = reader.deadLetters;
    const failureHeaders = () => DEAD_LETTER_HEADERS[framework](reader, input, messageOf(error));
    return [{ topic, key: input.key, value: input.value, timeMs, headers: input.headers, failureHeaders }];
  }
}
