import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import net from 'node:net';
import type { Finding, TestStep } from '../../../../shared/contract/clusters.ts';
import { attempt, ProblemError, type Problem, type Reply } from '../../../../shared/problem.ts';
import { formatAddress, type Address } from '../../kafka/address.ts';
import { sendRequest } from '../../kafka/bridge.ts';
import { dialProblem, timeoutProblem } from '../../kafka/link-problems.ts';
import { BrokerLink, CONNECT_TIMEOUT_MS, type Credentials } from '../../kafka/link.ts';
import { toClusterMetadata, type ClusterMetadata } from '../../kafka/metadata.ts';
import { Metadata } from '../../kafka/requests.ts';
import type { Route } from '../../kafka/route.ts';

export type Outcome = Pick<TestStep, 'summary'> &
  Partial<Pick<TestStep, 'state' | 'findings' | 'problem' | 'suggestion'>>;

export const isPlainToElsewhere = (url: string): boolean =>
  /^http:\/\/(?!(localhost|127(\.\d+){3}|\[::1\])([:/]|$))/i.test(url);

export const metadataOf = async (link: BrokerLink): Promise<ClusterMetadata> =>
  toClusterMetadata(await sendRequest(link, Metadata, [], false, false));

export const found = (label: string, detail: string): Finding => ({
  label,
  state: 'ok',
  detail,
  remedy: null,
});

export const flawed = (
  label: string,
  state: Finding['state'],
  { message, remedy }: Pick<Problem, 'message' | 'remedy'>,
): Finding => ({
  label,
  state,
  detail: message,
  remedy,
});

export const failure = (problem: Problem, findings: Finding[] = []): Outcome => ({
  state: 'failed',
  summary: problem.message,
  problem,
  findings,
});

/** The network calls of one test, which all end when its signal is aborted. */
export class Probe {
  readonly #signal: AbortSignal;
  readonly #open: (() => void)[] = [];

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    signal.addEventListener('abort', () => this.#open.forEach((close) => close()), { once: true });
  }

  closeLater(close: () => void): void {
    this.#signal.throwIfAborted();
    this.#open.push(close);
  }

  async lookUp(address: Address): Promise<string[]> {
    const answers = await this.#limited(address, lookup(address.host, { all: true }));
    return answers.map((answer) => answer.address);
  }

  /** Gives the milliseconds that it took. */
  async dial(address: Address, route: Route | undefined): Promise<number> {
    const start = performance.now();
    const entrance = route ? await route(address) : address;
    const socket = net.connect(entrance);
    await this.#limited('host' in entrance ? entrance : address, once(socket, 'connect')).finally(() =>
      socket.destroy(),
    );
    return Math.max(1, Math.round(performance.now() - start));
  }

  /** The link comes back also when it failed, since it knows how far it came. */
  async connect(
    address: Address,
    credentials: Credentials,
  ): Promise<{ link: BrokerLink; reply: Reply<void> }> {
    const link = new BrokerLink(address, credentials);
    this.closeLater(() => link.close());
    return { link, reply: await attempt(() => link.connect()) };
  }

  #limited<T>(address: Address, work: Promise<T>): Promise<T> {
    const label = formatAddress(address);
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    work.then(resolve, (error: unknown) => reject(new ProblemError(dialProblem(error, label))));
    this.closeLater(() => reject(this.#signal.reason));
    const timer = setTimeout(
      () => reject(new ProblemError(timeoutProblem({ address: label, phase: 'tcp' }, CONNECT_TIMEOUT_MS))),
      CONNECT_TIMEOUT_MS,
    );
    return promise.finally(() => clearTimeout(timer));
  }
}
