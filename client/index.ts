// The client of `headwater serve`. It imports nothing, and needs only fetch: Node 20.3 or newer.

export interface ClientOptions {
  /** Where the service is, such as `https://headwater.internal:8443`. */
  url: string | URL | undefined;
  /** An editor's token, from `headwater token create`. */
  token: string | undefined;
  /** How often to try again after 429, 502, 503, 504 or no answer. By default 5. */
  retries?: number;
  /** How long to wait for each answer. By default 30,000. */
  timeoutMs?: number;
  /** In place of the global one, as for a proxy or a private certificate authority. */
  fetch?: typeof fetch;
}

export interface CallOptions {
  /** Stops the call, also between two tries. It then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** By default a new one for each call. Give your own to repeat a call safely after a restart. */
  idempotencyKey?: string;
}

/** What is left out stays as it is, and lists add to what is there. A claim that ends in `*` is a prefix. */
export interface Application {
  name: string;
  /** A team's name. */
  owner?: string;
  description?: string;
  version?: string;
  type?: string;
  deployment?: string;
  environment?: string;
  tags?: readonly string[];
  /** Topics by name, and other datasets by id. */
  inputs?: readonly string[];
  outputs?: readonly string[];
  clientIds?: readonly string[];
  groups?: readonly string[];
  principals?: readonly string[];
  transactionalIds?: readonly string[];
  /** This replica's own health check, which makes it a runner. */
  healthUrl?: string;
  runnerName?: string;
  healthIntervalMs?: number;
}

export interface Registration {
  id: string;
  name: string;
  outcome: 'new' | 'changed' | 'unchanged';
  warnings: { message: string; remedy: string }[];
  /** Removes this replica's runner. The application stays. Call it on shutdown. */
  leave(options?: CallOptions): Promise<void>;
}

export interface MetadataEvent {
  /** An id, a topic's name, `TOPIC#value.path`, or a name such as `app:billing`. */
  subject: string;
  /** Such as `owner`, `description` or `tag:PII`. */
  field: string;
  /** Any JSON. A tag takes true or false, and null clears a field. */
  value: unknown;
}

export interface Receipt {
  id: string | null;
  outcome: 'written' | 'unchanged' | 'duplicate';
}

interface Fault {
  code: string;
  message: string;
  remedy: string;
  path?: string;
}

export class HeadwaterError extends Error {
  override readonly name = 'HeadwaterError';
  /** Such as `bad-input`, `bad-token` or `unreachable`. */
  readonly code: string;
  /** Null if there was no answer. */
  readonly status: number | null;
  readonly remedy: string;
  /** The field at fault, in the body that was sent. */
  readonly path: string | undefined;

  constructor(
    { code, message, remedy, path }: Fault,
    status: number | null = null,
    options?: { cause: unknown },
  ) {
    super(`${message} ${remedy}`, options);
    this.code = code;
    this.status = status;
    this.remedy = remedy;
    this.path = path;
  }
}

const APPS = 'api/v1/apps/external';
const PASSING_STATUSES = [429, 502, 503, 504];
const FIRST_PAUSE_MS = 250;
/** If the service asks for a longer pause, the call fails instead. */
const LONGEST_PAUSE_MS = 60_000;

function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', done);
      resolve();
    };
    const timer = setTimeout(done, ms);
    signal?.addEventListener('abort', done);
  });
}

