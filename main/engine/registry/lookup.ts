import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { SchemaBundle, SchemaRef } from './types.ts';

const noRegistry = ({ name }: Connection): never =>
  fail('no-registry', `${name} has no schema registry.`, "Add its URL to the connection's settings.");

/** The schema that a record names. Throws a problem when there is none to be had. */
export async function findSchema(
  _context: Context,
  connection: Connection,
  _ref: SchemaRef,
  _signal: AbortSignal,
): Promise<SchemaBundle> {
  return noRegistry(connection);
}

/** A subject's schema, with its id, for encoding. */
export async function subjectSchema(
  _context: Context,
  connection: Connection,
  _subject: string,
  _version: number | 'latest',
  _signal: AbortSignal,
): Promise<SchemaBundle> {
  return noRegistry(connection);
}
