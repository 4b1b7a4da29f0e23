// Flink's REST API and its SQL Gateway, through an endpoint of this laptop or a server of the service's config.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { ENDPOINT_LABELS, type EndpointSettings } from '../../../shared/contract/endpoints.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { askEndpoint, getJson, statusProblem } from '../endpoints/request.ts';

type Settings = Omit<EndpointSettings, 'name'> & { cluster: string };

/** Gets a path, and checks the answer's shape. */
export type Get = <Shape extends z.ZodType>(path: string, shape: Shape) => Promise<z.output<Shape>>;

const POLL_MS = 200;
const STATEMENT_TIMEOUT_MS = 180_000;
const Handle = z.string().regex(/^[\w-]{1,64}$/);
const Result = z.object({ resultType: z.enum(['NOT_READY', 'PAYLOAD', 'EOS']) });
const Version = z.string().max(80);

export const getterOf =
  (context: Context, endpoint: Settings, signal: AbortSignal): Get =>
  (path, shape) =>
    getJson(context, endpoint, path, shape, signal);

export async function probeFlink(context: Context, endpoint: Settings, signal: AbortSignal): Promise<string> {
  const get = getterOf(context, endpoint, signal);
  if (endpoint.kind === 'flink-gateway')
    return `Version ${(await get('/v1/info', z.object({ productName: z.string(), version: Version }))).version}`;
  const overview = await get('/overview', z.object({ 'flink-version': Version, 'slots-total': z.int() }));
  return `Version ${overview['flink-version']}, with ${overview['slots-total']} slots`;
}

/** Flink answers with a whole stack trace, whose last cause says the most. */
export function rootCause(errors: string[]): string {
  const causes = errors.join('\n').match(/(?<=^Caused by: )[^\n]*/gm);
  return (
    (causes?.at(-1) ?? errors[0] ?? '')
      .replace(/^(?:\w+\.)+/, '')
      .split('\n')[0]
      ?.slice(0, 300) ?? ''
  );
}

async function send(context: Context, endpoint: Settings, method: string, path: string, body?: object) {
  const { status, json, who } = await askEndpoint(context, endpoint, { method, path, body }, context.closing);
  if (status < 300) return json;
  const errors = z.object({ errors: z.array(z.string()) }).safeParse(json).data?.errors;
  if (!errors || status === 401 || status === 403)
    throw new ProblemError(statusProblem(who, status, endpoint.login !== null));
  fail(
    'flink-refused',
    `${who} refused: ${rootCause(errors)}`,
    /ClassNotFound|Could not find any factory|Cannot instantiate user-defined/.test(errors.join())
      ? "Put the Kafka SQL connector and Headwater's functions in Flink's lib folder, and restart it: headwater flink functions --help"
      : 'Its log has the whole error.',
  );
}

export const cancelJob = async (context: Context, endpoint: Settings, id: string): Promise<void> =>
  void (await send(context, endpoint, 'PATCH', `/jobs/${id}?mode=cancel`, {}));

/** Runs a script in a session of its own. The job outlives the session. */
export async function runStatements(
  context: Context,
  gateway: Settings,
  statements: string[],
): Promise<void> {
  async function ask<Shape extends z.ZodType>(
    shape: Shape,
    path: string,
    body?: object,
  ): Promise<z.output<Shape>> {
    const answer = shape.safeParse(await send(context, gateway, body ? 'POST' : 'GET', path, body));
    if (answer.success) return answer.data;
    fail(
      'endpoint-unexpected',
      `It does not answer like the ${ENDPOINT_LABELS[gateway.kind]}.`,
      'Check its address.',
    );
  }
  const { sessionHandle } = await ask(z.object({ sessionHandle: Handle }), '/v1/sessions', {});
  const session = `/v1/sessions/${sessionHandle}`;
  try {
    for (const statement of statements) {
      const started = await ask(z.object({ operationHandle: Handle }), `${session}/statements`, {
        statement,
      });
      const result = `${session}/operations/${started.operationHandle}/result/0`;
      const deadlineMs = performance.now() + STATEMENT_TIMEOUT_MS;
      while ((await ask(Result, result)).resultType === 'NOT_READY') {
        if (performance.now() > deadlineMs)
          fail('timeout', 'The SQL Gateway did not finish a statement in three minutes.', 'Look at its log.');
        await sleep(POLL_MS, undefined, { signal: context.closing });
      }
    }
  } finally {
    await send(context, gateway, 'DELETE', session).catch(() => {});
  }
}
