/** Formats whose `text` is JSON. */
export const JSON_FORMATS = ['json', 'avro', 'protobuf', 'json-schema', 'msgpack', 'int32', 'int64'] as const;
