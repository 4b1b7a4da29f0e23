import type { SchemaBundle } from './types.ts';

/** By the registry's own names for them. */
export const SCHEMA_TYPES = new Map<string, SchemaBundle['type']>([
  ['AVRO', 'avro'],
  ['PROTOBUF', 'protobuf'],
  ['JSON', 'json-schema'],
]);

/** The `:.name:` that a subject starts with, or nothing in the default context. */
export const contextOf = (subject: string): string => /^:\.[^:]+:/.exec(subject)?.[0] ?? '';

export const withoutContext = (subject: string): string => subject.slice(contextOf(subject).length);
