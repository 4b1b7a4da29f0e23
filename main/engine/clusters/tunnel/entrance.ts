import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';

const UNUSED_MS = 15_000;

const folders = new Set<string>();
function remove(folder: string): void {
  folders.delete(folder);
  rmSync(folder, { recursive: true, force: true });
}
process.on('exit', () => folders.forEach(remove));

function splice(socket: net.Socket, stream: Duplex): void {
  socket.on('error', () => {}).on('close', () => stream.destroy());
  // What is still buffered may be the broker's last word, such as a refused login.
  stream.on('error', () => socket.destroy()).on('close', () => socket.end());
  socket.pipe(stream).pipe(socket);
}

/**
 * A local socket that joins its one caller to a stream of the tunnel. So any thread dials it like a broker, and
 * all share one SSH login. Unlike a forwarded port, no other user of this computer can write to it.
 */
export async function openEntrance(stream: Duplex): Promise<{ path: string }> {
  stream.on('error', () => {});
  const folder = mkdtempSync(join(tmpdir(), 'headwater-'));
  folders.add(folder);
  const path = process.platform === 'win32' ? `\\\\.\\pipe\\headwater-${randomUUID()}` : join(folder, 's');
  const server = net.createServer((socket) => {
    close();
    if (stream.destroyed) socket.destroy();
    else splice(socket, stream);
  });
  const timer = setTimeout(() => {
    close();
    stream.destroy();
  }, UNUSED_MS).unref();
  function close(): void {
    clearTimeout(timer);
    server.close();
    remove(folder);
  }
  await once(server.listen(path).unref(), 'listening');
  return { path };
}
