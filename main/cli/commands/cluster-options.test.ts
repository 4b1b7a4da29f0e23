import { Command } from 'commander';
import { expect, test } from 'vitest';
import { Cluster } from '../../../shared/contract/clusters.ts';
import type { Session } from '../session.ts';
import { addConnectionOptions, changesFrom } from './cluster-options.ts';

const session = { out: { note() {} } } as unknown as Session;
const env = (variable: string) => ({ from: 'env', variable });
const FINGERPRINT = `SHA256:${'a'.repeat(43)}`;

/** The connection after `cluster add` with the first flags, and `cluster edit` with each of the others. */
async function after(...commands: string[]): Promise<Cluster> {
  let saved: Cluster | undefined;
  for (const flags of commands) {
    const command = addConnectionOptions(new Command()).parse(flags.split(' '), { from: 'user' });
    const { bootstrap = ['kafka'], security } = await changesFrom(session, command.opts(), saved);
    saved = Cluster.parse({
      name: 'a',
      color: 'red',
      clusterId: null,
      recording: false,
      missingSecrets: [],
      bootstrap,
      security,
    });
  }
  return saved!;
}

test.each([
  ['confluent-cloud --bootstrap a --username KEY --password-env P', 'a:9092', { mechanism: 'PLAIN' }],
  ['msk --bootstrap a,b:9198', 'a:9098,b:9198', { mechanism: 'AWS_MSK_IAM' }],
  ['event-hubs --bootstrap a --password-env P', 'a:9093', { username: '$ConnectionString' }],
  [
    'event-hubs --bootstrap a --oauth-url https://id --client-id c --client-secret-env S',
    'a:9093',
    { clientId: 'c' },
  ],
  ['strimzi --bootstrap a --username ana --password-env P', 'a:9093', { mechanism: 'SCRAM-SHA-512' }],
  ['strimzi --bootstrap a --cert user.p12', 'a:9093', null],
  ['aiven --bootstrap a:1 --ca ca.pem --cert service.cert --key service.key', 'a:1', null],
])('--preset %s', async (flags, bootstrap, sasl) => {
  expect(await after(`--preset ${flags}`)).toMatchObject({
    bootstrap: [bootstrap],
    security: { tls: { verify: 'full' }, sasl },
  });
});

test.each([
  ['--sasl gssapi', /Kerberos.*not supported/],
  ['--preset aiven', /needs a client certificate/],
  ['--sasl PLAIN --aws-profile prod', /More than one kind/],
  ['--aws-access-key-id AKIA1', /both its id and its secret/],
  ['--ssh bastion', /needs a user name/],
  ['--ssh-key id', /no tunnel/],
  ['--ssh a@b --socks c', /Both/],
])('%s is refused', async (flags, cause) => {
  await expect(after(flags)).rejects.toThrow(cause);
});

test('an edit keeps what it does not name', async () => {
  const { security } = await after(
    `--oauth-url https://id --client-id c --client-secret-env S --ssh ana@b --ssh-password-env P --ssh-host-key ${FINGERPRINT} --map a:1=x:1 --map b:1=x:2`,
    '--oauth-scope kafka --map b:1=x:3 --bypass id',
  );
  expect(security).toMatchObject({
    sasl: { scope: 'kafka', secret: env('S') },
    tunnel: { login: 'password', password: env('P'), hostKey: FINGERPRINT, bypass: ['id'] },
    addressMap: [{ reachable: 'x:3' }, { reachable: 'x:1' }],
  });
});

test('no secret or host key follows a connection to another server', async () => {
  const ssh = `--ssh ana@b --ssh-password-env P --ssh-host-key ${FINGERPRINT}`;
  expect((await after(ssh, '--ssh ana@c')).security.tunnel).toMatchObject({
    password: null,
    hostKey: undefined,
  });
  const oauth = '--oauth-url https://id --client-id c --client-secret-env S';
  await expect(after(oauth, '--oauth-url https://other')).rejects.toThrow('its secret');
});
