import { fail, passingProblem, problem, ProblemError, type Problem } from '../../../shared/problem.ts';
import { HttpUrl, type HttpSettings } from '../../../shared/service/destinations/common.ts';
import { readSecret } from '../clusters/secrets/place.ts';
import { readMaterialFile } from '../clusters/tls/material.ts';
import { tlsCredentials } from '../clusters/tls/options.ts';
import { parseAnswer } from '../endpoints/answers.ts';
import { basicLogin, bearerLogin, send, type HttpAnswer } from '../registry/http.ts';
import { Refused } from './sender.ts';

const FAMILY = 'destination';
export const BUSY = 'destination-busy';
/** These blame the body. Any other status may come from a proxy, a wrong address or an outage. */
const REFUSING = [400, 413, 422];

/** The server said when to come back. */
export class Postponed extends ProblemError {
  readonly waitMs: number;

  constructor(cause: Problem, waitMs: number) {
    super(cause);
    this.waitMs = waitMs;
  }
}

export interface Call {
  /** By default GET, or POST with a body. */
  method?: string;
  /** With its query, below the configured address. */
  path?: string;
  /** Text is sent as it is, anything else as JSON. */
  body?: string | object;
  headers?: Record<string, string>;
  /** Statuses beside 2xx that are returned, not thrown. */
  accept?: number[];
}

/** Seconds, or an HTTP date. */
export function retryAfterMs(header: string | undefined, nowMs: number): number | null {
  const text = header?.trim() ?? '';
  const ms = /^\d+(\.\d+)?$/.test(text) ? Number(text) * 1000 : Date.parse(text) - nowMs;
  return Number.isNaN(ms) ? null : Math.max(ms, 0);
}

function passingCause(status: number, message: string): Problem {
  if (status === 401 || status === 403)
    return passingProblem('destination-login', message, "Check the login or secret in the service's config.");
  if (status === 429 || status === 503)
    return passingProblem(BUSY, message, 'Delivery goes on when the receiver has room.');
  return status >= 500 || [408, 409, 425].includes(status)
    ? passingProblem(
        'destination-error',
        message,
        "Look at the receiver's log. Delivery goes on when it recovers.",
      )
    : passingProblem('destination-address', message, "Check its address in the service's config.");
}

/** It never quotes the answer, which may repeat the event's value or a login. */
function statusError(who: string, { status, headers }: HttpAnswer): ProblemError {
  const message = `${who} answered HTTP ${status}.`;
  if (REFUSING.includes(status))
    return new Refused(
      problem('destination-refused', message, "The receiver's log should say what it objects to."),
    );
  const cause = passingCause(status, message);
  const waitMs = retryAfterMs(headers['retry-after'], Date.now());
  return waitMs === null ? new ProblemError(cause) : new Postponed(cause, waitMs);
}

async function addressOf({ url }: HttpSettings, path: string | undefined): Promise<URL> {
  const base = typeof url === 'string' ? url : (await readSecret(url, "destination's address")).trim();
  if (!HttpUrl.safeParse(base).success) {
    fail(
      'destination-address',
      'The secret that should hold the address holds something else.',
      'Put one http:// or https:// address in it, without a login.',
    );
  }
  return new URL(path ? base.replace(/\/+$/, '') + path : base);
}

async function trustOf({ tls = {} }: HttpSettings) {
  const read = (path: string | undefined, what: string) => (path ? readMaterialFile(path, what) : null);
  const credentials = await tlsCredentials('full', {
    ca: read(tls.ca, 'CA'),
    certificate: read(tls.certificate, 'client certificate'),
    key: read(tls.key, 'client key'),
    caPassword: null,
    storePassword: null,
    keyPassword: null,
  });
  return credentials.tls;
}

async function loginHeader({ login }: HttpSettings, party: string): Promise<Record<string, string>> {
  if (!login) return {};
  return {
    authorization:
      'token' in login
        ? bearerLogin(await readSecret(login.token, "destination's token"), party, FAMILY)
        : basicLogin(login.username, await readSecret(login.password, "destination's password")),
  };
}

const successes = new WeakMap<HttpSettings, number>();

/** The 2xx answers to callers that were made with this very object. A sender may well finish without a request. */
export const successesOf = (settings: HttpSettings): number => successes.get(settings) ?? 0;

/**
 * How a sender calls its server. `party` names it in errors, such as "Atlas". Secrets are read at each call.
 * A status that blames the body throws `Refused`; any other failure throws an error that is retried.
 */
export function httpCaller(party: string, settings: HttpSettings) {
  return async ({ method, path, body, headers, accept = [] }: Call, signal: AbortSignal) => {
    const url = await addressOf(settings, path);
    const answer = await send({
      url,
      party,
      family: FAMILY,
      method,
      headers: {
        accept: 'application/json',
        'user-agent': 'headwater',
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(await loginHeader(settings, party)),
        ...headers,
      },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
      tls: url.protocol === 'https:' ? await trustOf(settings) : undefined,
      timeoutMs: Math.round(settings.timeoutSeconds * 1000),
      signal,
    });
    if (answer.status >= 200 && answer.status < 300) successes.set(settings, successesOf(settings) + 1);
    else if (!accept.includes(answer.status)) throw statusError(`${party} at ${url.host}`, answer);
    return { ...answer, json: parseAnswer(answer.text) };
  };
}