/** Retry-After is seconds or a date. */
function askedPauseMs(header: string | null): number {
  return (/^\d+$/.test(header ?? '') ? Number(header) * 1000 : Date.parse(header ?? '') - Date.now()) || 0;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function faultOf(status: number, body: unknown): Fault {
  const { code, message, remedy, path } = (body ?? {}) as Partial<Fault>;
  if (code && message && remedy) return { code, message, remedy, path };
  return {
    code: 'bad-answer',
    message: `The answer, with status ${status}, is not Headwater's.`,
    remedy: 'Check the URL, and any proxy before the service.',
  };
}

export class Headwater {
  readonly #base: URL;
  readonly #options: ClientOptions;
  readonly #token: string;

  constructor(options: ClientOptions) {
    const url = String(options.url ?? '').replace(/\/?$/, '/');
    const refuse = (message: string, remedy: string) =>
      new HeadwaterError({ code: 'bad-options', message, remedy });
    if (!/^https?:\/\/[^/@]+\//i.test(url) || !URL.canParse(url))
      throw refuse(
        'The url is not an HTTP address without a login.',
        'Write it like https://headwater.internal:8443.',
      );
    this.#token = options.token?.trim() ?? '';
    if (!/^[\x21-\x7e]+$/.test(this.#token))
      throw refuse('The token is missing or damaged.', 'Make one: headwater token create NAME --role editor');
    this.#base = new URL(url);
    this.#options = options;
  }

  /** Call it at each start, from each replica. Once it resolves, Kafka has the registration. */
  async register(app: Application, options?: CallOptions): Promise<Registration> {
    const { name, inputs, outputs, clientIds, groups, principals, transactionalIds, ...rest } = app;
    const { type: appType, healthUrl: url, runnerName, healthIntervalMs, ...metadata } = rest;
    const healthCheckInterval = healthIntervalMs && `${healthIntervalMs}ms`;
    const body = {
      name,
      metadata: { ...metadata, appType },
      input: inputs?.map((each) => ({ name: each })),
      output: outputs?.map((each) => ({ name: each })),
      runners: url ? [{ url, name: runnerName, healthCheckInterval }] : [],
      clientIds,
      groups,
      principals,
      transactionalIds,
    };
    const receipt = (await this.#call('POST', APPS, body, options)) as Omit<Registration, 'leave'>;
    return {
      ...receipt,
      leave: async (leaving) => (url ? this.removeRunners(name, [url], leaving) : undefined),
    };
  }

  async removeRunners(app: string, urls: readonly string[], options?: CallOptions): Promise<void> {
    await this.#call('DELETE', `${APPS}/${encodeURIComponent(app)}/runners`, { runners: urls }, options);
  }

  /** Takes the whole application out of the catalog. */
  async deregister(app: string, options?: CallOptions): Promise<void> {
    await this.#call('DELETE', `${APPS}/${encodeURIComponent(app)}`, undefined, options);
  }

  async send(event: MetadataEvent, options?: CallOptions): Promise<Receipt> {
    return (await this.#call('POST', 'api/v1/events', event, options)) as Receipt;
  }

  /** Up to 5,000, in order. If one is refused, none is written. */
  async sendAll(events: readonly MetadataEvent[], options?: CallOptions): Promise<Receipt[]> {
    if (events.length === 0) return [];
    return ((await this.#call('POST', 'api/v1/events/batch', events, options)) as { events: Receipt[] })
      .events;
  }

  async #call(method: string, path: string, body: unknown, options: CallOptions = {}): Promise<unknown> {
    const { signal, idempotencyKey = crypto.randomUUID() } = options;
    const { retries = 5, timeoutMs = 30_000, fetch: send = fetch } = this.#options;
    const headers = new Headers({
      authorization: `Bearer ${this.#token}`,
      'idempotency-key': idempotencyKey,
    });
    if (body !== undefined) headers.set('content-type', 'application/json');
    // A redirect would take the token elsewhere, or turn the write into a GET.
    const request = { method, headers, body: JSON.stringify(body), redirect: 'manual' } as const;
    for (let tried = 0; ; tried++) {
      signal?.throwIfAborted();
      let failure: HeadwaterError;
      let askedMs = 0;
      try {
        const limit = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]);
        const response = await send(new URL(path, this.#base), { ...request, signal: limit });
        const answer = parse(await response.text());
        if (response.status === 204 || (response.ok && answer)) return answer;
        failure = new HeadwaterError(faultOf(response.status, answer), response.status);
        askedMs = askedPauseMs(response.headers.get('retry-after'));
      } catch (error) {
        signal?.throwIfAborted();
        const { message, cause } = error as Error & { cause?: { message?: string; code?: string } };
        const fault = {
          code: 'unreachable',
          message: `Headwater at ${this.#base.origin} did not answer: ${cause?.message || cause?.code || message}.`,
          remedy: 'Check the URL, and that `headwater serve` is running.',
        };
        failure = new HeadwaterError(fault, null, { cause: error });
      }
      const mayPass = failure.status === null || PASSING_STATUSES.includes(failure.status);
      if (!mayPass || tried >= retries || askedMs > LONGEST_PAUSE_MS) throw failure;
      const backoffMs = Math.min(FIRST_PAUSE_MS * 2 ** tried, LONGEST_PAUSE_MS);
      // Replicas that were refused together should not come back together.
      await pause(Math.max(askedMs, backoffMs / 2) + (Math.random() * backoffMs) / 2, signal);
    }
  }
}
