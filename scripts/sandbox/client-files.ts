import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatProperties, jaasConfig, type Properties } from '../kafka/config.ts';
import { bootstrapOf, loginOf, type Settings } from './settings.ts';

export const clientFiles = (dir: string) => ({
  clientProperties: join(dir, 'client.properties'),
  viewerProperties: join(dir, 'viewer.properties'),
  adminProperties: join(dir, 'admin.properties'),
  kcatConfig: join(dir, 'kcat.conf'),
});

export function writeClientFiles(dir: string, settings: Settings) {
  const write = (file: string, comment: string, login: Properties) => {
    const address = { 'bootstrap.servers': bootstrapOf(settings), 'security.protocol': 'SASL_PLAINTEXT' };
    writeFileSync(file, `# ${comment}\n${formatProperties({ ...address, ...login })}`, { mode: 0o600 });
  };
  const scram = (user: string) => ({
    'sasl.mechanism': 'SCRAM-SHA-512',
    'sasl.jaas.config': jaasConfig('scram', loginOf(settings, user)),
  });
  const files = clientFiles(dir);
  write(
    files.clientProperties,
    'Sees and reads everything; writes only _headwater-* topics.',
    scram('operator'),
  );
  write(files.viewerProperties, 'Sees a few topics and writes nothing.', scram('viewer'));
  write(files.adminProperties, 'A super user.', scram('admin'));
  const { username, password } = loginOf(settings, 'operator');
  write(files.kcatConfig, 'The operator, with PLAIN: Kafka 4 rejects SCRAM from librdkafka before 2.6.1.', {
    'sasl.mechanism': 'PLAIN',
    'sasl.username': username,
    'sasl.password': password,
  });
}
