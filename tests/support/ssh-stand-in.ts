import { createHash, generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import ssh2, { type Connection, type ParsedKey } from 'ssh2';

/** An SSH server in this process: quick to start, and able to ask for a password as PAM does. */
export async function startPasswordSsh(
  password: string,
  method: 'password' | 'keyboard-interactive' = 'password',
) {
  const hostKey = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({
    type: 'sec1',
    format: 'pem',
  });
  const clients = new Set<Connection>();
  const forwarded: string[] = [];
  const server = new ssh2.Server({ hostKeys: [hostKey] }, (client) => {
    clients.add(client.on('error', () => {}));
    client.on('authentication', (login) => {
      const judge = (given?: string) => (given === password ? login.accept() : login.reject([method]));
      if (login.method !== method) login.reject([method]);
      else if (login.method === 'password') judge(login.password);
      else if (login.method === 'keyboard-interactive') login.prompt('Password: ', ([given]) => judge(given));
    });
    client.on('tcpip', (accept, reject, { destIP, destPort }) => {
      forwarded.push(`${destIP}:${destPort}`);
      const far = net.connect(destPort, '127.0.0.1').on('error', () => reject());
      far.once('connect', () => {
        const channel = accept();
        far.removeAllListeners('error').on('error', () => channel.close());
        channel.on('close', () => far.destroy());
        far.pipe(channel).pipe(far);
      });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const blob = (ssh2.utils.parseKey(hostKey) as ParsedKey).getPublicSSH();
  return {
    address: `127.0.0.1:${(server.address() as net.AddressInfo).port}`,
    fingerprint: `SHA256:${createHash('sha256').update(blob).digest('base64').replace('=', '')}`,
    /** Each address that was asked for. All names lead to loopback. */
    forwarded,
    stop(): void {
      clients.forEach((client) => client.end());
      server.close();
    },
  };
}
