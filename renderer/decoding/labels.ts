import type { FormatChoice } from '../../shared/contract/payload.ts';

export const FORMAT_LABELS: Record<FormatChoice, string> = {
  auto: 'Detect each record',
  json: 'JSON',
  text: 'Text',
  avro: 'Avro',
  protobuf: 'Protobuf',
  'json-schema': 'JSON Schema',
  msgpack: 'MessagePack',
  csv: 'CSV',
  xml: 'XML',
  int32: '32-bit integer',
  int64: '64-bit integer',
  uuid: 'UUID',
  hex: 'Hex',
};
