import {
  fail,
  passingProblem,
  ProblemError,
  STOPPED,
  toProblem,
  type Problem,
} from '../../../shared/problem.ts';
import { formatAddress, parseAddress, type Address } from './address.ts';
import { sendRequest, type Request } from './bridge.ts';
import { BrokerLink, type Credentials } from './link.ts';
import { toClusterMetadata, type ClusterMetadata } from './metadata.ts';
import { Metadata } from './requests.ts';

export interface ClientOptions {
  bootstrap: Address[];
  /** Called for each new socket, so that a changed password or certificate is picked up. */
  credentials: () => Promise<Credentials>;
  readOnly: boolean;
  /** Told the cluster's id with every metadata answer. It throws to refuse that cluster. */
  onClusterId?: (clusterId: string) => void;
}

/** A broker's id, or any broker that answers. */
export type Target = number | 'any';

const NEXT_BOOTSTRAP_AFTER_MS = 500;

export const brokerDown = (id: number): Problem =>
  passingProblem(
    'broker-down',
    `Broker ${id} is down: it is not among the cluster's live brokers.`,
    'Start it again, or move its partitions.',
  );

const isHangUp = (error: unknown) => toProblem(error).code === 'connection-closed';

const hungUpOn = (address: string, request: string): Problem =>
  passingProblem(
    'unsupported',
    `The broker at ${address} answers other requests, but hangs up on ${request}.`,
    'Some hosted services do so with what they leave out. Everything else still works.',
  );

/** The connections to one cluster. It joins no group, commits no offset and never auto-creates a topic. */
export class KafkaClient {
  readonly #options: ClientOptions;
  readonly #links = new Map<string, { link: BrokerLink; connected: Promise<void> }>();
  readonly #loneLinks = new Set<BrokerLink>();
  readonly #hungUpOn = new Set<string>();
  #brokers = new Map<number, Address>();
  #anyLink: BrokerLink | undefined;
  #closed = false;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  /** Metadata for the named topics, or with null for all that this principal may see. */
  async metadata(topics: string[] | null): Promise<ClusterMetadata> {
    const metadata = toClusterMetadata(await this.send('any', Metadata, topics, false, false));
    this.#options.onClusterId?.(metadata.clusterId);
    this.#brokers = new Map(metadata.brokers.map((broker) => [broker.id, broker]));
    return metadata;
  }

  async send<Args extends unknown[], Response>(
    target: Target,
    request: Request<Args, Response>,
    ...args: Args
  ): Promise<Response> {
    if (request.writes) this.assertWritable();
    if (this.#hungUpOn.has(request.name)) return this.#sendAlone(target, request, args);
    const send = async () => sendRequest(await this.link(target), request, ...args);
    // At a socket's first request, a hang-up passes for a missing login. Only Metadata can prove that.
    const mayRepeat = (error: unknown) =>
      isHangUp(error) || (toProblem(error).code === 'login-required' && request.name !== Metadata.name);
    try {
      return await send();
    } catch (error) {
      if (toProblem(error).code === 'login-renewal') return send();
      // Brokers close idle sockets, and a laptop's sleep breaks them. A read is safe to repeat.
      if (request.writes || !mayRepeat(error)) throw error;
    }
    try {
      return await send();
    } catch (error) {
      if (!mayRepeat(error)) throw error;
      return this.#sendAlone(target, request, args);
    }
  }

  assertWritable(): void {
    if (this.#options.readOnly) {
      fail('read-only', 'This connection is read-only and sends no writes.', "Change the connection's mode.");
    }
  }

  /** The open link to a broker, dialled if need be. */
  async link(target: Target): Promise<BrokerLink> {
    if (target === 'any')
      return this.#anyLink?.isOpen ? this.#anyLink : (this.#anyLink = await this.#dialAny());
    if (!this.#brokers.has(target)) await this.metadata([]);
    const address = this.#brokers.get(target);
    if (address) return this.#dial(address);
    throw new ProblemError(brokerDown(target));
  }

  /** Ends every socket. Requests in flight fail as stopped. */
  close(): void {
    this.#closed = true;
    for (const { link } of this.#links.values()) link.close();
    for (const link of this.#loneLinks) link.close();
    this.#links.clear();
  }

  /** Some services hang up on a request that they advertise but lack. On its own socket it costs no other. */
  async #sendAlone<Args extends unknown[], Response>(
    target: Target,
    request: Request<Args, Response>,
    args: Args,
  ): Promise<Response> {
    const { address } = await this.link(target);
    const link = new BrokerLink(parseAddress(address), await this.#options.credentials());
    if (this.#closed) throw new ProblemError(STOPPED);
    this.#loneLinks.add(link);
    try {
      await link.connect();
      await sendRequest(link, Metadata, [], false, false);
      const response = await sendRequest(link, request, ...args).catch((error: unknown) => {
        if (!isHangUp(error)) throw error;
        this.#hungUpOn.add(request.name);
        throw new ProblemError(hungUpOn(address, request.name));
      });
      this.#hungUpOn.delete(request.name);
      return response;
    } finally {
      this.#loneLinks.delete(link);
      link.close();
    }
  }

  async #dial({ host, port }: Address): Promise<BrokerLink> {
    const key = formatAddress({ host, port });
    const usable = () => (this.#links.get(key)?.link.isOpen ? this.#links.get(key) : undefined);
    let entry = usable();
    if (!entry) {
      const credentials = await this.#options.credentials();
      if (this.#closed) throw new ProblemError(STOPPED);
      entry = usable();
      if (!entry) {
        const link = new BrokerLink({ host, port }, credentials);
        this.#links.set(key, (entry = { link, connected: link.connect() }));
      }
    }
    await entry.connected;
    return entry.link;
  }

  /** Tries each known address, starting the next when one fails or is slow, so that a dead one costs little. */
  #dialAny(): Promise<BrokerLink> {
    const addresses = [...this.#options.bootstrap, ...this.#brokers.values()];
    const waiting = [...new Map(addresses.map((address) => [formatAddress(address), address])).values()];
    const errors: unknown[] = [];
    const total = waiting.length;
    return new Promise((resolve, reject) => {
      let timer: NodeJS.Timeout | undefined;
      const stop = () => {
        clearTimeout(timer);
        waiting.length = 0;
      };
      const dialNext = () => {
        clearTimeout(timer);
        const address = waiting.shift();
        if (!address) return;
        if (waiting.length > 0) timer = setTimeout(dialNext, NEXT_BOOTSTRAP_AFTER_MS);
        this.#dial(address).then(
          (link) => {
            stop();
            resolve(link);
          },
          (error: unknown) => {
            errors.push(error);
            // A refused login would be refused everywhere, and repeating it can lock the account.
            const hopeless = this.#closed || /^(login-failed$|token-|tunnel-)/.test(toProblem(error).code);
            if (!hopeless && errors.length < total) return dialNext();
            stop();
            reject(errors.find((each) => !toProblem(each).retriable) ?? errors[0]);
          },
        );
      };
      dialNext();
    });
  }
}
