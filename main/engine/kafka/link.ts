import Broker from 'kafkajs/src/broker/index.js';
import loggers from 'kafkajs/src/loggers/index.js';
import ConnectionPool, { type ProtocolRequest } from 'kafkajs/src/network/connectionPool.js';
import RequestQueue from 'kafkajs/src/network/requestQueue/index.js';
import type { SASLOptions } from 'kafkajs';
import net from 'node:net';
import tls from 'node:tls';
import { ProblemError, STOPPED, type Problem } from '../../../shared/problem.ts';
import { formatAddress, type Address } from './address.ts';
import {
  greetingProblem,
  hangUpProblem,
  linkProblem,
  timeoutProblem,
  type LinkState,
} from './link-problems.ts';

/** How to secure a connection, with its secrets resolved. Never stored or logged. */
export interface Credentials {
  tls?: tls.ConnectionOptions;
  hasClientCertificate?: boolean;
  sasl?: SASLOptions;
}

export const CONNECT_TIMEOUT_MS = 8000;
const REQUEST_TIMEOUT_MS = 30_000;
const KEEP_ALIVE_MS = 30_000;
const SASL_HANDSHAKE_KEY = 17;

// kafkajs re-arms this timer with nothing pending, which costs 5% of a core per idle connection.
const scheduleCheck = RequestQueue.prototype.scheduleCheckPendingRequests;
RequestQueue.prototype.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) scheduleCheck.call(this);
};

// kafkajs's own log lines may hold request bytes.
const logger = loggers.createLogger({ level: 0, logCreator: () => () => {} });

/** One socket to one broker. kafkajs does the framing and SASL; any failure ends the link for good. */
export class BrokerLink {
  readonly address: string;
  /** What the broker presented, once the TLS handshake is over. */
  peer: { certificate: tls.PeerCertificate; protocol: string | null } | undefined;
  readonly #state: LinkState;
  readonly #pool: ConnectionPool;
  readonly #broker: Broker;
  readonly #waiting = new Set<(problem: Problem) => void>();
  #socket: net.Socket | undefined;
  #ended: Problem | null = null;

  constructor(address: Address, credentials: Credentials) {
    this.address = formatAddress(address);
    this.#state = {
      address: this.address,
      phase: 'tcp',
      usesTls: credentials.tls !== undefined,
      hasClientCertificate: credentials.hasClientCertificate ?? false,
      mechanism: credentials.sasl?.mechanism.toUpperCase() ?? null,
      enabledMechanisms: [],
    };
    this.#pool = new ConnectionPool({
      ...address,
      logger,
      clientId: 'headwater',
      sasl: credentials.sasl && { ...credentials.sasl },
      socketFactory: ({ onConnect }: { onConnect: () => void }) =>
        this.#dial(address, credentials, onConnect),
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

  /** Connects, asks for the broker's API versions and logs in. */
  async connect(): Promise<void> {
    try {
      await this.#guard(() => this.#broker.connect(), CONNECT_TIMEOUT_MS);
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
    return this.#guard(() => this.#pool.pool[0].send(request), REQUEST_TIMEOUT_MS);
  }

  produce(request: Parameters<Broker['produce']>[0]): Promise<unknown> {
    return this.#guard(() => this.#broker.produce(request), REQUEST_TIMEOUT_MS);
  }

  close(): void {
    this.#end(STOPPED);
  }

  #dial({ host, port }: Address, credentials: Credentials, onConnect: () => void): net.Socket {
    const servername = net.isIP(host) ? undefined : host;
    const socket = credentials.tls
      ? tls.connect({ host, port, servername, ...credentials.tls })
      : net.connect({ host, port });
    socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MS);
    if (credentials.tls) socket.once('connect', () => (this.#state.phase = 'tls'));
    socket.once(credentials.tls ? 'secureConnect' : 'connect', () => {
      if (socket instanceof tls.TLSSocket)
        this.peer = { certificate: socket.getPeerCertificate(), protocol: socket.getProtocol() };
      this.#state.phase = 'hello';
      onConnect();
    });
    this.#checkGreeting(socket);
    // Deferred, so that a refused login is reported as that and not as the reset or hang-up which follows it.
    socket.on('error', (error) => {
      const end = () => this.#end(linkProblem(error, this.#state));
      if (this.#state.phase === 'login') setImmediate(end);
      else end();
    });
    socket.on('close', () => setImmediate(() => this.#end(hangUpProblem(this.#state))));
    return (this.#socket = socket);
  }

  /** kafkajs would take any four bytes for a length, and then wait for ever or throw where nobody can catch it. */
  #checkGreeting(socket: net.Socket): void {
    let greeting = Buffer.alloc(0);
    const check = (chunk: Buffer) => {
      greeting = Buffer.concat([greeting, chunk.subarray(0, 8)]);
      const problem = greetingProblem(greeting, this.address);
      if (problem || greeting.length >= 8) socket.off('data', check);
      if (!problem) return;
      this.#pool.pool[0].processData = () => {};
      this.#end(problem);
    };
    socket.on('data', check);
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
    const timer = setTimeout(() => this.#end(timeoutProblem(this.#state, timeoutMs)), timeoutMs);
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
