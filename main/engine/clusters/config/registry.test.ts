import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../../tests/support/scratch.ts';
import { importConfig, parseConfig } from './import.ts';

const HEAD = 'bootstrap.servers=a:9092\nschema.registry.url=https://one:8081, https://two:8081/\n';
const value = (text: string) => ({ from: 'value', value: text });

test.each([
  ['basic.auth.user.info="ana:p"w"', { registry: { username: 'ana', password: value('p"w') } }],
  [
    'bearer.auth.credentials.source=STATIC_TOKEN\nbearer.auth.token=t0k',
    { registry: null, registryBearer: { token: value('t0k') } },
  ],
  [
    `bearer.auth.credentials.source=OAUTHBEARER
     bearer.auth.issuer.endpoint.url=https://issuer/token
     schema.registry.bearer.auth.client.id=me
     bearer.auth.client.secret=s3
     bearer.auth.scope=read
     bearer.auth.logical.cluster=lsrc-1
     bearer.auth.identity.pool.id=pool-2`,
    {
      registryOAuth: {
        tokenUrl: 'https://issuer/token',
        clientId: 'me',
        secret: value('s3'),
        scope: 'read',
        logicalCluster: 'lsrc-1',
        identityPool: 'pool-2',
      },
    },
  ],
  [
    `security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.username=ana\nsasl.password=pw
     basic.auth.credentials.source=SASL_INHERIT`,
    { registry: { username: 'ana', password: value('pw') } },
  ],
  [
    'schema.registry.ssl.truststore.certificates=PEM\nschema.registry.ssl.endpoint.identification.algorithm=',
    { tls: null, registryTls: { ca: value('PEM'), verify: 'ca-only' } },
  ],
])("the Java client's registry settings are all used: %#", async (settings, security) => {
  expect(await parseConfig(HEAD + settings, scratchDir())).toMatchObject({
    registryUrl: 'https://one:8081',
    registryFallbacks: ['https://two:8081'],
    security,
    ignored: [],
    warnings: [],
  });
});

test.each([
  'bearer.auth.credentials.source=CUSTOM',
  'bearer.auth.credentials.source=OAUTHBEARER',
  'basic.auth.user.info=key',
  'basic.auth.credentials.source=USER_INFO',
])('a login that cannot be used is warned of: %s', async (setting) => {
  const { warnings, security } = await parseConfig(HEAD + setting, scratchDir());
  expect([warnings.length, security]).toEqual([1, { tls: null, sasl: null, registry: null }]);
});

test("a file's token stays in the file", async () => {
  const path = join(scratchDir(), 'client.properties');
  writeFileSync(path, `${HEAD}bearer.auth.token=t0k`);
  expect((await importConfig({ path })).security.registryBearer?.token).toEqual({ from: 'config', path });
});
