// Splits a file into items and tells which format it has. Where two readings are likely, it refuses to choose.
import { isUtf8 } from 'node:buffer';
import type { InputFormat } from '../../../shared/contract/produce.ts';
import { sumOf } from '../../../shared/lists.ts';
import { compactJson, eachToken } from '../../../shared/payloads/json-text.ts';
import { fail } from '../../../shared/problem.ts';
import { faultyLine } from '../formats/exact-json.ts';
import { isJson, partsOf } from './json-parts.ts';

export interface Item {
  /** Such as `Line 7`. */
  place: string;
  text: string;
}

export interface Input {
  /** `objects` are values too: JSON objects one after another, each over several lines. */
  format: Exclude<InputFormat, 'auto' | 'whole'> | 'objects';
  items: Iterable<Item>;
  blankLines: number;
}

const RECORD_FIELDS = ['key', 'keyFormat', 'value', 'headers', 'partition'];
/** V8's longest string is a little longer. */
const MAX_TEXT_BYTES = 500 * 1024 * 1024;
const AS_VALUES = 'To send each line as it is, choose the input format lines (--input-format lines).';

export function failOnFile(message: string, remedy: string): never {
  fail('bad-file', message, remedy);
}

/** PowerShell's `>` writes UTF-16. */
function toUtf8(bytes: Buffer): Buffer {
  const wide = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  if (!wide) return bytes.toString('hex', 0, 3) === 'efbbbf' ? bytes.subarray(3) : bytes;
  try {
    return Buffer.from(new TextDecoder(wide, { fatal: true }).decode(bytes));
  } catch {
    failOnFile('The input starts like UTF-16, but is not.', 'Save it as UTF-8.');
  }
}

/** Ends at LF or CRLF, or at CR in a file that has no LF. */
function* eachLine(bytes: Buffer): Generator<Item> {
  const ending = bytes.includes(0x0a) ? 0x0a : 0x0d;
  for (let start = 0, number = 1; start < bytes.length; number++) {
    const found = bytes.indexOf(ending, start);
    const end = found < 0 ? bytes.length : found;
    const line = bytes.subarray(start, bytes[end - 1] === 0x0d ? end - 1 : end);
    const place = `Line ${number}`;
    if (line.length > MAX_TEXT_BYTES || !isUtf8(line) || line.includes(0)) {
      failOnFile(
        `${place} is not UTF-8 text.`,
        'Save the file as UTF-8, or choose the input format whole to send its bytes as one value.',
      );
    }
    yield { place, text: line.toString() };
    start = end + 1;
  }
}

const isBlank = ({ text }: Item) => text.trim() === '';

