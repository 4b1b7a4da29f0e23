import Broker from 'kafkajs/src/broker/index.js';
import loggers from 'kafkajs/src/loggers/index.js';
import ConnectionPool, { type ProtocolRequest } from 'kafkajs/src/network/connectionPool.js';
import RequestQueue from 'kafkajs/src/network/requestQueue/index.js';
import type { SASLOptions } from 'kafkajs';
import net from 'node:net';
import type tls from 'node:tls';
import { ProblemError, STOPPED, type Problem } from '../../../shared/problem.ts';
import { nodeTls } from '../node-network.ts';
import { formatAddress, type Address } from './address.ts';
import { bearerMechanism, bearerRefused, type Bearer } from './bearer.ts';
import { readFrames } from './frames.ts';
import {
  greetingProblem,
  hangUpProblem,
  linkProblem,
  renewalProblem,
  timeoutProblem,
  type LinkState,
} from './link-problems.ts';
import { identityOf, type Entrance, type Route } from './route.ts';
import type { TlsSource } from './tls-source.ts';

/** How to secure a connection, with its secrets resolved. Never stored or logged. */
export interface Credentials {
  tls?: tls.ConnectionOptions;
  /** What `tls` was made from, which unlike it can be sent to another thread. */
  tlsSource?: TlsSource;
  hasClientCertificate?: boolean;
  sasl?: SASLOptions;
  /** In place of `sasl`. Asked at each login and re-authentication. */
  bearer?: () => Promise<Bearer>;
  route?: Route;
}

export const CONNECT_TIMEOUT_MS = 8000;
/** Of silence. A large answer may take longer on a slow network. */
const REQUEST_TIMEOUT_MS = 30_000;
/** A token's issuer and a tunnel have time limits of their own, and better words for them. */
const PREPARE_TIMEOUT_MS = 60_000;
/** Of a session's life. Later than a token is renewed, so that one which ends the session is not sent again. */
const REAUTHENTICATE_AT = 0.85;
const KEEP_ALIVE_MS = 30_000;
const SASL_HANDSHAKE_KEY = 17;
const GREETING_BYTES = 8;

// kafkajs re-arms this timer with nothing pending, which costs 5% of a core per idle connection.
const scheduleCheck = RequestQueue.prototype.scheduleCheckPendingRequests;
RequestQueue.prototype.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) scheduleCheck.call(this);
};

// kafkajs's own log lines may hold request bytes.
const logger = loggers.createLogger({ level: 0, logCreator: () => () => {} });

/** One socket to one broker. kafkajs matches answers to requests and does SASL; any failure ends the link for good. */
export class BrokerLink {
  readonly address: string;
  /** What the broker presented, once the TLS handshake is over. */
  peer: { certificate: tls.PeerCertificate; protocol: string | null } | undefined;
  readonly #state: LinkState;
  readonly #pool: ConnectionPool;
  readonly #broker: Broker;
  readonly #waiting = new Set<(problem: Problem) => void>();
  readonly #credentials: Credentials;
  readonly #target: Address;
  #entrance: Entrance;
  #bearer: Bearer | undefined;
  #reauthenticateAtMs = Infinity;
  #reauthenticating: Promise<void> | undefined;
  #socket: net.Socket | undefined;
  #ended: Problem | null = null;
  #quietSinceMs = 0;

