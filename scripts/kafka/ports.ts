import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, type Server } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** Below those that the system hands out, which any socket may take while a server is still starting. */
const PORTS = { from: 24_000, below: 32_768 };
const TRIES = 100;

function listen(port: number): Promise<Server> {
  return new Promise((resolve, reject) => {
    const server = createServer().once('error', reject);
    server.listen(port, LOOPBACK, () => resolve(server));
  });
}

const close = (server: Server) => new Promise((resolve) => server.close(resolve));

/** Holds the UDP port of the same number until this process ends, which tells every other caller that it is taken. */
async function reservePort(): Promise<number> {
  for (let tries = 0; tries < TRIES; tries++) {
    const port = randomInt(PORTS.from, PORTS.below);
    const marker = createSocket('udp4').unref();
    const isMarked = await once(marker.bind(port, LOOPBACK), 'listening').then(
      () => true,
      () => false,
    );
    if (isMarked && (await isPortFree(port))) return port;
    marker.close();
  }
  throw new Error(`Found no free port from ${PORTS.from} to ${PORTS.below - 1} on ${LOOPBACK}.`);
}

/** One free loopback port for each name. No other call, in this process or another, gets the same. */
export async function freePorts<Name extends string>(...names: Name[]): Promise<Record<Name, number>> {
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await reservePort()])));
}

export async function isPortFree(port: number): Promise<boolean> {
  try {
    await close(await listen(port));
    return true;
  } catch {
    return false;
  }
}
