import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCluster } from '../../scripts/kafka/cluster.ts';
import { saslProperties, type NodeLayout } from '../../scripts/kafka/config.ts';
import { freePorts, LOOPBACK } from '../../scripts/kafka/ports.ts';
import { KAFKA_VERSION } from '../../scripts/setup/kafka.ts';
import { CLIENT_PRINCIPAL, makeCertificates, type Certificates } from './certificates.ts';

export interface Login {
  username: string;
  password: string;
}

/** The broker that all test files share. Each address is `host:port`. */
export interface TestBroker {
  clusterId: string;
  version: string;
  /** No login; ANONYMOUS is a super user. */
  plaintext: string;
  /** Server certificate only; ANONYMOUS. */
  ssl: string;
  /** Requires `certificates.client`, whose principal is a super user. */
  mutualTls: string;
  saslPlaintext: string;
  saslSsl: string;
  /** A super user, with PLAIN, SCRAM-SHA-256 and SCRAM-SHA-512. */
  admin: Login;
  /** `user1` to `user80`: PLAIN only, and no rights until a test grants some. */
  users: Record<string, Login>;
  certificates: Certificates;
  /** The broker's log, where the authorizer names what it denied. */
  logFile: string;
}

const login = (username: string): Login => ({ username, password: `${username}-secret` });

/** Starts the shared broker in a temporary folder, and describes it in `descriptionFile`. */
export async function startSharedBroker(descriptionFile?: string, version = KAFKA_VERSION) {
  const dir = mkdtempSync(join(tmpdir(), 'headwater-broker-'));
  const { certificates, storesWritten } = makeCertificates(join(dir, 'certificates'));
  const admin = login('admin');
  const users = Array.from({ length: 80 }, (_, index) => login(`user${index + 1}`));
  const passwords = Object.fromEntries([admin, ...users].map((user) => [user.username, user.password]));

  const ports = await freePorts('controller', 'plaintext', 'ssl', 'mutualTls', 'saslPlaintext', 'saslSsl');
  const listeners: NodeLayout['listeners'] = [
    { name: 'PLAINTEXT', protocol: 'PLAINTEXT', port: ports.plaintext },
    { name: 'SSL', protocol: 'SSL', port: ports.ssl, advertisedHost: 'localhost' },
    { name: 'MTLS', protocol: 'SSL', port: ports.mutualTls, advertisedHost: 'localhost' },
    { name: 'SASL_PLAINTEXT', protocol: 'SASL_PLAINTEXT', port: ports.saslPlaintext },
    { name: 'SASL_SSL', protocol: 'SASL_SSL', port: ports.saslSsl, advertisedHost: 'localhost' },
  ];
  const starting = startCluster({
    dir,
    version,
    nodes: [{ id: 1, controllerPort: ports.controller, listeners }],
    authorizer: { superUsers: ['User:ANONYMOUS', 'User:admin', CLIENT_PRINCIPAL] },
    scramUsers: { admin: admin.password },
    heapMb: 1024,
    properties: {
      // On, so that a test can prove that reading creates no topic.
      'auto.create.topics.enable': true,
      'log.cleaner.backoff.ms': 1000,
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': certificates.server.pem,
      'ssl.truststore.type': 'PEM',
      'ssl.truststore.location': certificates.ca.cert,
      'listener.name.mtls.ssl.client.auth': 'required',
      ...saslProperties('SASL_PLAINTEXT', passwords),
      ...saslProperties('SASL_SSL', passwords),
    },
  });
  const [cluster] = await Promise.all([starting, storesWritten]);

  const broker: TestBroker = {
    clusterId: cluster.clusterId,
    version,
    plaintext: `${LOOPBACK}:${ports.plaintext}`,
    ssl: `localhost:${ports.ssl}`,
    mutualTls: `localhost:${ports.mutualTls}`,
    saslPlaintext: `${LOOPBACK}:${ports.saslPlaintext}`,
    saslSsl: `localhost:${ports.saslSsl}`,
    admin,
    users: Object.fromEntries(users.map((user) => [user.username, user])),
    certificates,
    logFile: join(cluster.nodes[0]!.dir, 'server.log'),
  };
  const file = descriptionFile ?? join(dir, 'broker.json');
  writeFileSync(file, `${JSON.stringify(broker, null, 2)}\n`);

  const stop = async () => {
    await cluster.kill();
    rmSync(file, { force: true });
    rmSync(dir, { recursive: true, force: true });
  };
  return { file, stop };
}
