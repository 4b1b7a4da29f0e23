import type { FastifyError, FastifyReply } from 'fastify';
import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { z } from 'zod';
import { ProblemError, type Problem } from '../../shared/problem.ts';
import { firstIssue } from './issues.ts';

export const ErrorBody = z
  .object({
    code: z.string(),
    message: z.string(),
    remedy: z.string(),
    path: z.string().optional().describe('The field at fault, such as events.3.subject'),
  })
  .meta({ id: 'Error' });
type ErrorBody = z.infer<typeof ErrorBody>;

/** For a route's `response`. */
export const failure = (description: string) => ({
  description,
  content: { 'application/json': { schema: ErrorBody } },
});

/** An answer other than 2xx. Throw it from a route or a hook. */
export class Refusal extends Error {
  readonly status: number;
  readonly body: ErrorBody;
  readonly retryAfterSeconds: number | undefined;

  constructor(status: number, body: ErrorBody, retryAfterSeconds?: number) {
    super(body.message);
    this.status = status;
    this.body = body;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

export function refuse(status: number, code: string, message: string, remedy: string, path?: string): never {
  throw new Refusal(status, { code, message, remedy, path });
}

const RETRY_SECONDS = 2;
const RETRY_BLOCKED_SECONDS = 60;

/** What is the caller's to mend. */
const STATUS_OF_CODE: [RegExp, number][] = [
  [/^(bad-token|unauthenticated)$/, 401],
  [/^(barred|forbidden|read-only|mode)$/, 403],
  [/^(not-found|unknown-(decision|destination|field))$/, 404],
  [/^(conflict|key-reused|exists|.*-exists|.*-taken|which-cluster)$/, 409],
  [/^(too-large|too-many|too-deep)$/, 413],
  [/^bad-(input|entry|file|payload|rows|schema)$/, 400],
];

/** Their words name the service's files, or other tenants' connections. */
const PRIVATE_CODES = /^(unknown-cluster|no-cluster|data-folder|file-.*|env-missing|secret-missing)$/;
const SEE_LOG = "Ask the service's operator to look at its log.";

function fromProblem({ code, message, remedy, retriable, path }: Problem): Refusal {
  if (code === 'internal')
    return new Refusal(500, { code, message: 'The service failed unexpectedly.', remedy: SEE_LOG });
  if (PRIVATE_CODES.test(code)) {
    const body = { code, message: 'The service is not set up to do this.', remedy: SEE_LOG };
    return new Refusal(503, body, RETRY_BLOCKED_SECONDS);
  }
  const status = retriable ? undefined : STATUS_OF_CODE.find(([codes]) => codes.test(code))?.[1];
  if (status)
    return new Refusal(status, { code, message, remedy, path: status === 400 ? (path ?? '') : path });
  // Whatever else stands in the way, such as a missing ACL, the request was good and should be sent again.
  return new Refusal(503, { code, message, remedy }, retriable ? RETRY_SECONDS : RETRY_BLOCKED_SECONDS);
}

export function badField(path: PropertyKey[], complaint: string, whole = 'The body'): Refusal {
  const dotted = path.join('.');
  return new Refusal(400, {
    code: 'bad-input',
    message: `${dotted || whole}: ${complaint.replace(/\.$/, '')}.`,
    remedy: 'Correct it and send the request again. /openapi.json has the format.',
    path: dotted,
  });
}

export function toRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof ProblemError) return fromProblem(error.problem);
  if (error instanceof z.ZodError) {
    const { path, message } = firstIssue(error.issues);
    return badField(path, message);
  }
  const { statusCode = 500 } = error as FastifyError;
  if (statusCode >= 500) return fromProblem({ code: 'internal', message: '', remedy: '', retriable: false });
  return new Refusal(statusCode, {
    code: 'bad-request',
    message: (error as Error).message.slice(0, 200).replace(/\.?$/, '.'),
    remedy: 'Correct the request. /openapi.json has the format.',
    ...(statusCode === 400 && { path: '' }),
  });
}

export function answer(reply: FastifyReply, { status, body, retryAfterSeconds }: Refusal): FastifyReply {
  if (retryAfterSeconds !== undefined) reply.header('retry-after', retryAfterSeconds);
  if (status === 401) reply.header('www-authenticate', 'Bearer realm="headwater"');
  // As text, so that no route's response schema has a say in it.
  return reply.code(status).type('application/json; charset=utf-8').send(JSON.stringify(body));
}

const UNPARSED: Record<string, [number, string, string]> = {
  HPE_HEADER_OVERFLOW: [431, 'The URL and the headers are larger than 16 KiB.', 'Shorten them.'],
  ERR_HTTP_REQUEST_TIMEOUT: [408, 'The request took too long to arrive.', 'Send it again, or in parts.'],
};

/** For what never became a request. */
export function answerUnparsed({ code = '' }: NodeJS.ErrnoException, socket: Socket): void {
  const [status, message, remedy] = UNPARSED[code] ?? [
    400,
    'This is not HTTP.',
    'Check the port, and whether it takes TLS.',
  ];
  const body = JSON.stringify({ code: 'bad-request', message, remedy });
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: application/json`;
  if (socket.writable) socket.write(`${head}\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
  socket.destroy();
}
