import type { Codec } from '../codec.ts';
import { Cursor, malformed } from '../cursor.ts';
import { inflate } from '../inflate.ts';
import { eachItem, readLength } from './read.ts';

const MAGIC_BYTES = 4;
const SYNC_BYTES = 16;

export const isContainer = (bytes: Buffer, start = 0): boolean =>
  bytes[start] === 0x4f && bytes[start + 1] === 0x62 && bytes[start + 2] === 0x6a && bytes[start + 3] === 1;

export function readContainerHeader(bytes: Buffer) {
  const cursor = new Cursor(bytes, MAGIC_BYTES);
  const header = { cursor, schema: '', compression: 'null' };
  eachItem(cursor, () => {
    const name = cursor.slice(readLength(cursor)).toString();
    const value = cursor.slice(readLength(cursor));
    if (name === 'avro.schema') header.schema = value.toString();
    if (name === 'avro.codec') header.compression = value.toString();
  });
  return header;
}

/** A whole Avro file in one record: its one value, or an array of them. */
export function readContainer({ cursor, compression }: ReturnType<typeof readContainerHeader>, codec: Codec) {
  if (compression !== 'null' && compression !== 'deflate')
    malformed('only files with the codecs null and deflate are read');
  const sync = cursor.slice(SYNC_BYTES);
  const blocks: Buffer[] = [];
  let count = 0;
  let size = 0;
  while (cursor.at < cursor.end) {
    count += Math.abs(readLength(cursor));
    const stored = cursor.slice(readLength(cursor));
    const block = compression === 'null' ? stored : inflate(stored, 'raw', size);
    size += block.length;
    blocks.push(block);
    if (!cursor.slice(SYNC_BYTES).equals(sync)) malformed('a block does not end with the sync marker');
  }
  const data = new Cursor(Buffer.concat(blocks));
  const { read } = codec.shape();
  const entered = data.enter();
  const items: string[] = [];
  for (let chars = 0; items.length < count;) {
    const item = read(data);
    data.grow(entered, (chars += item.length + 1));
    items.push(item);
  }
  if (data.at < data.end) malformed('its blocks hold more than their counts say');
  return { json: count === 1 ? items.join() : `[${items.join(',')}]`, note: data.note };
}
