import { sumOf } from '../../../shared/lists.ts';
import { isDeadLetterHeader } from '../../../shared/payloads/dead-letters.ts';
import { decodeBatch, type RawHeader } from '../kafka/records/records.ts';
import { isHeaderMasked } from '../masking/masker.ts';
import type { HeaderMarks, HeaderName } from './attribution/scene.ts';
import type { Write } from './figures.ts';

/** In lower case, without separators or a leading `x-`. */
const APP_HEADER =
  /^(?:(?:source|producer|sender|spring)?(?:app|application|service)(?:name|id)?|producer(?:name)?|producedby)$/;
const CLIENT_HEADER = /^(?:kafka|producer)?clientid$/;
const REPLICATOR_HEADER = /^(?:__replicator_id|__?mm2?[-_.]|mm2[-_.])/i;

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.:/ -]{0,127}$/u;
/** A header with more values than this holds data, such as a customer's id, and none of them is kept. */
const MAX_VALUES = 4;
const MAX_BATCHES = 2000;
const MAX_BYTES = 4 * 2 ** 20;

function kindOf(header: string): HeaderName['kind'] | null {
  const plain = header.toLowerCase().replace(/^x[-_]|[-_.]/g, '');
  return APP_HEADER.test(plain) ? 'app' : CLIENT_HEADER.test(plain) ? 'client' : null;
}

/** Batches from all over the list, within this producer's part of the budget. */
function spread(writes: Write[], part: number): Write[] {
  const bytes = sumOf(writes, (each) => each.bytes);
  const step = Math.ceil(Math.max(writes.length / (MAX_BATCHES * part), bytes / (MAX_BYTES * part)));
  return writes.filter((_, index) => (writes.length - 1 - index) % step === 0);
}

export function marksOf(records: Iterable<RawHeader[]>, maskedPaths: string[]): HeaderMarks {
  const isMasked = isHeaderMasked(maskedPaths);
  const kinds = new Map<string, HeaderName['kind'] | null>();
  const found = new Map<string, { kind: HeaderName['kind']; values: Set<string>; records: number }>();
  let count = 0;
  let forwarded = false;
  for (const headers of records) {
    count++;
    for (const { key, value: bytes } of headers) {
      const header = key.toString();
      if (!kinds.has(header)) {
        kinds.set(header, isMasked(header) ? null : kindOf(header));
        forwarded ||= isDeadLetterHeader(header) || REPLICATOR_HEADER.test(header);
      }
      const kind = kinds.get(header);
      // Spring and Connect write a header's text as JSON.
      const value = kind && bytes?.toString().replace(/^"(.*)"$/, '$1');
      if (!kind || !value || !NAME.test(value)) continue;
      const seen = found.get(header) ?? { kind, values: new Set<string>(), records: 0 };
      if (seen.values.size <= MAX_VALUES) seen.values.add(value);
      seen.records++;
      found.set(header, seen);
    }
  }
  const naming = [...found].filter(([, { values }]) => values.size <= MAX_VALUES);
  const telling = [...found.values()].filter(
    ({ kind, values }) => kind === 'app' || values.size <= MAX_VALUES,
  );
  return {
    names: naming.flatMap(([header, { kind, values }]) =>
      [...values].map((value) => ({ header, kind, value })),
    ),
    mixed: telling.some(({ values, records }) => values.size > 1 || records < count),
    forwarded,
  };
}

function* headersIn(writes: Write[]): Iterable<RawHeader[]> {
  for (const { batch, partition } of writes) {
    const decoded = decodeBatch(batch, partition);
    if ('records' in decoded) for (const { headers } of decoded.records) yield headers;
  }
}

/** The names in a producer's headers. `part` is its share of what is expanded for one topic. */
export const readHeaders = (writes: Write[], part: number, maskedPaths: string[]): HeaderMarks =>
  marksOf(headersIn(spread(writes, part)), maskedPaths);

/** A header that was masked after the survey is no longer shown. */
export function withoutMasked(marks: HeaderMarks, maskedPaths: string[]): HeaderMarks {
  const isMasked = isHeaderMasked(maskedPaths);
  return { ...marks, names: marks.names.filter(({ header }) => !isMasked(header)) };
}
