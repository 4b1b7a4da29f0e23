import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { LOOPBACK } from '../../scripts/kafka/ports.ts';

const API_NAMES: Record<number, string> = {
  0: 'Produce',
  1: 'Fetch',
  2: 'ListOffsets',
  3: 'Metadata',
  9: 'OffsetFetch',
  10: 'FindCoordinator',
  15: 'DescribeGroups',
  16: 'ListGroups',
  17: 'SaslHandshake',
  18: 'ApiVersions',
  19: 'CreateTopics',
  26: 'EndTxn',
  29: 'DescribeAcls',
  32: 'DescribeConfigs',
  35: 'DescribeLogDirs',
  36: 'SaslAuthenticate',
  44: 'IncrementalAlterConfigs',
  48: 'DescribeClientQuotas',
  60: 'DescribeCluster',
  61: 'DescribeProducers',
  65: 'DescribeTransactions',
  66: 'ListTransactions',
  69: 'ConsumerGroupDescribe',
};

function onFrames(socket: Socket, handle: (frame: Buffer) => void): void {
  let pending = Buffer.alloc(0);
  socket.on('data', (chunk: Buffer) => {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= 4 && pending.length >= 4 + pending.readInt32BE()) {
      const frame = pending.subarray(0, 4 + pending.readInt32BE());
      pending = pending.subarray(frame.length);
      handle(frame);
    }
  });
}

/** A broker's address as it stands in a Metadata answer. */
function advertised(port: number): Buffer {
  const bytes = Buffer.from(`${LOOPBACK}....`);
  bytes.writeInt32BE(port, LOOPBACK.length);
  return bytes;
}

/**
 * Stands between a client and one unencrypted listener of a test broker, and advertises itself in its place.
 * It lists every request, and can play a lost network.
 */
export async function openWiretap(listener: string) {
  const brokerPort = Number(listener.split(':')[1]);
  const sockets = new Set<Socket>();
  const server = createServer((client) => {
    const broker = connect(brokerPort, LOOPBACK);
    const asked = new Map<number, string>();
    for (const [one, other] of [
      [client, broker],
      [broker, client],
    ] as const) {
      sockets.add(one.setNoDelay(true));
      one.on('error', () => {}).on('close', () => sockets.delete(one) && other.destroy());
    }
    onFrames(client, (frame) => {
      const name = API_NAMES[frame.readInt16BE(4)] ?? `API ${frame.readInt16BE(4)}`;
      tap.requests.push(name);
      asked.set(frame.readInt32BE(8), name);
      if (tap.hangUpOn === name) client.destroy();
      else if (tap.swallow?.request === name) tap.swallowed++;
      else broker.write(frame);
    });
    onFrames(broker, (frame) => {
      const name = asked.get(frame.readInt32BE(4));
      const at = name === 'Metadata' ? frame.indexOf(advertised(brokerPort)) : -1;
      if (at >= 0) advertised(port).copy(frame, at);
      if (tap.swallow && tap.swallow.answer === name) tap.swallowed++;
      else client.write(frame);
    });
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  const { port } = server.address() as AddressInfo;

  const tap = {
    address: `${LOOPBACK}:${port}`,
    /** The name of each request so far. */
    requests: [] as string[],
    /** Requests of this name never reach the broker, or answers to them never reach the client. */
    swallow: null as { request?: string; answer?: string } | null,
    swallowed: 0,
    /** A request of this name ends its connection. */
    hangUpOn: null as string | null,
    count: (name: string) => tap.requests.filter((each) => each === name).length,
    goOffline(): void {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
    async goOnline(): Promise<void> {
      await once(server.listen(port, LOOPBACK), 'listening');
    },
  };
  return tap;
}

/** A wiretap that closes when the test ends. */
export async function startWiretap(listener: string) {
  const tap = await openWiretap(listener);
  onTestFinished(tap.goOffline);
  return tap;
}
