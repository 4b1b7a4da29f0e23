import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Admin } from 'kafkajs';
import { aclEntries, type Right } from '../../kafka/acl.ts';
import { kafkaClient } from '../../kafka/client.ts';
import { startCluster } from '../../kafka/cluster.ts';
import { formatProperties, jaasConfig, saslProperties } from '../../kafka/config.ts';
import { kafkaTool } from '../../kafka/java.ts';
import { freePorts, LOOPBACK } from '../../kafka/ports.ts';
import { until } from '../../kafka/until.ts';
import { DENIED, FLEET, RETIRED, rightsOf, TOPICS } from './fleet.ts';

const RECORDS: Right = { topic: '*', operations: ['READ', 'DESCRIBE_CONFIGS'] };
const ACLS: Right = { cluster: true, operations: ['DESCRIBE'] };
const NAMES: Right[] = [
  { group: '*', operations: ['DESCRIBE'] },
  { transactionalId: '*', operations: ['DESCRIBE'] },
];

/** Headwater's logins. The broker itself withholds the evidence that a level lacks. */
const VIEWERS = {
  'sees-records': [RECORDS],
  'sees-acls': [RECORDS, ACLS],
  'sees-names': [RECORDS, ...NAMES],
  'sees-all': [RECORDS, ACLS, ...NAMES],
};
export type Viewer = keyof typeof VIEWERS;

/** A broker with SASL and the authorizer, the fleet's topics and ACLs, and both logs at DEBUG. */
export async function startFleetBroker(dir: string) {
  const password = randomBytes(12).toString('hex');
  const writers = [...FLEET, RETIRED];
  const users = ['broker', 'admin', DENIED.user, ...Object.keys(VIEWERS), ...writers.map(({ user }) => user)];
  const passwords = Object.fromEntries(users.map((user) => [user, password]));
  const { port, controllerPort } = await freePorts('port', 'controllerPort');
  const cluster = await startCluster({
    dir,
    nodes: [{ id: 1, controllerPort, listeners: [{ name: 'CLIENT', protocol: 'SASL_PLAINTEXT', port }] }],
    authorizer: { superUsers: ['User:broker', 'User:admin'] },
    properties: {
      ...saslProperties('CLIENT', passwords, 'broker'),
      ...saslProperties('CONTROLLER', passwords, 'broker'),
      'sasl.mechanism.inter.broker.protocol': 'PLAIN',
      'sasl.mechanism.controller.protocol': 'PLAIN',
    },
  });
  const bootstrap = `${LOOPBACK}:${port}`;
  const jaas = (username: string) => jaasConfig('plain', { username, password });
  const client = (username: string, clientId = 'kafkajs') =>
    kafkaClient({ clientId, brokers: [bootstrap], sasl: { mechanism: 'plain', username, password } });

  function propertiesFile(user: string): string {
    const file = join(dir, `${user}.properties`);
    const login = { 'sasl.mechanism': 'PLAIN', 'sasl.jaas.config': jaas(user) };
    const address = { 'bootstrap.servers': bootstrap, 'security.protocol': 'SASL_PLAINTEXT' };
    writeFileSync(file, formatProperties({ ...address, ...login }), { mode: 0o600 });
    return file;
  }

  async function withAdmin<T>(action: (admin: Admin) => Promise<T>): Promise<T> {
    const admin = client('admin', 'set-up').admin();
    await admin.connect();
    return action(admin).finally(() => admin.disconnect());
  }

  await withAdmin(async (admin) => {
    const acl = [
      ...writers.flatMap((member) =>
        aclEntries(member.user, member.user === 'admin' ? [] : rightsOf(member)),
      ),
      ...aclEntries(DENIED.user, [{ topic: 'billing.*', operations: ['DESCRIBE'] }]),
      ...Object.entries(VIEWERS).flatMap(([user, rights]) => aclEntries(user, rights)),
    ];
    await admin.createAcls({ acl });
    const topics = TOPICS.map((topic) => ({ topic, numPartitions: 2 }));
    await admin.createTopics({ topics, waitForLeaders: false, timeout: 60_000 });
    // Metadata is applied in order, so the ACLs hold once the topics show.
    await until('the topics', async () => (await admin.listTopics()).length >= TOPICS.length);
  });
  await kafkaTool('kafka.admin.ConfigCommand', [
    ...['--bootstrap-server', bootstrap, '--command-config', propertiesFile('admin')],
    ...['--alter', '--entity-type', 'broker-loggers', '--entity-name', '1'],
    ...['--add-config', 'kafka.request.logger=DEBUG,kafka.authorizer.logger=DEBUG'],
  ]);

  const nodeDir = join(dir, 'node-1');
  return { dir, nodeDir, bootstrap, password, jaas, client, propertiesFile, withAdmin, kill: cluster.kill };
}

export type FleetBroker = Awaited<ReturnType<typeof startFleetBroker>>;
