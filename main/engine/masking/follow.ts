import type { Message, ReadQuery } from '../../../shared/contract/messages.ts';
import { textOf } from '../../../shared/payloads/payload-bytes.ts';
import type { Context } from '../context.ts';
import type { ScanUpdate } from '../messages/job.ts';
import { locate } from '../messages/locate.ts';
import { catchUp } from './catch-up.ts';
import { openMasker } from './masker.ts';
import { maskedPaths } from './plan.ts';

const LOOK_EVERY_MS = 5000;

function remasker(paths: string[]) {
  const masker = openMasker({ paths });
  const side = (message: Message, name: 'key' | 'value') => {
    const payload = masker.mask(name, message[name], undefined);
    const masked = [...new Set([...(message[name].masked ?? []), ...(payload.masked ?? [])])];
    return masked.length > 0 ? { ...payload, masked } : payload;
  };
  return (message: Message): Message => ({
    ...message,
    key: side(message, 'key'),
    value: side(message, 'value'),
    headers: message.headers.map(({ key, value }) => ({ key, value: masker.maskHeader(textOf(key), value) })),
  });
}

/** Applies the masks that are added while a live read runs to what it shows. Its conditions keep those that it began with. */
export async function* withLateMasks(
  context: Context,
  query: ReadQuery,
  updates: AsyncIterable<ScanUpdate>,
): AsyncGenerator<ScanUpdate> {
  if (!query.follow || query.reveal) return yield* updates;
  const { connection, name } = locate(context, query);
  const current = () => context.connections.byKey(connection.key) ?? connection;
  // A failure here is the read's own too, which reports it.
  const looking = setInterval(
    () => void (async () => catchUp(context, current()))().catch(() => {}),
    LOOK_EVERY_MS,
  ).unref();
  try {
    for await (const update of updates) {
      const { messages, early, status } = update;
      const late = maskedPaths(context, current(), name).filter((path) => !status.masked.includes(path));
      const remask = remasker(late);
      yield late.length === 0
        ? update
        : {
            ...update,
            messages: messages.map(remask),
            early: early.map(remask),
            status: { ...status, masked: [...status.masked, ...late] },
          };
    }
  } finally {
    clearInterval(looking);
  }
}
