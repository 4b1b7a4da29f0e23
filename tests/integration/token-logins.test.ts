import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { OAuthLogin, Sasl } from '../../shared/contract/clusters.ts';
import { profile, secretOf, standInForAws } from '../support/aws.ts';
import { unique, until } from '../support/broker.ts';
import { openCli } from '../support/cli.ts';
import { file, testDraft, typed } from '../support/connection-test.ts';
import { startForward } from '../support/forward.ts';
import { openLaptop } from '../support/laptop.ts';
import { readAll, startRead } from '../support/messages.ts';
import { filesHolding, scratchDir } from '../support/scratch.ts';
import { expectUnbrokenTail } from '../support/tail-through.ts';
import { CLIENT, SESSION_MS, startTokenBroker } from '../support/token-broker.ts';

let kafka: Awaited<ReturnType<typeof startTokenBroker>>;
beforeAll(async () => void (kafka = await startTokenBroker()));
afterAll(() => kafka?.dispose());

const oauth = (tokenUrl: string, changes: Partial<OAuthLogin> = {}): OAuthLogin => ({
  mechanism: 'OAUTHBEARER',
  tokenUrl,
  clientId: CLIENT.id,
  secret: typed(CLIENT.secret),
  ca: file(kafka.ca),
  ...changes,
});

const check = (listener: 'oauth' | 'iam', sasl: Sasl) =>
  testDraft(kafka.at(listener), { tls: { ca: file(kafka.ca) }, sasl });

/** Through a port-forward, whose count tells a re-authentication from a new connection. */
async function connect(listener: 'oauth' | 'iam' | 'scram', sasl: Sasl) {
  const forward = await startForward(kafka.at(listener));
  const laptop = openLaptop();
  const addressMap = [{ advertised: kafka.at(listener), reachable: forward.address }];
  const security = { tls: { ca: file(kafka.ca) }, sasl, addressMap };
  await laptop.call('clusters.add', { name: 'test', bootstrap: [kafka.at(listener)], security });
  return { laptop, forward };
}

/**
 * Waits for a time this long without a new socket, which only re-authentication can give. On a busy machine a request
 * may come too late for a session of seconds, so it need not be the first socket that lasts.
 */
function untilOneSocketLasts(forward: { connections: number }, forMs: number) {
  let latest = { connections: -1, sinceMs: 0 };
  function hasLasted() {
    const { connections } = forward;
    if (connections !== latest.connections) latest = { connections, sinceMs: performance.now() };
    return performance.now() - latest.sinceMs > forMs;
  }
  return until('one socket to last', hasLasted, { timeoutMs: 120_000 });
}

test('the test of an OAuth login names the step that fails', async () => {
  const { tokenUrl, scopes } = await kafka.startIssuer();
  const passed = await check(
    'oauth',
    oauth(tokenUrl, { scope: 'kafka', extensions: { logicalCluster: 'lkc-1' } }),
  );
  expect(passed.verdict).toBe('passed');
  expect(scopes).toEqual(['kafka']);
  expect((await check('oauth', oauth(tokenUrl, { ca: null }))).verdict).toBe('token: token-tls');
  expect(await check('oauth', oauth(tokenUrl, { secret: typed('wrong') }))).toMatchObject({
    verdict: 'token: token-login',
    advice: expect.stringContaining('invalid_client'),
  });
  expect(await check('oauth', oauth(tokenUrl, { extensions: { logicalCluster: 'lkc-9' } }))).toMatchObject({
    verdict: 'login: login-failed',
    advice: expect.stringContaining('CLUSTER_ID_MISMATCH'),
  });
  const stranger = await kafka.startIssuer({ audience: 'another' });
  expect(await check('oauth', oauth(stranger.tokenUrl))).toMatchObject({
    verdict: 'login: login-failed',
    advice: expect.stringContaining('refused the token (invalid_token)'),
  });
});

test('a tail outlives several tokens on one socket', async () => {
  const issuer = await kafka.startIssuer({ lifetimeS: 10 });
  const { laptop, forward } = await connect('oauth', oauth(issuer.tokenUrl));
  await expectUnbrokenTail(laptop, kafka, unique('oauth'), async () => {
    // Longer than any token, so the socket was given a new one.
    await untilOneSocketLasts(forward, 12_000);
    await until('three tokens', async () => issuer.scopes.length >= 3);
  });
  expect(filesHolding(laptop.dataDir, CLIENT.secret)).toEqual([]);
});

