import { startCluster } from '../kafka/cluster.ts';
import { saslProperties } from '../kafka/config.ts';
import { freePorts } from '../kafka/ports.ts';
import { loginOf, type Settings } from './settings.ts';
import { applications } from './shop/applications.ts';
import { WORKER_USER } from './shop/connectors.ts';

const PEOPLE = ['admin', 'operator', 'viewer'];
const SESSION_TIMEOUT_MS = 15_000;
const INTERNAL_SEGMENT_BYTES = 4 * 1024 * 1024;

/** Every listener asks for a login, the controller's too. */
export async function startBroker(dir: string, settings: Settings, onSpawn: (pid: number) => void) {
  const passwords = (users: string[]) =>
    Object.fromEntries(users.map((user) => [user, loginOf(settings, user).password]));
  const everyone = ['broker', WORKER_USER, ...PEOPLE, ...applications.map(({ user }) => user)];
  const { controller } = await freePorts('controller');
  const listener = { name: 'CLIENT', protocol: 'SASL_PLAINTEXT', port: settings.port } as const;
  await startCluster(
    {
      dir,
      nodes: [{ id: 1, controllerPort: controller, listeners: [listener] }],
      authorizer: { superUsers: ['User:broker', 'User:admin'] },
      scramUsers: passwords(PEOPLE),
      detached: true,
      properties: {
        ...saslProperties('CLIENT', passwords(everyone), 'broker'),
        ...saslProperties('CONTROLLER', passwords(['broker']), 'broker'),
        'sasl.mechanism.inter.broker.protocol': 'PLAIN',
        'sasl.mechanism.controller.protocol': 'PLAIN',
        // After a crash, a new member gets its partitions only when the old one's session has run out.
        'group.consumer.min.session.timeout.ms': SESSION_TIMEOUT_MS,
        'group.consumer.session.timeout.ms': SESSION_TIMEOUT_MS,
        // Kafka's own logs would otherwise grow for weeks before their first clean-up.
        'offsets.topic.segment.bytes': INTERNAL_SEGMENT_BYTES,
        'transaction.state.log.segment.bytes': INTERNAL_SEGMENT_BYTES,
        'metadata.max.idle.interval.ms': 0,
      },
    },
    onSpawn,
  );
}
