import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SshTunnel } from '../../../../shared/contract/clusters.ts';
import { scratchDir } from '../../../../tests/support/scratch.ts';
import { hostCheck } from './host-check.ts';
import { describeKey } from './known-hosts.ts';

const blob = (fill: number) =>
  Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), Buffer.alloc(32, fill)]);
const [OWN, OTHER] = [1, 2].map((fill) => `ssh-ed25519 ${blob(fill).toString('base64')}`);

test.each([
  ['trusted', 22, `# a comment\r\nother,Bastion.corp ${OWN} note\r\n`],
  ['trusted', 22, Buffer.from(`\uFEFF*.corp ${OTHER}\nbastion.cor?\t${OWN}`, 'utf16le')],
  ['trusted', 2222, `\uFEFF[bastion.corp]:2222 ${OWN}`],
  ['tunnel-host-unknown', 2222, `bastion.corp ${OWN}`],
  ['tunnel-host-unknown', 22, `*.corp,!bastion.corp ${OWN}\n#bastion.corp ${OWN}`],
  ['tunnel-host-unknown', 22, `@cert-authority *.corp ${OWN}`],
  ['tunnel-host-changed', 22, `bastion.corp ${OTHER}\nelsewhere ${OWN}`],
  ['tunnel-host-changed', 22, `bastion.corp ${OWN}\n@revoked * ${OWN}`],
])('known_hosts makes a key %s (%#)', (verdict, port, content) => {
  const knownHosts = join(scratchDir(), 'known_hosts');
  writeFileSync(knownHosts, content);
  const tunnel = SshTunnel.parse({
    type: 'ssh',
    address: 'bastion.corp',
    username: 'ana',
    login: 'agent',
    knownHosts,
  });
  const refusal = hostCheck(tunnel, { host: 'bastion.corp', port }).refusalOf(describeKey(blob(1)));
  expect(refusal?.problem.code ?? 'trusted').toBe(verdict);
});

test('a fingerprint that does not fit is refused, with the type of key to ask for', () => {
  const hostKey = describeKey(blob(2)).fingerprint;
  const tunnel = SshTunnel.parse({
    type: 'ssh',
    address: 'bastion',
    username: 'ana',
    login: 'agent',
    hostKey,
  });
  expect(
    hostCheck(tunnel, { host: 'bastion', port: 22 }).refusalOf(describeKey(blob(1)))?.problem,
  ).toMatchObject({
    code: 'tunnel-host-changed',
    remedy: expect.stringContaining('fingerprint of the ssh-ed25519 key'),
  });
});
