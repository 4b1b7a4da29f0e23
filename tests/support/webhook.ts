// A webhook's receiver on loopback. It needs neither vitest nor Playwright, so both can use it.
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';

export const WEBHOOK_SECRET = `whsec_${Buffer.from('a key that only these tests have').toString('base64')}`;

/** The environment of a service whose config has a receiver's `destination`. */
export const WEBHOOK_ENV = { HEADWATER_TEST_WEBHOOK_SECRET: WEBHOOK_SECRET };

export interface Received {
  headers: http.IncomingHttpHeaders;
  body: string;
  events: any[];
}

/** A status, or one with headers. */
type Answer = number | [number, Record<string, string>];

export async function startReceiver(answer: (request: Received) => Answer | Promise<Answer> = () => 204) {
  const server = http.createServer(async (request, response) => {
    const chunks = await request.toArray().catch(() => null);
    if (!chunks) return;
    const body = Buffer.concat(chunks).toString();
    const received = { headers: request.headers, body, events: [JSON.parse(body)].flat() };
    receiver.requests.push(received);
    const [status, headers] = [await receiver.answer(received)].flat() as [number, Record<string, string>?];
    if (status < 300) receiver.taken.push(...received.events);
    response.writeHead(status, headers).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`;
  const receiver = {
    url,
    /** May be replaced at any time. */
    answer,
    requests: [] as Received[],
    /** The events that it answered with 2xx. */
    taken: [] as any[],
    values: () => receiver.taken.map(({ data }) => data.value),
    /** Its entry in the config's `destinations`, with quick retries. */
    destination: (name: string, settings: object = {}) => ({
      name,
      type: 'webhook',
      url,
      secret: { env: 'HEADWATER_TEST_WEBHOOK_SECRET' },
      retry: { firstSeconds: 0.02, maxSeconds: 0.2 },
      ...settings,
    }),
    stop: () => void server.close().closeAllConnections(),
  };
  return receiver;
}
