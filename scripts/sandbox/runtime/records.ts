import { isInteger, isSafeNumber, parse, stringify } from 'lossless-json';
import { randomUUID } from 'node:crypto';
import { messageOf } from '../../setup/boot/error.js';
import type { Output, Reader } from '../shop/types.ts';

export interface ShopRecord {
  topic: string;
  key: Buffer | string | null;
  value: Buffer | string | null;
  timeMs: number;
  headers: Record<string, string>;
}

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
    return toRecords(outputs, timeMs, input.headers.traceparent?.split('-')[1]);
  } catch (error) {
    if (!reader.deadLetterTopic) return [];
    const headers = { ...input.headers, 'dlq.source-topic': input.topic, 'dlq.error': messageOf(error) };
    return [{ ...input, topic: reader.deadLetterTopic, timeMs, headers }];
  }
}
