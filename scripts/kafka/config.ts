import { LOOPBACK } from './ports.ts';

export type Properties = Record<string, string | number | boolean>;

export interface Listener {
  name: string;
  protocol: 'PLAINTEXT' | 'SSL' | 'SASL_PLAINTEXT' | 'SASL_SSL';
  port: number;
  /** Every listener binds to loopback; this is only the name that clients are told. */
  advertisedHost?: string;
}

export interface NodeLayout {
  id: number;
  controllerPort: number;
  /** The first also carries the traffic between brokers, and the controller uses its protocol. */
  listeners: [Listener, ...Listener[]];
}

export interface ClusterOptions {
  /** Of Kafka. The current one unless given. */
  version?: string;
  javaFlags?: string[];
  /** A folder of classes for the broker to load, such as a SASL callback handler. */
  plugins?: string;
  /** Holds one folder for each node. A folder that already has data is started as it is. */
  dir: string;
  /** Each node is both broker and controller. */
  nodes: NodeLayout[];
  /** `false` runs without an authorizer, so that ACL requests answer SECURITY_DISABLED. */
  authorizer: { superUsers: string[] } | false;
  /** Passwords by user name, stored for both SCRAM mechanisms when the data is first formatted. */
  scramUsers?: Record<string, string>;
  /** Broker settings, which win over the launcher's own. */
  properties?: Properties;
  heapMb?: number;
  /** Lets the brokers outlive this process. */
  detached?: boolean;
}

const SMALL_AND_QUICK: Properties = {
  'auto.create.topics.enable': false,
  'group.initial.rebalance.delay.ms': 0,
  'log.index.size.max.bytes': 65_536,
  'log.cleaner.dedupe.buffer.size': 8 * 1024 * 1024,
  'num.network.threads': 2,
  'num.io.threads': 4,
  'background.threads': 2,
  'group.coordinator.threads': 1,
  'offsets.topic.num.partitions': 3,
  'transaction.state.log.num.partitions': 3,
  'transaction.state.log.min.isr': 1,
  'share.coordinator.state.topic.num.partitions': 1,
  'share.coordinator.state.topic.min.isr': 1,
};

export function nodeProperties(cluster: ClusterOptions, node: NodeLayout, dataDir: string): Properties {
  const [internal] = node.listeners;
  const all = [...node.listeners, { ...internal, name: 'CONTROLLER', port: node.controllerPort }];
  const replicas = Math.min(cluster.nodes.length, 3);
  return {
    ...SMALL_AND_QUICK,
    'process.roles': 'broker,controller',
    'node.id': node.id,
    'log.dirs': dataDir,
    'controller.quorum.voters': cluster.nodes.map((n) => `${n.id}@${LOOPBACK}:${n.controllerPort}`).join(),
    'controller.listener.names': 'CONTROLLER',
    'inter.broker.listener.name': internal.name,
    listeners: all.map(({ name, port }) => `${name}://${LOOPBACK}:${port}`).join(),
    'advertised.listeners': all.map((l) => `${l.name}://${l.advertisedHost ?? LOOPBACK}:${l.port}`).join(),
    'listener.security.protocol.map': all.map(({ name, protocol }) => `${name}:${protocol}`).join(),
    'offsets.topic.replication.factor': replicas,
    'transaction.state.log.replication.factor': replicas,
    'share.coordinator.state.topic.replication.factor': replicas,
    // A lone node has no rival to wait for, and it is unfenced only at a heartbeat.
    ...(cluster.nodes.length === 1 && {
      'controller.quorum.election.timeout.ms': 100,
      'broker.heartbeat.interval.ms': 500,
    }),
    ...(cluster.authorizer && {
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'super.users': cluster.authorizer.superUsers.join(';'),
    }),
    ...cluster.properties,
  };
}

const LOGIN_MODULES = {
  plain: 'org.apache.kafka.common.security.plain.PlainLoginModule',
  scram: 'org.apache.kafka.common.security.scram.ScramLoginModule',
};

/** A value for `sasl.jaas.config`. */
export function jaasConfig(module: keyof typeof LOGIN_MODULES, options: Record<string, string> = {}) {
  const pairs = Object.entries(options).map(([key, value]) => ` ${key}=${JSON.stringify(value)}`);
  return `${LOGIN_MODULES[module]} required${pairs.join('')};`;
}

/** Turns on PLAIN and both SCRAMs for a listener. `self` is the PLAIN user that the broker logs in as. */
export function saslProperties(listener: string, plainUsers: Record<string, string>, self?: string) {
  const prefix = `listener.name.${listener.toLowerCase()}`;
  const users = Object.entries(plainUsers).map(([name, password]) => [`user_${name}`, password]);
  const login = self === undefined ? {} : { username: self, password: plainUsers[self] };
  return {
    'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
    [`${prefix}.plain.sasl.jaas.config`]: jaasConfig('plain', { ...login, ...Object.fromEntries(users) }),
    [`${prefix}.scram-sha-256.sasl.jaas.config`]: jaasConfig('scram'),
    [`${prefix}.scram-sha-512.sasl.jaas.config`]: jaasConfig('scram'),
  } satisfies Properties;
}

/** Java reads a properties file as Latin-1 with backslash escapes, which matters for paths. */
export function formatProperties(properties: Properties): string {
  const escape = (value: string) =>
    value
      .replaceAll('\\', '\\\\')
      .replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return Object.entries(properties)
    .map(([key, value]) => `${key}=${escape(String(value))}\n`)
    .join('');
}
