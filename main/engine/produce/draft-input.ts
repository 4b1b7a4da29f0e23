import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Produce } from '../../../shared/contract/produce.ts';
import { formatDuration, plural } from '../../../shared/format.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { parseRawLine } from '../export/raw-line.ts';
import { fileReason } from '../file-reason.ts';
import type { Content } from '../kafka/produce-batch.ts';
import type { Tickets } from '../tickets.ts';
import { failOnSize, MAX_DRAFT_BYTES, type Draft } from './draft.ts';
import { sideEncoder } from './encoders.ts';
import { splitInput } from './input.ts';
import { isInternal } from './internal.ts';
import type { Target } from './target.ts';
import { parseRecord, toRawHeader, type TypedRecord } from './typed-record.ts';

const RECORDS_PER_TURN = 5000;
const READ_AS = {
  raw: 'byte-exact records',
  records: 'records with a key, a value and headers',
  array: 'a JSON array, one value for each element',
  objects: 'indented JSON, one value for each object',
  lines: 'one value for each line',
  whole: 'one value',
};

async function readAll(path: string | null, signal: AbortSignal): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of addAbortSignal(
      signal,
      path === null ? process.stdin : createReadStream(path),
    )) {
      if ((bytes += (chunk as Buffer).length) > MAX_DRAFT_BYTES) break;
      chunks.push(chunk as Buffer);
    }
  } catch (error) {
    const message = `Cannot read ${path ?? 'standard input'}: ${fileReason(error)}.`;
    fail('file-unreadable', message, 'Choose a file that you may read.');
  }
  return bytes > MAX_DRAFT_BYTES ? failOnSize() : Buffer.concat(chunks);
}

/** Fills a draft from what the user typed or chose. It yields its count now and then, so that it can be watched and stopped. */
export async function* draftInput(
  context: Context,
  tickets: Tickets,
  { draft, target }: { draft: Draft; target: Target },
  request: Produce,
  signal: AbortSignal,
): AsyncGenerator<number> {
  const { input, repartition, newTimestamps } = request;
  const encoderOf = (side: 'key' | 'value') =>
    sideEncoder(
      context,
      draft.connection,
      { topic: target.name, side, choice: request[`${side}Encoding`] },
      signal,
    );
  const [keys, values] = [encoderOf('key'), encoderOf('value')];
  const commonKey = request.key === undefined ? null : { text: request.key };
  const commonHeaders = request.headers.map(toRawHeader);
  const placements = new Set<string>();
  const ignored = new Set<string>();
  let tombstones = 0;
  target.place(null, request.partition);

  function add(record: Content & { partition?: number }, timestampMs?: bigint) {
    const named = request.partition ?? (repartition ? undefined : record.partition);
    if (named !== undefined)
      placements.add(request.partition === undefined ? 'as the input says' : 'as chosen');
    else placements.add(record.key ? 'by key, as the Java client does' : 'one for all records without a key');
    if (record.value === null) tombstones++;
    const content = { ...record, headers: [...record.headers, ...commonHeaders] };
    draft.add({ target, partition: target.place(record.key, named) }, content, { timestampMs });
  }

  async function addTyped({ key, value, ignored: unused, ...rest }: TypedRecord) {
    if (key?.shownAs === 'json' || key?.shownAs === 'msgpack' || value?.shownAs === 'msgpack') {
      draft.warn(
        're-encoded',
        'Some bytes may differ from those that were read: a JSON key loses its spacing, which makes it another key, and MessagePack loses its binary and float types.',
        'For exact copies, export with --format raw, or resend them.',
      );
    }
    for (const name of unused) ignored.add(name);
    add({ ...rest, key: await keys.encode(key), value: await values.encode(value) });
  }

  const addValue = (text: string | null) =>
    addTyped({ key: commonKey, value: text === null ? null : { text }, headers: [], ignored: [] });

  function addRaw(text: string) {
    const { partition, partitionCount, timestampMs, transaction, ...content } = parseRawLine(text);
    if (transaction === 'aborted' || transaction === 'open') warnOfUncommitted(draft);
    const { name, retentionMs, stampsItself } = target;
    const age = timestampMs < 0n || newTimestamps || stampsItself ? 0 : Date.now() - Number(timestampMs);
    if (retentionMs !== null && age > retentionMs) {
      draft.warn(
        'past-retention',
        `Some records are older than the ${formatDuration(retentionMs)} that ${name} keeps, so Kafka may delete them within minutes.`,
        'Write them with new timestamps (--new-timestamps).',
      );
    }
    const kept = partitionCount === target.partitionCount ? partition : undefined;
    add({ ...content, partition: kept }, newTimestamps ? undefined : timestampMs);
  }

  if ('value' in input) await addValue(input.value);
  else if (input.format === 'whole') {
    const bytes = await readAll(tickets.toRead(input.file), signal);
    draft.facts.push(['Input', READ_AS.whole]);
    const value = isUtf8(bytes)
      ? { text: bytes.toString() }
      : { text: bytes.toString('hex'), shownAs: 'hex' as const };
    await addTyped({ key: commonKey, value, headers: [], ignored: [] });
  } else {
    const { format, items, blankLines } = splitInput(
      await readAll(tickets.toRead(input.file), signal),
      input.format,
    );
    if (commonKey && (format === 'raw' || format === 'records'))
      fail('bad-input', 'The records of this input bring their own keys.', 'Leave the key out.');
    if (
      format === 'raw' &&
      Object.values({ ...request.keyEncoding, ...request.valueEncoding }).some(
        (each) => each && each !== 'auto',
      )
    )
      fail('bad-input', 'Byte-exact records are encoded already.', 'Leave the encoding out.');
    const skipped =
      format === 'lines' && blankLines > 0 ? `; ${plural(blankLines, 'blank line')} skipped` : '';
    draft.facts.push(['Input', READ_AS[format] + skipped]);
    if (format === 'raw')
      draft.facts.push(['Timestamps', newTimestamps || target.stampsItself ? 'new' : 'kept']);
    for (const { place, text } of items) {
      try {
        if (format === 'raw') addRaw(text);
        else await (format === 'records' ? addTyped(parseRecord(text)) : addValue(text));
      } catch (error) {
        if (!(error instanceof ProblemError)) throw error;
        throw new ProblemError({
          ...error.problem,
          message: `${place}: ${error.message} Nothing was written.`,
        });
      }
      if (draft.isOverfull) failOnSize();
      if (draft.records % RECORDS_PER_TURN === 0) yield await yieldTurn(draft.records, { signal });
    }
    if (draft.records === 0)
      fail('bad-file', 'The input holds no records.', 'Check what was chosen or piped in.');
  }

  if (keys.describe()) draft.facts.push(['Key as', keys.describe()]);
  if (values.describe()) draft.facts.push(['Value as', values.describe()]);
  if (tombstones > 0) draft.facts.push(['Tombstones', String(tombstones)]);
  draft.facts.push(['Partition', [...placements].join('; ')]);
  if (ignored.size > 0) {
    const names = [...ignored].slice(0, 10).join(', ');
    draft.warn(
      'ignored-fields',
      `These fields are not written: ${names}.`,
      'Put what belongs to the record in its value or headers.',
    );
  }
  if (isInternal(context, target.name))
    draft.warn(
      'internal-topic',
      `${target.name} looks like a system's own topic.`,
      'A wrong record there can stop that system.',
    );
}

export const warnOfUncommitted = (draft: Draft) =>
  draft.warn(
    'uncommitted',
    'Some of these records belong to an aborted or open transaction.',
    'Their copies will be ordinary records, which every consumer reads.',
  );
