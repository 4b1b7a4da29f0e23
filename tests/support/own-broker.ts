import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCluster } from '../../scripts/kafka/cluster.ts';
import {
  saslProperties,
  type Listener,
  type NodeLayout,
  type Properties,
} from '../../scripts/kafka/config.ts';
import { freePorts, LOOPBACK } from '../../scripts/kafka/ports.ts';
import { until } from '../../scripts/kafka/until.ts';
import { brokerTools } from './broker-tools.ts';

export interface OwnBrokerOptions {
  /** One unless given. Three keep their quorum when one is killed. */
  nodes?: number;
  /** Off unless given. With it on, ANONYMOUS is a super user. */
  authorizer?: boolean;
  properties?: Properties;
  javaFlags?: string[];
  /** A folder of classes for the brokers. */
  plugins?: string;
  /** Passwords by name. These users log in with PLAIN at `saslBootstrap`. */
  users?: Record<string, string>;
}

/**
 * A private plaintext cluster, for a test that kills a broker or needs other settings. `stop`, `kill` and
 * `start` keep data and ports, on the whole cluster or on one of `nodes`. End with `dispose`.
 */
export async function startOwnBroker({
  nodes = 1,
  authorizer = false,
  properties,
  users,
  javaFlags,
  plugins,
}: OwnBrokerOptions = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'headwater-broker-'));
  const ids = Array.from({ length: nodes }, (_, index) => index + 1);
  const ports = await freePorts(...ids.flatMap((id) => [`client${id}`, `controller${id}`, `sasl${id}`]));
  const sasl = (id: number): Listener[] =>
    users ? [{ name: 'SASL', protocol: 'SASL_PLAINTEXT', port: ports[`sasl${id}`]! }] : [];
  const layouts = ids.map((id): NodeLayout => ({
    id,
    controllerPort: ports[`controller${id}`]!,
    listeners: [{ name: 'PLAINTEXT', protocol: 'PLAINTEXT', port: ports[`client${id}`]! }, ...sasl(id)],
  }));
  const cluster = await startCluster({
    dir,
    nodes: layouts,
    javaFlags,
    plugins,
    authorizer: authorizer && { superUsers: ['User:ANONYMOUS'] },
    properties: { ...(users && saslProperties('SASL', users)), ...properties },
  });
  const addresses = layouts.map(({ listeners }) => `${LOOPBACK}:${listeners[0].port}`);
  const bootstrap = addresses.join();
  const saslBootstrap = ids
    .flatMap(sasl)
    .map(({ port }) => `${LOOPBACK}:${port}`)
    .join();
  for (const address of addresses)
    await brokerTools(() => address).withAdmin((admin) =>
      until('every broker to join', async () => (await admin.describeCluster()).brokers.length === nodes),
    );

  async function dispose() {
    await cluster.kill();
    rmSync(dir, { recursive: true, force: true });
  }
  return { ...cluster, ...brokerTools(() => bootstrap), bootstrap, saslBootstrap, addresses, dispose };
}

export type OwnBroker = Awaited<ReturnType<typeof startOwnBroker>>;