  constructor(address: Address, credentials: Credentials) {
    this.address = formatAddress(address);
    this.#entrance = this.#target = { host: address.host, port: address.port };
    this.#credentials = credentials;
    const sasl = credentials.bearer ? bearerMechanism(() => this.#bearer as Bearer) : credentials.sasl;
    this.#state = {
      address: this.address,
      phase: 'tcp',
      usesTls: credentials.tls !== undefined,
      hasClientCertificate: credentials.hasClientCertificate ?? false,
      mechanism: sasl?.mechanism.toUpperCase() ?? null,
      enabledMechanisms: [],
    };
    this.#pool = new ConnectionPool({
      ...address,
      logger,
      clientId: 'headwater',
      sasl: sasl && { ...sasl },
      // Never by itself: `#reauthenticate` does it, with a new token.
      reauthenticationThreshold: -Number.MAX_SAFE_INTEGER,
      socketFactory: ({ onConnect }: { onConnect: () => void }) => this.#dial(onConnect),
      // Later than the timer in `#guard`, which knows more of what stalled.
      connectionTimeout: 2 * CONNECT_TIMEOUT_MS,
      requestTimeout: REQUEST_TIMEOUT_MS,
      // kafkajs would poll for time-outs ten times a second; `#guard` sets one timer instead.
      enforceRequestTimeout: false,
    });
    this.#broker = new Broker({ connectionPool: this.#pool, logger, allowAutoTopicCreation: false });
    this.#watchSaslHandshake();
  }

  /** The mechanisms that the broker listed when a login was tried. */
  get enabledMechanisms(): string[] {
    return this.#state.enabledMechanisms;
  }

  get isOpen(): boolean {
    return this.#ended === null;
  }

  /** How long a request has waited without one byte from the broker. */
  get silentMs(): number {
    return this.#waiting.size > 0 ? performance.now() - this.#quietSinceMs : 0;
  }

  /** Connects, asks for the broker's API versions and logs in. */
  async connect(): Promise<void> {
    const { route } = this.#credentials;
    try {
      await this.#fetchToken();
      if (route) this.#enterBy(await this.#guard(() => route(this.#target), PREPARE_TIMEOUT_MS));
      await this.#logIn(() => this.#broker.connect(), CONNECT_TIMEOUT_MS);
      this.#state.phase = 'unproven';
    } catch (error) {
      throw new ProblemError(this.#end(linkProblem(error, this.#state)));
    }
  }

  supports(apiKey: number, version: number): boolean {
    const range = this.#broker.versions?.[apiKey];
    return range !== undefined && range.minVersion <= version && version <= range.maxVersion;
  }

  send(request: ProtocolRequest): Promise<unknown> {
    return this.#request(() => this.#pool.pool[0].send(request));
  }

  /** Requests in flight fail with this problem. */
  close(problem = STOPPED): void {
    this.#end(problem);
  }

  #enterBy(entrance: Entrance): void {
    this.#entrance = entrance;
    const mapped = 'host' in entrance && formatAddress(entrance);
    if (mapped && mapped !== this.address) this.#state.address = `${this.address} (at ${mapped})`;
  }

  async #fetchToken(): Promise<void> {
    const { bearer } = this.#credentials;
    if (bearer) this.#bearer = await this.#guard(bearer, PREPARE_TIMEOUT_MS);
  }

  async #logIn(work: () => Promise<void>, timeoutMs: number): Promise<void> {
    const startMs = Date.now();
    await this.#guard(work, timeoutMs).catch((error: Error & { type?: string }) => {
      const refused = error.type === 'SASL_AUTHENTICATION_FAILED' && this.#bearer;
      throw refused ? new ProblemError(bearerRefused(this.address, refused, error.message)) : error;
    });
    const lifetimeMs = Number(this.#pool.pool[0].sessionLifetime.toString());
    this.#reauthenticateAtMs = lifetimeMs > 0 ? startMs + lifetimeMs * REAUTHENTICATE_AT : Infinity;
  }

  /** KIP-368: a broker hangs up on a request that comes after the session's end, unless it is a new login. */
  async #reauthenticate(): Promise<void> {
    const [connection] = this.#pool.pool;
    try {
      await this.#fetchToken();
      connection.authenticatedAt = null;
      await this.#logIn(() => connection.authenticate(), REQUEST_TIMEOUT_MS);
    } catch {
      // A new socket may well succeed, as when the principal has changed. If not, its login says why.
      if (this.#end(hangUpProblem(this.#state)) === STOPPED) throw new ProblemError(STOPPED);
      throw new ProblemError(renewalProblem(this.address));
    } finally {
      this.#reauthenticating = undefined;
    }
  }

  async #request<T>(work: () => Promise<T>): Promise<T> {
    if (this.isOpen && Date.now() >= this.#reauthenticateAtMs)
      await (this.#reauthenticating ??= this.#reauthenticate());
    return this.#guard(work, REQUEST_TIMEOUT_MS);
  }

  #dial(onConnect: () => void): net.Socket {
    const credentials = this.#credentials;
    const options = { ...this.#entrance, onread: this.#readAnswers() };
    const socket = credentials.tls
      ? nodeTls().connect({ ...options, ...identityOf(this.#target.host), ...credentials.tls })
      : net.connect(options);
    socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MS);
    if (credentials.tls) socket.once('connect', () => (this.#state.phase = 'tls'));
    socket.once(credentials.tls ? 'secureConnect' : 'connect', () => {
      if (socket instanceof nodeTls().TLSSocket)
        this.peer = { certificate: socket.getPeerCertificate(), protocol: socket.getProtocol() };
      this.#state.phase = 'hello';
      onConnect();
    });
    // Deferred, so that a refused login is reported as that and not as the reset or hang-up which follows it.
    socket.on('error', (error) => {
      const end = () => this.#end(linkProblem(error, this.#state));
      if (this.#state.phase === 'login') setImmediate(end);
      else end();
    });
    socket.on('close', () => setImmediate(() => this.#end(hangUpProblem(this.#state))));
    return (this.#socket = socket);
  }

  /** Hands kafkajs whole answers, which it would otherwise gather in chunks and then copy. */
  #readAnswers(): net.OnReadOpts {
    const [connection] = this.#pool.pool;
    let greeting = Buffer.alloc(0);
    const { buffer, callback } = readFrames({
      // Any four bytes pass for a size, and another kind of server would be waited on for ever.
      inspect: (bytes) => {
        if (greeting.length >= GREETING_BYTES) return;
        greeting = Buffer.concat([greeting, bytes.subarray(0, GREETING_BYTES)]);
        const problem = greetingProblem(greeting, this.address);
        if (problem) throw new ProblemError(problem);
      },
      onFrame(frame) {
        connection.processData(frame);
        // It keeps the empty remainder, and would join the next answer to it.
        connection.chunks = [];
      },
      onError: (error) => this.#end(linkProblem(error, this.#state)),
    });
    return {
      buffer,
      callback: (count, bytes) => {
        this.#quietSinceMs = performance.now();
        return callback(count, bytes);
      },
    };
  }

  /** kafkajs drops the list of enabled mechanisms that comes with a refusal. */
  #watchSaslHandshake(): void {
    const [connection] = this.#pool.pool;
    const send = connection.send.bind(connection);
    connection.send = (exchange) => {
      if (exchange.request.apiKey !== SASL_HANDSHAKE_KEY) return send(exchange);
      if (this.#state.phase === 'hello') this.#state.phase = 'login';
      const parse = (decoded: unknown) => {
        this.#state.enabledMechanisms = (decoded as { enabledMechanisms: string[] }).enabledMechanisms;
        return exchange.response.parse(decoded);
      };
      return send({ ...exchange, response: { ...exchange.response, parse } });
    };
  }

  /** Settles when the work does, or when the link ends: kafkajs leaves some requests hanging then. */
  #guard<T>(work: () => Promise<T>, timeoutMs: number): Promise<T> {
    if (this.#ended) return Promise.reject(new ProblemError(this.#ended));
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const onEnd = (problem: Problem) => reject(new ProblemError(problem));
    const onTime = () => {
      const leftMs = ['unproven', 'open'].includes(this.#state.phase) ? timeoutMs - this.silentMs : 0;
      if (leftMs > 0) timer = setTimeout(onTime, leftMs);
      else this.#end(timeoutProblem(this.#state, timeoutMs));
    };
    let timer = setTimeout(onTime, timeoutMs);
    if (this.#waiting.size === 0) this.#quietSinceMs = performance.now();
    this.#waiting.add(onEnd);
    const onAnswer = (answer: T) => {
      if (this.#state.phase === 'unproven') this.#state.phase = 'open';
      resolve(answer);
    };
    work().then(onAnswer, (error: Error) => {
      if (/^KafkaJS(Connection|SASL)/.test(error.name)) this.#end(linkProblem(error, this.#state));
      else reject(error);
    });
    return promise.finally(() => {
      clearTimeout(timer);
      this.#waiting.delete(onEnd);
    });
  }

  #end(problem: Problem): Problem {
    if (this.#ended) return this.#ended;
    this.#ended = problem;
    for (const onEnd of this.#waiting) onEnd(problem);
    this.#pool.pool[0].requestQueue.destroy();
    // With an error, so that kafkajs clears its own connect timer.
    this.#socket?.destroy(new Error(problem.message));
    return problem;
  }
}
