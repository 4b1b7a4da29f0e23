import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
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

const portOf = (listener: string) => Number(listener.split(':')[1]);

/**
 * Stands between a client and one unencrypted listener of a test broker, and advertises itself in its place.
 * It lists every request, and can play a network that is lost, stalled or slow. End it with `goOffline`.
 */
export async function openTap(listener: string) {
  const sockets = new Set<Socket>();
  /** Left open by a network that has gone, they carry nothing ever again. */
  const dead = new WeakSet<Socket>();
  let held: (() => void)[] | null = null;

  function pass(to: Socket, bytes: Buffer): void {
    if (held) held.push(() => pass(to, bytes));
    else if (!dead.has(to)) to.write(bytes);
  }

  async function trickle(to: Socket, frame: Buffer, overMs: number): Promise<void> {
    const step = Math.ceil((frame.length * 1000) / overMs);
    for (let at = 0; at < frame.length; at += step) {
      pass(to, frame.subarray(at, at + step));
      await sleep(1000);
    }
  }

  const server = createServer((client) => {
    const brokerPort = portOf(listener);
    const broker = connect(brokerPort, LOOPBACK);
    const asked = new Map<number, string>();
    let answering = Promise.resolve();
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
      if (tap.stallAt?.request === name) tap.stall();
      if (tap.hangUpOn === name) client.destroy();
      else if (tap.swallow?.request === name) tap.swallowed++;
      else pass(broker, frame);
    });
    onFrames(broker, (frame) => {
      const name = asked.get(frame.readInt32BE(4));
      const at = name === 'Metadata' ? frame.indexOf(advertised(brokerPort)) : -1;
      if (at >= 0) advertised(port).copy(frame, at);
      if (tap.stallAt && tap.stallAt.answer === name) tap.stall();
      const slow = tap.slow && frame.length >= tap.slow.fromBytes ? tap.slow : null;
      if (tap.swallow && tap.swallow.answer === name) tap.swallowed++;
      else
        answering = answering.then(() => (slow ? trickle(client, frame, slow.overMs) : pass(client, frame)));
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
    /** The next request of this name, or answer to one, is the first thing that a stall holds back. */
    stallAt: null as { request?: string; answer?: string } | null,
    /** Large answers take this long to arrive. */
    slow: null as { fromBytes: number; overMs: number } | null,
    count: (name: string) => tap.requests.filter((each) => each === name).length,
    isStalled: () => held !== null,
    /** No byte moves, while sockets stay open and new ones are accepted. */
    stall(): void {
      held ??= [];
      tap.stallAt = null;
    },
    /** Ends a stall, and delivers what it held. */
    flow(): void {
      const late = held ?? [];
      held = null;
      for (const deliver of late) deliver();
    },
    /** As on another network: new sockets work, and the old ones stay silent. */
    abandonSockets(): void {
      for (const socket of sockets) dead.add(socket);
      tap.flow();
    },
    cut(): void {
      for (const socket of sockets) socket.destroy();
    },
    /** As a port-forward that was started again, to another listener. */
    leadTo(other: string): void {
      listener = other;
      tap.cut();
    },
    goOffline(): void {
      server.close();
      tap.cut();
    },
    async goOnline(): Promise<void> {
      await once(server.listen(port, LOOPBACK), 'listening');
    },
  };
  return tap;
}

export type Tap = Awaited<ReturnType<typeof openTap>>;