test('a tail outlives an issuer that is down for longer than a token lasts', async () => {
  const issuer = await kafka.startIssuer({ lifetimeS: 4 });
  const { laptop } = await connect('oauth', oauth(issuer.tokenUrl));
  await expectUnbrokenTail(laptop, kafka, unique('outage'), async () => {
    issuer.isDown = true;
    await sleep(7000);
    issuer.isDown = false;
  });
  expect(issuer.refused).toBeGreaterThan(0);
});

test('a tail whose secret no longer works ends and says why, and the mended secret is tried at once', async () => {
  const issuer = await kafka.startIssuer({ lifetimeS: 4 });
  const path = join(scratchDir(), 'secret');
  writeFileSync(path, CLIENT.secret);
  const { laptop } = await connect('oauth', oauth(issuer.tokenUrl, { secret: file(path) }));
  const topic = await kafka.createTopic(unique('revoked'));
  await kafka.produce(topic, ['one']);
  const { seen, ended } = startRead(laptop, { topic, follow: true });
  await until('the record', async () => seen.messages.length > 0);
  writeFileSync(path, 'revoked');
  await ended;
  expect(seen.failure?.code).toBe('token-login');
  writeFileSync(path, CLIENT.secret);
  expect((await readAll(laptop, { topic })).values).toEqual(['one']);
});

test('SCRAM re-authenticates too', async () => {
  const { laptop, forward } = await connect('scram', {
    mechanism: 'SCRAM-SHA-512',
    username: 'ana',
    password: typed('ana-secret'),
  });
  await expectUnbrokenTail(laptop, kafka, unique('scram'), () =>
    untilOneSocketLasts(forward, 2.5 * SESSION_MS),
  );
});

test('an IAM login passes with the right key and region only', async () => {
  await standInForAws();
  const login = {
    mechanism: 'AWS_MSK_IAM',
    region: 'eu-west-1',
    accessKeyId: 'AKIA1',
    awsSecret: typed(secretOf('AKIA1')),
  } as const;
  expect((await check('iam', login)).verdict).toBe('passed');
  expect((await check('iam', { ...login, region: undefined })).verdict).toBe('token: region-missing');
  for (const wrong of [{ region: 'us-east-1' }, { awsSecret: typed('wrong') }]) {
    expect(await check('iam', { ...login, ...wrong })).toMatchObject({
      verdict: 'login: login-failed',
      advice: expect.stringMatching(/Access denied.*kafka-cluster:Connect/),
    });
  }
});

test("a tail outlives a role's keys, though the broker refuses each change of principal", async () => {
  const aws = await standInForAws({ lifetimeMs: 6000 });
  aws.write('credentials', profile('default', 'AKIA1'));
  const roleArn = 'arn:aws:iam::123456789012:role/reader';
  const { laptop } = await connect('iam', { mechanism: 'AWS_MSK_IAM', region: 'eu-west-1', roleArn });
  await expectUnbrokenTail(laptop, kafka, unique('iam'), () =>
    until('three keys', async () => aws.assumed.length >= 3),
  );
});

test('the built CLI logs in both ways, from a config and from a preset', async () => {
  const aws = await standInForAws();
  aws.write('credentials', profile('prod', 'AKIA1'));
  const { tokenUrl } = await kafka.startIssuer();
  const topic = await kafka.createTopic(unique('cli'));
  await kafka.produce(topic, ['hello']);
  const config = join(scratchDir(), 'client.properties');
  writeFileSync(
    config,
    `bootstrap.servers=${kafka.at('oauth')}
     security.protocol=SASL_SSL
     ssl.truststore.location=${kafka.ca}
     sasl.mechanism=OAUTHBEARER
     sasl.oauthbearer.token.endpoint.url=${tokenUrl}
     sasl.jaas.config=OAuthBearerLoginModule required clientId="${CLIENT.id}" clientSecret="${CLIENT.secret}" ssl.truststore.location="${kafka.ca}";`,
  );
  const cli = openCli();
  await cli.json('cluster', 'add', 'oauth', '--config', config);
  const iam = `--preset msk --bootstrap ${kafka.at('iam')} --aws-region eu-west-1 --aws-profile prod --aws-role arn:aws:iam::1:role/r`;
  await cli.json('cluster', 'add', 'iam', ...iam.split(' '), '--ca', kafka.ca);
  for (const cluster of ['oauth', 'iam'])
    expect(await cli.json('--cluster', cluster, 'messages', topic, '--last', '1')).toMatchObject([
      { value: 'hello' },
    ]);
  expect(filesHolding(cli.dataDir, CLIENT.secret)).toEqual([]);
});
