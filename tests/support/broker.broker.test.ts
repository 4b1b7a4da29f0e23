import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { formatProperties, jaasConfig } from '../../scripts/kafka/config.ts';
import * as support from './broker.ts';

const { bareKcat, createTopic, deleteTopic, grant, kafkaTool, produce, revoke, unique } = support;
const broker = support.testBroker();
const { ca, otherCa, client, password } = broker.certificates;
const topic = unique('listeners');

beforeAll(async () => produce(await createTopic(topic), ['hello']));
afterAll(() => deleteTopic(topic));

const read = (address: string, settings: Record<string, string>) => {
  const flags = Object.entries(settings).flatMap(([key, value]) => ['-X', `${key}=${value}`]);
  return bareKcat(['-b', address, ...flags, '-C', '-t', topic, '-c', '1'], { allowFailure: true });
};
const tls = { 'security.protocol': 'ssl', 'ssl.ca.location': ca.cert };
const sasl = (protocol: string, login = broker.admin) => ({
  'security.protocol': protocol,
  'sasl.mechanism': 'PLAIN',
  'sasl.username': login.username,
  'sasl.password': login.password,
});
const identity = { 'ssl.certificate.location': client.cert, 'ssl.key.location': client.key };

test.for<[string, string, Record<string, string>]>([
  ['plaintext', broker.plaintext, {}],
  ['TLS', broker.ssl, tls],
  ['mutual TLS', broker.mutualTls, { ...tls, ...identity }],
  ['SASL', broker.saslPlaintext, sasl('sasl_plaintext')],
  ['SASL with TLS', broker.saslSsl, { ...tls, ...sasl('sasl_ssl') }],
])('kcat reads over %s', async ([, address, settings]) => {
  expect(await read(address, settings)).toMatchObject({ code: 0, stdout: 'hello\n' });
});

test('TLS fails with the wrong CA, the wrong host name or no client certificate', async () => {
  const checkName = { 'ssl.endpoint.identification.algorithm': 'https' };
  const results = await Promise.all([
    read(broker.ssl, { ...tls, 'ssl.ca.location': otherCa.cert }),
    read(broker.ssl.replace('localhost', '127.0.0.1'), { ...tls, ...checkName }),
    read(broker.mutualTls, tls),
  ]);
  for (const { code, ...output } of results) {
    // Having given its error, kcat sometimes dies of a signal instead of exiting with 1.
    expect(code).not.toBe(0);
    expect(output).toMatchObject({ stdout: '', stderr: expect.stringMatching(/certificate/) });
  }
});

const store = (kind: string, type: string, location: string) => ({
  [`ssl.${kind}.type`]: type,
  [`ssl.${kind}.location`]: location,
  [`ssl.${kind}.password`]: password,
});

// SCRAM is left to Kafka's own client: Kafka 4 rejects the nonce that librdkafka sent before 2.6.1.
test.for([
  ['JKS', 'jks', 'SCRAM-SHA-256'],
  ['PKCS12', 'pkcs12', 'SCRAM-SHA-512'],
] as const)(
  "Kafka's own client connects with %s stores (.%s) and with %s",
  async ([type, format, mechanism]) => {
    const dir = mkdtempSync(join(tmpdir(), 'headwater-stores-'));
    onTestFinished(() => rmSync(dir, { recursive: true }));
    const listTopics = async (address: string, settings: Record<string, string>) => {
      const config = join(dir, 'client.properties');
      writeFileSync(config, formatProperties({ ...store('truststore', type, ca[format]), ...settings }));
      const args = ['--bootstrap-server', address, '--command-config', config, '--list'];
      return (await kafkaTool('org.apache.kafka.tools.TopicCommand', args)).stdout;
    };
    const withKey = { 'security.protocol': 'SSL', ...store('keystore', type, client[format]) };
    expect(await listTopics(broker.mutualTls, withKey)).toContain(topic);
    const withLogin = {
      'security.protocol': 'SASL_SSL',
      'sasl.mechanism': mechanism,
      'sasl.jaas.config': jaasConfig('scram', { ...broker.admin }),
    };
    expect(await listTopics(broker.saslSsl, withLogin)).toContain(topic);
  },
);

test('a user reads only while it has the right', async () => {
  const user = support.testUser(40);
  const attempt = () => read(broker.saslPlaintext, sasl('sasl_plaintext', user));
  await grant(user.username, { topic: `${topic.slice(0, -2)}*`, operations: ['READ'] });
  expect((await attempt()).stdout).toBe('hello\n');
  await revoke(user.username);
  expect((await attempt()).stderr).toContain('Topic authorization failed');
});
