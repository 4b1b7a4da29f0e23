import type { MessagePortMain } from 'electron';
import type { Api, MethodName, StreamName } from '../../shared/contract/index.ts';
import { attempt, unwrap, type Reply } from '../../shared/problem.ts';
import type { EngineMessage, PageMessage } from '../../shared/rpc.ts';

// A port that nothing refers to is collected, which closes it.
const openPorts = new Set<MessagePortMain>();

/** Serves the contract to one page until its port closes. The engine validates every name and input. */
export function servePort(port: MessagePortMain, engine: Reply<Api>): void {
  const streams = new Map<number, { items: AsyncIterator<unknown>; abort: AbortController }>();
  const post = (message: EngineMessage) => port.postMessage(message);
  const unsubscribe = engine.ok ? engine.value.subscribe((event) => post({ type: 'event', event })) : null;

  function close(id: number): void {
    const stream = streams.get(id);
    streams.delete(id);
    stream?.abort.abort();
    void stream?.items.return?.();
  }

  async function handle(message: PageMessage): Promise<void> {
    if (message.type === 'call') {
      const reply = engine.ok
        ? await engine.value.call(message.name as MethodName, message.input as never)
        : engine;
      post({ type: 'reply', id: message.id, reply });
    } else if (message.type === 'open' && engine.ok) {
      const abort = new AbortController();
      const items = engine.value.stream(message.name as StreamName, message.input as never, abort.signal);
      streams.set(message.stream, { items: items[Symbol.asyncIterator](), abort });
    } else if (message.type === 'pull') {
      const reply = await attempt<unknown>(() => {
        unwrap(engine);
        return streams.get(message.stream)?.items.next() ?? { done: true, value: undefined };
      });
      post({ type: 'reply', id: message.id, reply });
    } else if (message.type === 'close') {
      close(message.stream);
    }
  }

  port.on('message', ({ data }) => void handle(data as PageMessage));
  port.on('close', () => {
    unsubscribe?.();
    for (const id of streams.keys()) close(id);
    openPorts.delete(port);
  });
  openPorts.add(port);
  port.start();
}
