// Drives a destination's sender by hand, on a laptop's cache.
import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { Connections } from '../../main/engine/clusters/connections.ts';
import type { Context } from '../../main/engine/context.ts';
import type { Batch, Outgoing, Sender, SenderScope } from '../../main/engine/destinations/sender.ts';
import { parseEvent } from '../../main/engine/governance/events.ts';
import { writeLedger } from '../../main/engine/governance/ledger.ts';
import { evidenceOf } from './evidence.ts';
import { serveHttp } from './http-server.ts';
import type { Laptop } from './laptop.ts';

export const UNSTOPPED = new AbortController().signal;

export function senderScope(laptop: Laptop) {
  const { store, workspace } = evidenceOf(laptop);
  const connections = new Connections(store);
  const context = { store, connections, now: () => new Date().toISOString() } as Context;
  const live = new Map<string, string>();
  const scope: SenderScope = { context, connection: connections.list()[0]!, workspace, covers: () => true };
  let offset = 0n;

  /** Applies a record as if it had been read from the topic, and gives it as a sender gets it. */
  function receive(written: object): Outgoing {
    const envelope = {
      specversion: '1.0',
      id: randomUUID(),
      source: 'headwater://user/ana',
      time: context.now(),
    };
    const event = parseEvent(Buffer.from(JSON.stringify({ ...envelope, ...written })));
    if (event.kind === 'bad') throw new Error(event.reason);
    writeLedger(store, workspace, (ledger) => ledger.receive(event, Buffer.from(event.id), null));
    const { type, subject } = JSON.parse(event.record);
    return { field: null, value: null, type, subject, ...event, offset: offset++, appendedAt: Date.now() };
  }

  return {
    scope,
    store,
    receive,
    decide(subject: string, field: string, value: unknown = true): Outgoing {
      const supersedes = [live.get(`${subject} ${field}`) ?? []].flat();
      const event = receive({
        type: 'headwater.metadata.set.v1',
        subject,
        data: { field, value, supersedes },
      });
      live.set(`${subject} ${field}`, event.id);
      return event;
    },
    observe: (source: string, subject: string, field: string, value: unknown = true, extras = {}) =>
      receive({
        type: 'headwater.metadata.observed.v1',
        source: `headwater://evidence/${source}`,
        subject,
        data: { field, value, ...extras },
      }),
  };
}

export function deliver(sender: Sender, ...all: Outgoing[]) {
  const events = all.filter((event) => sender.wants?.(event) ?? true);
  const batch: Batch = { events, subjects: [...new Set(events.flatMap(({ subject }) => subject ?? []))] };
  return sender.send(batch, UNSTOPPED);
}

/** Takes OpenLineage events at the usual path. */
export async function startLineageReceiver(statusFor: (event: any) => number = () => 201) {
  const events: any[] = [];
  const { url } = await serveHttp(async (request, response) => {
    const event = await json(request);
    const status = request.url === '/api/v1/lineage' ? statusFor(event) : 404;
    if (status === 201) events.push(event);
    response.writeHead(status).end();
  });
  return { url, events };
}
