import type { RawRecord } from './records.ts';

const asBuffer = ({ buffer, byteOffset, length }: Uint8Array) => Buffer.from(buffer, byteOffset, length);

/** A Buffer arrives from another thread as a plain Uint8Array. */
export const withBuffers = <Record extends Pick<RawRecord, 'key' | 'value' | 'headers'>>(
  record: Record,
): Record => ({
  ...record,
  key: record.key && asBuffer(record.key),
  value: record.value && asBuffer(record.value),
  headers: record.headers.map(({ key, value }) => ({ key: asBuffer(key), value: value && asBuffer(value) })),
});
