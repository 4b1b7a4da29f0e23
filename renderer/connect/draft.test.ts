import { expect, test } from 'vitest';
import { Cluster, ClusterSettings, Security } from '../../shared/contract/clusters.ts';
import { settingsOf } from './draft-settings.ts';
import { draftOf, suggestName, withConfig } from './draft.ts';

const held = { from: 'keychain', id: '0193a3c2-7b1e-7c3a-9d4e-5f6a7b8c9d0e' };
const saved = Cluster.parse({
  name: 'prod',
  color: 'red',
  environment: 'production',
  mode: 'full',
  bootstrap: ['a:9093'],
  registryUrl: 'https://registry',
  governanceCluster: 'hub',
  security: {
    tls: { verify: 'ca-only', certificate: { from: 'file', path: '/a.p12' }, storePassword: held },
    sasl: { mechanism: 'PLAIN', username: 'ana', password: { from: 'config', path: '/client.properties' } },
    registry: { username: 'key', password: { from: 'env', variable: 'SECRET' } },
  },
  clusterId: null,
  recording: false,
  missingSecrets: [],
});

test('a form that is saved untouched changes nothing', () => {
  expect(settingsOf(draftOf(saved))).toEqual({ settings: ClusterSettings.parse(saved), errors: {} });
});

const tunnel = {
  type: 'ssh',
  address: 'bastion:2222',
  username: 'ana',
  login: 'key',
  key: held,
  bypass: ['*.okta.com'],
};

test.each([
  {
    sasl: {
      mechanism: 'OAUTHBEARER',
      tokenUrl: 'https://id',
      clientId: 'c',
      secret: held,
      extensions: { a: '1,2', b: 'x=' },
    },
    tunnel,
  },
  {
    sasl: {
      mechanism: 'AWS_MSK_IAM',
      accessKeyId: 'AKIA1',
      awsSecret: held,
      awsToken: null,
      roleArn: 'arn:aws:iam::1:role/r',
    },
    tunnel: { type: 'socks', address: '[::1]:1080', username: 'ana@corp', password: held },
    addressMap: [{ advertised: '*.svc', reachable: 'localhost' }],
  },
])('nor does it change a token login or a route (%#)', (security) => {
  const cluster = Cluster.parse({ ...saved, security });
  expect(settingsOf(draftOf(cluster))).toEqual({ settings: ClusterSettings.parse(cluster), errors: {} });
});

test('an imported config leaves the tunnel as it is', () => {
  const cluster = Cluster.parse({ ...saved, security: { tunnel } });
  const config = {
    dialect: 'java' as const,
    bootstrap: [],
    security: Security.parse({}),
    registryUrl: null,
    ignored: [],
    warnings: [],
  };
  expect(settingsOf(withConfig(draftOf(cluster), config)).settings?.security.tunnel).toEqual(
    cluster.security.tunnel,
  );
});

test('the secrets of a layer that is switched off are not saved', () => {
  const { settings } = settingsOf({
    ...draftOf(saved),
    transport: 'tls',
    mechanism: 'none',
    registryUrl: '',
  });
  expect(settings?.security).toEqual(Security.parse({ tls: { verify: 'ca-only' } }));
});

test('each mistake is put to its field', () => {
  const sources = { 'tls.ca': { from: 'env', variable: 'not a name' } } as const;
  const draft = {
    ...draftOf(saved),
    name: ' ',
    bootstrap: '',
    username: '',
    governanceTopic: 'a b',
    sources,
  };
  expect(Object.keys(settingsOf(draft).errors).sort()).toEqual([
    'bootstrap',
    'governanceTopic',
    'name',
    'registry.password',
    'sasl.password',
    'tls.ca',
    'tls.certificate',
    'username',
  ]);
});

test("a registry's login stays with its own registry when a config is read", () => {
  const config = {
    dialect: 'java' as const,
    bootstrap: [],
    security: Security.parse({}),
    ignored: [],
    warnings: [],
  };
  const read = (registryUrl: string | null) =>
    settingsOf(withConfig(draftOf(saved), { ...config, registryUrl })).settings;
  expect(read(null)).toMatchObject({
    bootstrap: ['a:9093'],
    security: { tls: null, sasl: null, registry: saved.security.registry },
  });
  expect(read('https://other')?.security.registry).toBeNull();
});

test.each([
  ['kafka1.example.com:9092', undefined, 'kafka1'],
  ['SSL://10.0.0.7:9093,b', 'client.properties', '10.0.0.7'],
  ['localhost', undefined, 'local'],
  ['a:9092', 'kafka-prod.client.properties', 'prod-2'],
  ['ana:hunter2@kafka:9092', undefined, ''],
])('%s from %s is named "%s"', (bootstrap, fileName, name) => {
  expect(suggestName(bootstrap, fileName, [saved])).toBe(name);
});
