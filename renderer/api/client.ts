import type { Api, EngineEvent } from '../../shared/contract/index.ts';
import { Channel, type DesktopBridge } from '../../shared/desktop.ts';
import { passingProblem, unwrap, type Reply } from '../../shared/problem.ts';
import type { EngineMessage, PageMessage } from '../../shared/rpc.ts';

declare global {
  interface Window {
    desktop: DesktopBridge;
  }
}

const RESTARTED = passingProblem(
  'engine-restarted',
  'The engine stopped and has been started again.',
  'Saved edits are safe. Try the last action again.',
);

const waiting = new Map<number, (reply: Reply<unknown>) => void>();
const listeners = new Set<(event: EngineEvent) => void>();
const beforeFirstPort: PageMessage[] = [];
let port: MessagePort | undefined;
let lastId = 0;

const emit = (event: EngineEvent) => listeners.forEach((listener) => listener(event));

function post(message: PageMessage): void {
  if (port) port.postMessage(message);
  else beforeFirstPort.push(message);
}

function request(message: PageMessage & { id: number }): Promise<Reply<unknown>> {
  return new Promise((resolve) => {
    waiting.set(message.id, resolve);
    post(message);
  });
}

function receive({ data }: MessageEvent<EngineMessage>): void {
  if (data.type === 'event') return emit(data.event);
  waiting.get(data.id)?.(data.reply);
  waiting.delete(data.id);
}

function adopt(next: MessagePort): void {
  const previous = port;
  port = next;
  port.onmessage = receive;
  beforeFirstPort.splice(0).forEach(post);
  if (!previous) return;
  previous.close();
  for (const resolve of waiting.values()) resolve({ ok: false, problem: RESTARTED });
  waiting.clear();
  emit({ type: 'changed' });
}

window.addEventListener('message', ({ source, data, ports }) => {
  if (source === window && data === Channel.enginePort && ports[0]) adopt(ports[0]);
});
window.desktop.requestEnginePort();

async function* pullStream(name: string, input: unknown, signal: AbortSignal): AsyncIterable<unknown> {
  if (signal.aborted) return;
  const stream = ++lastId;
  const openedOn = port;
  const close = () => post({ type: 'close', stream });
  post({ type: 'open', stream, name, input });
  signal.addEventListener('abort', close);
  try {
    while (!signal.aborted) {
      if (openedOn && port !== openedOn) unwrap({ ok: false, problem: RESTARTED });
      const reply = await request({ type: 'pull', id: ++lastId, stream });
      if (signal.aborted) return;
      const step = unwrap(reply) as IteratorResult<unknown>;
      if (step.done) return;
      yield step.value;
    }
  } finally {
    signal.removeEventListener('abort', close);
    close();
  }
}

export const api: Api = {
  call: (name, input) => request({ type: 'call', id: ++lastId, name, input }) as never,
  stream: (name, input, signal) => pullStream(name, input, signal) as never,
  subscribe(listener) {
    listeners.add(listener);
    return () => listeners.delete(listener);
  },
};
