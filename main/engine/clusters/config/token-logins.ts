import type { z } from 'zod';
import { IamLogin, OAuthLogin, type Source } from '../../../../shared/contract/clusters.ts';
import { parseExtensions } from '../../../../shared/connections/connection-text.ts';
import { fail } from '../../../../shared/problem.ts';
import type { Jaas } from './jaas.ts';
import type { ConfigReader } from './reader.ts';

const OAUTH = 'sasl.oauthbearer.';
const EXTENSION = /^extension_/i;

function checked<Login>(shape: z.ZodType<Login>, login: unknown): Login {
  const { data, error } = shape.safeParse(login);
  return data ?? fail('bad-config', `${error?.issues[0]?.message}.`, 'Correct it in the config.');
}

/** Reads JAAS options, each by the first of its names that is set. */
function optionsOf(reader: ConfigReader, jaas: Jaas | null) {
  const raw = (names: string[]) => names.map((name) => jaas?.options.get(name.toLowerCase())).find(Boolean);
  return {
    async text(...names: string[]): Promise<string | undefined> {
      const written = raw(names);
      return written && reader.providers.expand(written, `value of ${names[0]}`);
    },
    async secret(...names: string[]): Promise<Source | null> {
      const written = raw(names);
      return written ? reader.providers.source(written, `value of ${names[0]}`) : null;
    },
  };
}

async function readExtensions(reader: ConfigReader, jaas: Jaas | null) {
  const extensions = parseExtensions((await reader.text(`${OAUTH}extensions`)) ?? '');
  for (const name of jaas?.names ?? []) {
    const bare = name.replace(EXTENSION, '').replace(/^oauth\.sasl\.extension\./i, '');
    if (bare !== name) extensions[bare] = (await optionsOf(reader, jaas).text(name)) ?? '';
  }
  return Object.keys(extensions).length > 0 ? extensions : undefined;
}

/** In the spellings of Kafka's own client before and since 4.1, of librdkafka and of Strimzi's library. */
export async function readOAuth(reader: ConfigReader, jaas: Jaas | null): Promise<OAuthLogin> {
  const option = optionsOf(reader, jaas);
  const setting = (name: string) =>
    [`${OAUTH}client.credentials.client.${name}`, `${OAUTH}client.${name}`] as const;
  reader.properties.get(`${OAUTH}method`, `${OAUTH}grant.type`);
  const tokenUrl =
    (await reader.text(`${OAUTH}token.endpoint.url`)) || (await option.text('oauth.token.endpoint.uri'));
  const clientId =
    (await reader.text(...setting('id'))) || (await option.text('clientId', 'oauth.client.id'));
  const secret =
    (await reader.secret(...setting('secret'))) ??
    (await option.secret('clientSecret', 'oauth.client.secret'));
  const actsForUser = await option.text('oauth.password.grant.username', 'oauth.refresh.token');
  if (!tokenUrl || !clientId || !secret || actsForUser) {
    const lack = !tokenUrl ? 'token endpoint' : !clientId ? 'client id' : !secret ? 'client secret' : null;
    fail(
      'unsupported-login',
      `Headwater does OAUTHBEARER with client credentials only, and this config ${lack ? `has no ${lack}` : 'logs in as a user'}.`,
      `Give ${OAUTH}token.endpoint.url, and clientId and clientSecret in sasl.jaas.config, or ${OAUTH}client.id and ${OAUTH}client.secret.`,
    );
  }
  reader.warnOfPlaceholders(clientId, secret);
  const store = await option.text('ssl.truststore.location', 'oauth.ssl.truststore.location');
  const ca =
    (await option.secret('ssl.truststore.certificates', 'oauth.ssl.truststore.certificates')) ??
    (store ? reader.locate("The token endpoint's truststore", store) : null) ??
    (await reader.secret('https.ca.pem')) ??
    ((await reader.text('https.ca.location')) === 'probe' ? null : await reader.file('https.ca.location'));
  return checked(OAuthLogin, {
    mechanism: 'OAUTHBEARER',
    tokenUrl,
    clientId,
    secret,
    scope: (await reader.text(`${OAUTH}scope`)) || (await option.text('scope', 'oauth.scope')),
    audience: await option.text('oauth.audience'),
    extensions: await readExtensions(reader, jaas),
    ...(ca && {
      ca,
      caPassword: await option.secret('ssl.truststore.password', 'oauth.ssl.truststore.password'),
    }),
  });
}

/** The options of AWS's aws-msk-iam-auth, under either of the mechanisms that it serves. */
export async function readIam(reader: ConfigReader, jaas: Jaas | null): Promise<IamLogin> {
  const option = optionsOf(reader, jaas);
  reader.properties.get('sasl.login.callback.handler.class');
  const accessKeyId = await option.text('awsRoleAccessKeyId');
  return checked(IamLogin, {
    mechanism: 'AWS_MSK_IAM',
    profile: accessKeyId ? undefined : await option.text('awsProfileName'),
    ...(accessKeyId && {
      accessKeyId,
      awsSecret: await option.secret('awsRoleSecretAccessKey'),
      awsToken: await option.secret('awsRoleSessionToken'),
    }),
    roleArn: await option.text('awsRoleArn'),
    externalId: await option.text('awsRoleExternalId'),
    sessionName: await option.text('awsRoleSessionName'),
  });
}
