import { openDecoder, type FindSchema } from '../../main/engine/formats/decoder.ts';
import type { DecodingPlan } from '../../main/engine/formats/types.ts';
import type { RawRecord } from '../../main/engine/kafka/records/records.ts';
import { RecordView, type Lens } from '../../main/engine/messages/view.ts';
import { problem } from '../../shared/problem.ts';

type Bytes = string | Buffer | null;
type Fields = Partial<Omit<RawRecord, 'key' | 'value'>> & { key?: Bytes; value?: Bytes };

const toBuffer = (bytes: Bytes = null) => (bytes === null ? null : Buffer.from(bytes));

export const rawRecord = ({ key, value, ...fields }: Fields = {}): RawRecord => ({
  partition: 0,
  offset: 0n,
  timestampMs: 0n,
  logAppendTime: false,
  key: toBuffer(key),
  value: toBuffer(value),
  headers: [],
  producerId: -1n,
  transaction: null,
  ...fields,
});

const noSchema: FindSchema = () => ({
  ok: false,
  problem: problem('no-registry', 'No registry.', 'Add one.'),
});

export const lensOf = (plan: Partial<DecodingPlan> = {}, findSchema = noSchema): Lens => ({
  topic: 'orders',
  decoder: openDecoder(
    { topic: 'orders', key: { format: 'auto' }, value: { format: 'auto' }, ...plan },
    findSchema,
  ),
  masker: null,
});

export const viewOf = (fields: Fields, lens = lensOf()) => new RecordView(rawRecord(fields), lens);
