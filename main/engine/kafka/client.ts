import type { MetadataResponse } from '@kafka-codecs/apis/metadata/metadata-v12.js';
import { uniqueBy } from '../../../shared/lists.ts';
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
import { droppedProblem, silenceProblem } from './link-problems.ts';
import { BrokerLink, type Credentials } from './link.ts';
import { clusterIdOf, toClusterMetadata, type ClusterMetadata } from './metadata.ts';
import { Metadata } from './requests.ts';

export interface ClientOptions {
  bootstrap: Address[];
  /** Called for each new socket, so that a changed password or certificate is picked up. */
  credentials: (address: string) => Promise<Credentials>;
  readOnly: boolean;
  /** Told which cluster each socket leads to, before anything else is sent on it. It throws to refuse that cluster. */
  onClusterId?: (clusterId: string) => void;
  onLoginRefused?: (refusal: Refusal) => void;
}

export interface Refusal {
  address: string;
  problem: Problem;
}

interface Dialled {
  link: BrokerLink;
  connected: Promise<void>;
  /** Until then, a dial that timed out answers for the next. */
  silentUntilMs: number;
}

/** A broker's id, or any broker that answers. */
export type Target = number | 'any';

const NEXT_BOOTSTRAP_AFTER_MS = 500;
/** So that a run of requests to a broker that hangs costs one time-out, and not one each. */
const REDIAL_SILENT_AFTER_MS = 1000;
const NOTABLE_SILENCE_MS = 5000;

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
  readonly #links = new Map<string, Dialled>();
  readonly #identified = new WeakMap<BrokerLink, Promise<unknown>>();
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
    const send = async () => {
      if (request.name !== Metadata.name) return sendRequest(await this.link(target), request, ...args);
      const link = await this.#reach(target);
      const response = await sendRequest(link, request, ...args);
      this.#admit(link, response as MetadataResponse);
      return response;
    };
    try {
      return await send();
    } catch (error) {
      const { code } = toProblem(error);
      if (code === 'login-renewal') return send();
      // Brokers close idle sockets, and a laptop's sleep breaks them. A read is safe to repeat.
      // A broker that dies at a socket's first request looks, that once, like one that wants a login.
      if (request.writes || !(isHangUp(error) || code === 'login-required')) throw error;
    }
    try {
      return await send();
    } catch (error) {
      if (!isHangUp(error)) throw error;
      return this.#sendAlone(target, request, args);
    }
  }

  assertWritable(): void {
    if (this.#options.readOnly) {
      fail('read-only', 'This connection is read-only and sends no writes.', "Change the connection's mode.");
    }
  }

  /** The open link to a broker of the right cluster, dialled if need be. */
  async link(target: Target): Promise<BrokerLink> {
    const link = await this.#reach(target);
    if (!this.#identified.has(link)) this.#identified.set(link, this.#identify(link));
    await this.#identified.get(link);
    return link;
  }

  /** Says so if a request to this broker has waited long, with no sign of an answer. */
  silence(target: Target): Problem | null {
    const address = target !== 'any' && this.#brokers.get(target);
    const link = address ? this.#links.get(formatAddress(address))?.link : this.#anyLink;
    return link && link.silentMs > NOTABLE_SILENCE_MS
      ? silenceProblem(link.address, NOTABLE_SILENCE_MS)
      : null;
  }

  /** Gives up the sockets, which a sleep leaves open and dead. Reads in flight are repeated on new ones. */
  redial(): void {
    for (const { link } of this.#links.values()) link.close(droppedProblem(link.address));
    this.#links.clear();
  }

  /** Ends every socket. Requests in flight fail as stopped. */
  close(): void {
    this.#closed = true;
    for (const { link } of this.#links.values()) link.close();
    for (const link of this.#loneLinks) link.close();
    this.#links.clear();
  }

  async #reach(target: Target): Promise<BrokerLink> {
    if (target === 'any')
      return this.#anyLink?.isOpen ? this.#anyLink : (this.#anyLink = await this.#dialAny());
    if (!this.#brokers.has(target)) await this.metadata([]);
    const address = this.#brokers.get(target);
    if (address) return this.#dial(address);
    throw new ProblemError(brokerDown(target));
  }

  /** An address may come to lead elsewhere between two sockets, as a port-forward does. */
  async #identify(link: BrokerLink): Promise<void> {
    this.#admit(link, await sendRequest(link, Metadata, [], false, false));
  }

  #admit(link: BrokerLink, response: MetadataResponse): void {
    try {
      this.#options.onClusterId?.(clusterIdOf(response));
    } catch (error) {
      // The next socket may lead to the right cluster again.
      link.close(toProblem(error));
      throw error;
    }
    this.#identified.set(link, Promise.resolve());
  }

  async #connect(link: BrokerLink): Promise<void> {
    try {
      await link.connect();
    } catch (error) {
      const problem = toProblem(error);
      if (['login-failed', 'token-login'].includes(problem.code))
        this.#options.onLoginRefused?.({ address: link.address, problem });
      throw error;
    }
  }

  /** Some services hang up on a request that they advertise but lack. On its own socket it costs no other. */
  async #sendAlone<Args extends unknown[], Response>(
    target: Target,
    request: Request<Args, Response>,
    args: Args,
  ): Promise<Response> {
    const { address } = await this.link(target);
    const link = new BrokerLink(parseAddress(address), await this.#options.credentials(address));
    if (this.#closed) throw new ProblemError(STOPPED);
    this.#loneLinks.add(link);
    try {
      await this.#connect(link);
      await this.#identify(link);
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
    const usable = () => {
      const last = this.#links.get(key);
      return last && (last.link.isOpen || performance.now() < last.silentUntilMs) ? last : undefined;
    };
    let entry = usable();
    if (!entry) {
      const credentials = await this.#options.credentials(key);
      if (this.#closed) throw new ProblemError(STOPPED);
      entry = usable() ?? this.#open(new BrokerLink({ host, port }, credentials));
    }
    await entry.connected;
    return entry.link;
  }

  #open(link: BrokerLink): Dialled {
    const entry = { link, connected: this.#connect(link), silentUntilMs: 0 };
    entry.connected.catch((error: unknown) => {
      if (toProblem(error).code === 'timeout')
        entry.silentUntilMs = performance.now() + REDIAL_SILENT_AFTER_MS;
    });
    this.#links.set(link.address, entry);
    return entry;
  }

  /** Tries each known address, starting the next when one fails or is slow, so that a dead one costs little. */
  #dialAny(): Promise<BrokerLink> {
    const addresses = [...this.#options.bootstrap, ...this.#brokers.values()];
    const waiting = uniqueBy(addresses, (address) => formatAddress(address));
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
