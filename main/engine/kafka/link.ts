import Broker from 'kafkajs/src/broker/index.js';
import loggers from 'kafkajs/src/loggers/index.js';
import ConnectionPool, { type ProtocolRequest } from 'kafkajs/src/network/connectionPool.js';
import RequestQueue from 'kafkajs/src/network/requestQueue/index.js';
import type { SASLOptions } from 'kafkajs';
import net from 'node:net';
import tls from 'node:tls';
import { passingProblem, ProblemError, STOPPED, type Problem } from '../../../shared/problem.ts';
import { formatAddress, type Address } from './address.ts';
import { linkProblem } from './link-problems.ts';

/** How to secure a connection, with its secrets resolved. Never stored or logged. */
export interface Credentials {
  tls?: tls.ConnectionOptions;
  sasl?: SASLOptions;
}

const CONNECT_TIMEOUT_MS = 8000;
const REQUEST_TIMEOUT_MS = 30_000;
const KEEP_ALIVE_MS = 30_000;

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
  readonly #pool: ConnectionPool;
  readonly #broker: Broker;
  readonly #waiting = new Set<(problem: Problem) => void>();
  #socket: net.Socket | undefined;
  #ended: Problem | null = null;

  constructor(address: Address, credentials: Credentials) {
    this.address = formatAddress(address);
    this.#pool = new ConnectionPool({
      ...address,
      logger,
      clientId: 'headwater',
      sasl: credentials.sasl && { ...credentials.sasl },
      socketFactory: ({ onConnect }: { onConnect: () => void }) =>
        this.#dial(address, credentials, onConnect),
      connectionTimeout: CONNECT_TIMEOUT_MS,
      requestTimeout: REQUEST_TIMEOUT_MS,
      // kafkajs would poll for time-outs ten times a second; `#guard` sets one timer instead.
      enforceRequestTimeout: false,
    });
    this.#broker = new Broker({ connectionPool: this.#pool, logger, allowAutoTopicCreation: false });
  }

  get isOpen(): boolean {
    return this.#ended === null;
  }

  /** Connects, asks for the broker's API versions and logs in. */
  async connect(): Promise<void> {
    try {
      await this.#guard(() => this.#broker.connect(), CONNECT_TIMEOUT_MS);
    } catch (error) {
      throw new ProblemError(this.#end(linkProblem(error, this.address)));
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
      ? tls.connect({ host, port, servername, ...credentials.tls }, onConnect)
      : net.connect({ host, port }, onConnect);
    socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MS);
    socket.on('error', (error) => this.#end(linkProblem(error, this.address)));
    // Deferred, so that a refused login is reported as that and not as the hang-up which follows it.
    socket.on('close', () => setImmediate(() => this.#end(this.#hungUp())));
    return (this.#socket = socket);
  }

  #hungUp(): Problem {
    return passingProblem(
      'connection-closed',
      `${this.address} closed the connection.`,
      'If it keeps happening, test the connection: the listener may expect TLS or a login.',
    );
  }

  #timedOut(timeoutMs: number): Problem {
    return passingProblem(
      'timeout',
      `${this.address} did not answer within ${timeoutMs / 1000} seconds.`,
      'Check the network or VPN, and that the broker is running.',
    );
  }

  /** Settles when the work does, or when the link ends: kafkajs leaves some requests hanging then. */
  #guard<T>(work: () => Promise<T>, timeoutMs: number): Promise<T> {
    if (this.#ended) return Promise.reject(new ProblemError(this.#ended));
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const onEnd = (problem: Problem) => reject(new ProblemError(problem));
    const timer = setTimeout(() => this.#end(this.#timedOut(timeoutMs)), timeoutMs);
    this.#waiting.add(onEnd);
    work().then(resolve, (error: Error) => {
      if (error.name === 'KafkaJSConnectionClosedError') this.#end(this.#hungUp());
      else if (/^KafkaJS(Connection|SASL)/.test(error.name)) this.#end(linkProblem(error, this.address));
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
