import type { z } from 'zod';
import type { Mode } from '../../shared/contract/clusters.ts';
import type { Effect, Method } from '../../shared/contract/common.ts';
import { fail, ProblemError, toProblem, type Problem, type Reply } from '../../shared/problem.ts';
import type { Context } from './context.ts';

type Table<Handler> = { contract: Record<string, Method>; handlers: Record<string, Handler> };
export type MethodTable = Table<(input: never) => unknown>;
export type StreamTable = Table<(input: never, signal: AbortSignal) => AsyncIterable<unknown>>;

const MODES_ALLOWING: Partial<Record<Effect, Mode[]>> = {
  'metadata-write': ['metadata', 'full'],
  'cluster-write': ['full'],
};

function describeIssues(error: z.ZodError): string {
  const issues = error.issues
    .slice(0, 3)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean));
  return `${issues.map((parts) => parts.join(': ')).join('; ')}.`;
}

/** The checks that every call passes, whichever host it came from. */
function admit<Handler>(context: Context, table: Table<Handler>, name: string, raw: unknown) {
  const method = Object.hasOwn(table.contract, name) ? table.contract[name] : undefined;
  const handler = table.handlers[name];
  if (!method || !handler) fail('unknown-method', `There is no method ${name}.`, 'Update Headwater.');
  const input = method.input.safeParse(raw);
  if (!input.success) fail('bad-input', describeIssues(input.error), 'Correct the value and try again.');
  const modes = MODES_ALLOWING[method.effect];
  if (modes) {
    const connection = context.connections.choose((input.data as { cluster?: string }).cluster);
    const [cluster, mode] = [connection.name, context.connections.unlocks.modeOf(connection, context.now())];
    if (!modes.includes(mode)) {
      fail(
        mode === 'read-only' ? 'read-only' : 'mode',
        `${cluster} is in ${mode} mode, which does not allow this change.`,
        `Change the connection's mode to ${modes[0]}.`,
      );
    }
  }
  return { handler, input: input.data as never, effect: method.effect };
}

export function explain(context: Context, during: string, error: unknown): Problem {
  const problem = toProblem(error);
  if (problem.code === 'internal' && !context.closing.aborted) context.logError(during, error);
  return problem;
}

export async function dispatch(
  context: Context,
  table: MethodTable,
  name: string,
  raw: unknown,
): Promise<Reply<unknown>> {
  try {
    const { handler, input, effect } = admit(context, table, name, raw);
    const value = await handler(input);
    if (effect !== 'read') context.emit({ type: 'changed' });
    return { ok: true, value };
  } catch (error) {
    return { ok: false, problem: explain(context, name, error) };
  }
}

export async function* dispatchStream(
  context: Context,
  table: StreamTable,
  name: string,
  raw: unknown,
  callerSignal: AbortSignal,
): AsyncIterable<unknown> {
  const signal = AbortSignal.any([callerSignal, context.closing]);
  try {
    const { handler, input } = admit(context, table, name, raw);
    if (!signal.aborted) yield* handler(input, signal);
  } catch (error) {
    if (!signal.aborted) throw new ProblemError(explain(context, name, error));
  }
}
