import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { constants, createGunzip } from 'node:zlib';
import { fail, ProblemError } from '../../../shared/problem.ts';
import { fileReason } from '../file-reason.ts';

export interface TextSource {
  name: string;
  /** When it was last written. */
  timeMs: number;
  /** False for a pipe. */
  canReopen: boolean;
  /** How much has been read, from 0 to 1. */
  share(): number | null;
  open(): AsyncGenerator<string>;
}

const OTHER_PACKINGS = { '504b0304': 'zip', '28b52ffd': 'zstd', fd377a58: 'xz', '425a68': 'bzip2' };

/** Takes items until there are enough, and gives them back with the whole sequence, still unread. */
export async function peek<Item>(items: AsyncIterable<Item>, isEnough: (head: Item[]) => boolean) {
  const iterator = items[Symbol.asyncIterator]();
  const head: Item[] = [];
  while (!isEnough(head)) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* all(): AsyncGenerator<Item> {
    try {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, all: all() };
}

const peekBytes = async (chunks: AsyncIterable<Buffer>) => {
  const { head, all } = await peek(chunks, (got) => Buffer.concat(got).length >= 4);
  return { start: Buffer.concat(head).subarray(0, 4).toString('hex'), all };
};

async function* decode(name: string, raw: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let { start, all } = await peekBytes(raw);
  const [, packing] = Object.entries(OTHER_PACKINGS).find(([magic]) => start.startsWith(magic)) ?? [];
  if (packing)
    fail('bad-file', `${name} is packed with ${packing}.`, 'Unpack it first. Only gzip is read as it is.');
  if (start.startsWith('1f8b')) {
    // A log that was copied while it was being packed ends early.
    const gunzip = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 1 << 16 });
    ({ start, all } = await peekBytes(pipeline(Readable.from(all), gunzip, () => undefined)));
  }
  const encoding = /^(fffe|..00..00)/.test(start)
    ? 'utf-16le'
    : /^(feff|00..00)/.test(start)
      ? 'utf-16be'
      : 'utf-8';
  const decoder = new TextDecoder(encoding);
  for await (const chunk of all) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

/** A file, plain or gzipped. A null path is standard input. */
export async function fileSource(path: string | null): Promise<TextSource> {
  const name = path === null ? 'standard input' : basename(path);
  function refuse(error: unknown): never {
    if (error instanceof ProblemError) throw error;
    if ((error as NodeJS.ErrnoException).code?.startsWith('Z_'))
      fail(
        'bad-file',
        `${name} is a damaged gzip file.`,
        'Copy it again. What was read before the damage is kept.',
      );
    fail('bad-file', `${path ?? name} cannot be read: ${fileReason(error)}.`, 'Check the path.');
  }
  const file = path === null ? null : await stat(path).catch(refuse);
  let stream: (Readable & { bytesRead?: number }) | undefined;
  return {
    name,
    timeMs: file?.isFile() ? file.mtimeMs : Date.now(),
    canReopen: file?.isFile() ?? false,
    share: () => (file?.size ? Math.min(1, (stream?.bytesRead ?? 0) / file.size) : null),
    async *open() {
      stream = path === null ? process.stdin : createReadStream(path);
      try {
        yield* decode(name, stream);
      } catch (error) {
        refuse(error);
      } finally {
        stream.destroy();
      }
    },
  };
}

export const pastedSource = (name: string, text: string): TextSource => ({
  name,
  timeMs: Date.now(),
  canReopen: true,
  share: () => null,
  async *open() {
    yield text;
  },
});
