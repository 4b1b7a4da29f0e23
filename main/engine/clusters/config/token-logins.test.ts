import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../../tests/support/scratch.ts';
import { mechanismAdvice } from '../../kafka/link-problems.ts';
import { importConfig, parseConfig } from './import.ts';

const HEAD = 'security.protocol=SASL_SSL\nsasl.mechanism=OAUTHBEARER\n';
const URL = 'sasl.oauthbearer.token.endpoint.url=https://id.example.com/token\n';
const MODULE =
  'sasl.jaas.config=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required';
const JAVA = `${HEAD}${URL}sasl.login.callback.handler.class=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler
${MODULE} \\\n clientId='app' clientSecret='hunter2' scope='read write' extension_logicalCluster='lkc-1' extension_identityPoolId='pool-2';`;

test.each([
  ["Kafka's client", JAVA],
  [
    "Kafka's client since 4.1",
    `${HEAD}${URL}sasl.oauthbearer.client.credentials.client.id=app\nsasl.oauthbearer.client.credentials.client.secret=hunter2
     sasl.oauthbearer.scope=read write\n${MODULE} extension_logicalCluster="lkc-1" extension_identityPoolId="pool-2";`,
  ],
  [
    'librdkafka',
    `${HEAD}${URL}sasl.oauthbearer.method=oidc\nsasl.oauthbearer.client.id=app\nsasl.oauthbearer.client.secret=hunter2
     sasl.oauthbearer.scope=read write\nsasl.oauthbearer.extensions=logicalCluster=lkc-1,identityPoolId=pool-2`,
  ],
  [
    'Strimzi',
    `${HEAD}${MODULE} oauth.client.id="app" oauth.client.secret="hunter2" oauth.scope="read write" \\
     oauth.token.endpoint.uri="https://id.example.com/token" oauth.sasl.extension.logicalCluster="lkc-1" \\
     oauth.sasl.extension.identityPoolId="pool-2";`,
  ],
])('OAuth is read as %s spells it', async (_, text) => {
  const { security, ignored, warnings } = await parseConfig(text, '/');
  expect([ignored, warnings]).toEqual([[], []]);
  expect(security.sasl).toEqual({
    mechanism: 'OAUTHBEARER',
    tokenUrl: 'https://id.example.com/token',
    clientId: 'app',
    secret: { from: 'value', value: 'hunter2' },
    scope: 'read write',
    extensions: { logicalCluster: 'lkc-1', identityPoolId: 'pool-2' },
  });
});

test("a file's client secret stays in it, also where the registry inherits it", async () => {
  const path = join(scratchDir(), 'client.properties');
  writeFileSync(
    path,
    `${JAVA}\nschema.registry.url=https://sr\nbearer.auth.credentials.source=SASL_OAUTHBEARER_INHERIT`,
  );
  const { security } = await importConfig({ path });
  const secret = { from: 'config', path };
  expect(security).toMatchObject({
    sasl: { secret },
    registryOAuth: { secret, clientId: 'app', identityPool: 'pool-2' },
  });
  expect(JSON.stringify(security)).not.toContain('hunter2');
});

test.each([
  'security.protocol=SASL_SSL\nsasl.mechanism=AWS_MSK_IAM\nsasl.jaas.config=software.amazon.msk.auth.iam.IAMLoginModule required',
  `${HEAD}sasl.login.callback.handler.class=software.amazon.msk.auth.iam.IAMOAuthBearerLoginCallbackHandler\n${MODULE}`,
])('IAM is read under either mechanism (%#)', async (head) => {
  const roleArn = 'arn:aws:iam::123456789012:role/reader';
  const { security } = await parseConfig(`${head} awsProfileName="prod" awsRoleArn="${roleArn}";`, '/');
  expect(security.sasl).toEqual({ mechanism: 'AWS_MSK_IAM', profile: 'prod', roleArn });
});

test.each([
  [JAVA.replace('https://id', 'file:///id'), /not an http or https URL/],
  [JAVA.replace("clientSecret='hunter2'", ''), /no client secret/],
  [JAVA.replace('extension_logicalCluster', 'extension_auth'), /extension/],
  [JAVA.replace('scope=', "oauth.password.grant.username='ana' scope="), /logs in as a user/],
])('what cannot be used is refused by name (%#)', async (text, cause) => {
  await expect(parseConfig(text, '/')).rejects.toThrow(cause);
});

test("Kerberos is never offered as a listener's way in", () => {
  expect(mechanismAdvice(['GSSAPI'])).toMatch(/only Kerberos \(GSSAPI\), which is not supported/);
  expect(mechanismAdvice(['GSSAPI', 'PLAIN'])).toMatch(/has: PLAIN\. Kerberos \(GSSAPI\) is not supported/);
});
