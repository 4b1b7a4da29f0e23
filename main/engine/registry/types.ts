/** How a record names its schema. */
export type SchemaId =
  | { id: number }
  | { guid: string }
  /** Apicurio's own numbering, which differs from the ids of its Confluent API. */
  | { globalId: string }
  | { contentId: string };

/** Ids are unique only within a context, which the topic's subject gives. */
export type SchemaRef = SchemaId & { topic: string; side: 'key' | 'value' };

/** A schema with all that it refers to. Plain data, since it is sent to the scanner's threads. */
export interface SchemaBundle {
  type: 'avro' | 'protobuf' | 'json-schema';
  text: string;
  /** All of them, each after those that it needs. `name` is the Avro full name, import path or `$ref`. */
  references: { name: string; text: string }[];
  /** Tags kept beside the text, by field path with wildcards. */
  pathTags?: Record<string, string[]>;
  id?: number;
  guid?: string;
  /** Why this may not be the schema that a record was written with. Show it with whatever it decodes. */
  caveat?: string;
}
