import { attempt, ProblemError } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { isLikely } from '../formats/framing.ts';
import { findSchema } from '../registry/lookup.ts';
import type { SchemaBundle, SchemaRef } from '../registry/types.ts';

/** A record's own schema, for a read that masks. If the registry may have it and will not say, its tags are unknown. */
export async function findOwnSchema(
  context: Context,
  connection: Connection,
  ref: SchemaRef,
  signal: AbortSignal,
): Promise<SchemaBundle> {
  const reply = await attempt(() => findSchema(context, connection, ref, signal));
  if (reply.ok) return reply.value;
  const cause = reply.problem;
  const mayExist = cause.code !== 'no-registry' && cause.code !== 'schema-not-found';
  // An int64 key starts like a prefix too.
  const isId = !('id' in ref) || isLikely({ id: ref, bodyAt: 0 });
  if (mayExist && isId && !signal.aborted) {
    const message = `Records of ${ref.topic} name a schema that cannot be had, so any fields that only it tags are not masked. ${cause.message}`;
    context.emit({ type: 'warning', problem: { ...cause, code: 'masks-unknown', message } });
  }
  throw new ProblemError(cause);
}
