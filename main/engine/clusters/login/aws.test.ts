import { generateAuthTokenFromCredentialsProvider } from 'aws-msk-iam-sasl-signer-js';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Security, type IamLogin } from '../../../../shared/contract/clusters.ts';
import { attempt } from '../../../../shared/problem.ts';
import { profile, secretOf, standInForAws } from '../../../../tests/support/aws.ts';
import { scratchDir } from '../../../../tests/support/scratch.ts';
import { Vault } from '../secrets/vault.ts';
import { bearerFor } from './bearer.ts';
import { mskToken } from './msk-token.ts';

const ROLE = 'arn:aws:iam::123456789012:role/';
const bootstrap = ['b-1.shop.abc.c2.kafka.eu-west-1.amazonaws.com:9098'];

function decoded(token: string) {
  const { origin, pathname, searchParams } = new URL(Buffer.from(token, 'base64url').toString());
  return { url: origin + pathname, ...Object.fromEntries(searchParams), 'User-Agent': 'any' } as Record<
    string,
    string
  >;
}

async function signer(settings: Partial<IamLogin>, vault = new Vault()) {
  const login = { mechanism: 'AWS_MSK_IAM', ...settings } as const;
  const reply = await attempt(() => bearerFor(login, { bootstrap, security: Security.parse({}) }, vault));
  return reply.ok ? decoded(reply.value.token)['X-Amz-Credential']?.split('/')[0] : reply.problem;
}

test.each([
  ['eu-west-1', undefined, undefined],
  ['us-gov-east-1', 'Fwo+GZ/XIv==', undefined],
  ['ap-southeast-2', "odd *'()~ token", 300],
])("a token for %s is the one that AWS's own signer makes", async (region, sessionToken, leftS) => {
  await standInForAws();
  vi.useFakeTimers({ now: Date.UTC(2026, 2, 31, 23, 59, 59), toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const expiration = leftS ? new Date(Date.now() + leftS * 1000) : undefined;
  const keys = { accessKeyId: 'AKIA1', secretAccessKey: 'se/cr+et', sessionToken, expiration };
  const theirs = await generateAuthTokenFromCredentialsProvider({
    region,
    awsCredentialsProvider: async () => keys,
  });
  const ours = mskToken(keys, region, Date.now());
  expect(decoded(ours.token)).toEqual(decoded(theirs.token));
  expect(ours.expiresAtMs).toBe(theirs.expiryTime);
});

test('keys win over a profile, that over the environment, and that over the default profile', async () => {
  const aws = await standInForAws();
  expect(await signer({})).toMatchObject({
    code: 'token-login',
    message: expect.stringContaining('profile default'),
  });
  aws.write('credentials', profile('default', 'DEFAULT') + profile('prod', 'PROD').replaceAll('\n', '\r\n'));
  expect(await signer({})).toBe('DEFAULT');
  vi.stubEnv('AWS_PROFILE', 'prod');
  expect(await signer({})).toBe('PROD');
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'ENV');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', secretOf('ENV'));
  expect(await signer({})).toBe('ENV');
  expect(await signer({ profile: 'default' })).toBe('DEFAULT');
  expect(await signer({ accessKeyId: 'OWN', awsSecret: { from: 'value', value: 'x' } })).toBe('OWN');
});

test("a role is assumed once for all sockets, be it the connection's or the profile's", async () => {
  const aws = await standInForAws();
  aws.write('credentials', profile('base', 'BASE'));
  aws.write('config', `[profile chained]\nrole_arn = ${ROLE}chained\nsource_profile = base\n`);
  const [login, vault] = [{ profile: 'base', roleArn: `${ROLE}reader`, externalId: 'x-1' }, new Vault()];
  expect(await Promise.all([signer(login, vault), signer(login, vault)])).toEqual(['ASIA1', 'ASIA1']);
  expect(await signer({ profile: 'chained' })).toBe('ASIA2');
  expect(aws.assumed).toMatchObject([
    { keyId: 'BASE', form: { RoleArn: login.roleArn, ExternalId: 'x-1', RoleSessionName: 'headwater' } },
    { keyId: 'BASE', form: { RoleArn: `${ROLE}chained` } },
  ]);
  expect(await signer({ profile: 'base', roleArn: `${ROLE}forbidden` })).toMatchObject({
    message: expect.stringContaining('Not authorized to perform sts:AssumeRole'),
    retriable: false,
  });
});

test('a profile with no single sign-on session says how to get one', async () => {
  const aws = await standInForAws();
  const settings = [
    'start_url = https://localhost/start',
    'region = eu-west-1',
    'account_id = 1',
    'role_name = r',
  ];
  aws.write('config', `[profile work]\n${settings.map((line) => `sso_${line}\n`).join('')}`);
  expect(await signer({ profile: 'work' })).toMatchObject({
    remedy: expect.stringContaining('aws sso login --profile work'),
  });
});

test("a profile's credential process is run, and neither its output nor its arguments are quoted", async () => {
  const aws = await standInForAws();
  const script = join(scratchDir(), 'keys.cjs');
  aws.write(
    'config',
    `[profile tool]\ncredential_process = "${process.execPath}" "${script}" --token=hunter2\n`,
  );
  const print = (text: string) => writeFileSync(script, `console.log(${JSON.stringify(text)})`);
  print(JSON.stringify({ Version: 1, AccessKeyId: 'TOOL', SecretAccessKey: 'hunter2' }));
  expect(await signer({ profile: 'tool' })).toBe('TOOL');
  print('hunter2');
  const refusal = await signer({ profile: 'tool' });
  expect(refusal).toMatchObject({ code: 'token-login' });
  expect(JSON.stringify(refusal)).not.toContain('hunter2');
  writeFileSync(script, 'process.exit(3)');
  expect(await signer({ profile: 'tool' })).toMatchObject({
    message: 'AWS gave no credentials for the profile tool: its credential_process failed.',
  });
});