/** Null unless the whole input is one JSON array. */
function elementsOf(bytes: Buffer): Item[] | null {
  if (!/^\s*\[/.test(bytes.toString('utf8', 0, 4096)) || bytes.length > MAX_TEXT_BYTES) return null;
  const json = bytes.toString();
  if (!isUtf8(bytes) || !isJson(json)) return null;
  return partsOf(json).map((text, at) => ({ place: `Item ${at + 1}`, text: compactJson(text) }));
}

/** Indented JSON, as an editor or jq writes it. Null unless it starts so, and is nothing but valid objects. */
function objectsOf(bytes: Buffer): Item[] | null {
  const [, first = ''] = /^\s*([[{].*)[\r\n]/.exec(bytes.toString('utf8', 0, 4096)) ?? [];
  if (!first || isJson(first) || bytes.length > MAX_TEXT_BYTES || !isUtf8(bytes)) return null;
  const json = bytes.toString();
  const objects: Item[] = [];
  let [depth, from, line] = [0, 0, 1];
  let fault: number | undefined;

  function cut(end: number): void {
    const text = json.slice(from, end);
    const start = line + (/^\s*/.exec(text)?.[0] ?? '').split('\n').length - 1;
    if (!isJson(text)) fault = line + faultyLine(text) - 1;
    else if (!text.trimStart().startsWith('{')) fault = start;
    else objects.push({ place: `Line ${start}`, text: compactJson(text) });
    line += text.split('\n').length - 1;
    from = end;
  }

  eachToken(json, (kind, start, end) => {
    if (fault !== undefined || kind !== 'punctuation') return;
    if (json[start] === '{' || json[start] === '[') depth++;
    else if ((json[start] === '}' || json[start] === ']') && --depth === 0) cut(end);
  });
  if (fault === undefined && json.slice(from).trim()) cut(json.trimEnd().length);
  if (fault === undefined) return objects;
  if (!/^[[{\s]+$/.test(first)) return null;
  failOnFile(`Line ${fault} is where the input stops being valid JSON.`, `Correct it. ${AS_VALUES}`);
}

/** `bare` is `{"value": …}` alone: a record among records, but on its own just as likely a reading from a sensor. */
function shapeOf({
  place,
  text,
}: Item): 'raw' | 'records' | 'value' | 'bare' | 'unclear' | 'remark' | 'text' {
  if (!/^\s*(\{|\[\s*($|\{))/.test(text)) return /^\s*(```|\/\/|#)/.test(text) ? 'remark' : 'text';
  let names: string[];
  try {
    names = Object.keys(JSON.parse(text) as object);
  } catch {
    failOnFile(
      `${place} starts like JSON, but is not valid JSON on its own.`,
      `Correct it, and put each record on one line (jq -c). ${AS_VALUES} To send the whole input as one value, choose whole.`,
    );
  }
  const has = (name: string) => names.includes(name);
  if (has('valueBase64')) return 'raw';
  if (has('value') && has('valueFormat')) return 'records';
  const isPure = names.length > 0 && names.every((name) => RECORD_FIELDS.includes(name));
  if (isPure && has('value')) return names.length === 1 ? 'bare' : 'records';
  const isLike = (has('key') || has('headers')) && (has('value') || has('offset'));
  return isPure || isLike ? 'unclear' : 'value';
}

function detect(items: Iterable<Item>, valuesFormat: 'lines' | 'array' | 'objects'): Input['format'] {
  const first: Partial<Record<ReturnType<typeof shapeOf>, string>> = {};
  for (const item of items) first[shapeOf(item)] ??= item.place;
  const doubtful = first.unclear ?? (first.records ? undefined : first.bare);
  if (first.remark && (first.raw ?? first.records ?? first.value))
    failOnFile(`${first.remark} is a comment or a code fence among JSON.`, `Remove it. ${AS_VALUES}`);
  const kinds = [first.raw, first.records, first.value ?? first.text].filter((place) => place !== undefined);
  const choose = `Choose the input format (--input-format): records for {key, value, headers}, or ${valuesFormat === 'objects' ? 'whole for one value' : `${valuesFormat} for values`}.`;
  if (doubtful)
    failOnFile(`${doubtful} could be a record with its key and value, or itself a value.`, choose);
  if (kinds.length > 1)
    failOnFile(`${kinds[0]} and ${kinds[1]?.toLowerCase()} are in different formats.`, choose);
  return first.raw ? 'raw' : first.records ? 'records' : valuesFormat;
}

export function splitInput(given: Buffer, chosen: Exclude<InputFormat, 'whole'>): Input {
  const bytes = toUtf8(given);
  const elements = chosen === 'lines' ? null : elementsOf(bytes);
  if (elements) {
    const format = chosen === 'auto' ? detect(elements, 'array') : chosen;
    if (chosen === 'auto' && format === 'array' && !elements.every(({ text }) => text.startsWith('{'))) {
      failOnFile(
        'The input is a JSON array, which could be one value or many.',
        'Choose the input format (--input-format): array for many, or whole for one.',
      );
    }
    return { format, items: elements, blankLines: 0 };
  }
  if (chosen === 'array') failOnFile('The input is not one valid JSON array.', `Correct it. ${AS_VALUES}`);
  const objects = chosen === 'lines' ? null : objectsOf(bytes);
  if (objects)
    return { format: chosen === 'auto' ? detect(objects, 'objects') : chosen, items: objects, blankLines: 0 };
  if (chosen === 'auto' && /^(topic,)?partition,offset,timestamp,/.test(bytes.toString('utf8', 0, 40))) {
    failOnFile(
      'The input is a CSV export, which cannot be read back.',
      `Export the byte-exact form, or JSON lines. ${AS_VALUES}`,
    );
  }
  const items = () => eachLine(bytes).filter((line) => !isBlank(line));
  return {
    format: chosen === 'auto' ? detect(items(), 'lines') : chosen,
    items: items(),
    blankLines: sumOf(eachLine(bytes), (line) => Number(isBlank(line))),
  };
}
