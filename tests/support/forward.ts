import net from 'node:net';
import { listen } from './connection-test.ts';

/** A port-forward to a port on loopback, until the test ends. It counts its connections, and can cut them. */
export async function startForward(target: string) {
  const open = new Set<net.Socket>();
  const server = net.createServer((client) => {
    forward.connections++;
    const far = net.connect(Number(target.split(':').at(-1)), '127.0.0.1');
    open.add(client.setNoDelay(true).on('close', () => open.delete(client) && far.destroy()));
    far.setNoDelay(true).on('error', () => client.destroy());
    client.pipe(far).pipe(client);
  });
  const forward = {
    address: await listen(server),
    connections: 0,
    cut: () => open.forEach((socket) => socket.destroy()),
  };
  return forward;
}
