import { z } from 'zod';
import { Partition } from '../../../shared/contract/messages.ts';
import { FormatChoice, type Side } from '../../../shared/contract/payload.ts';
import { MASK, textIsJson } from '../../../shared/payloads/payload.ts';
import { TypedHeader } from '../../../shared/contract/produce.ts';
import { cellText } from '../../../shared/payloads/sql-rows.ts';
import type { RawHeader } from '../kafka/records/records.ts';
import { failOnFile } from './input.ts';
import { isJson, membersOf, partsOf } from './json-parts.ts';

/** A key or a value that has yet to be encoded. `shownAs` is the format that it was decoded from, if it is known. */
export interface Typed {
  text: string;
  shownAs?: FormatChoice;
  /** Decoding had failed, so this is the bytes themselves. */
  undecoded?: boolean;
}

export interface TypedRecord {
  key: Typed | null;
  value: Typed | null;
  headers: RawHeader[];
  partition?: number;
  /** Fields that mean nothing here. */
  ignored: string[];
}

const Headers = z.array(TypedHeader);
const ShownAs = FormatChoice.exclude(['auto']).nullable().catch(null);
const NamedPartition = Partition.nullable();

const EXPORT_RAW = 'Export the byte-exact form (--format raw), or resend the record.';

export function assertUnmasked(text: string, what: string): void {
  if (text.includes(MASK) || text.includes('\\u2022'.repeat(MASK.length))) {
    failOnFile(
      `${what} holds the mask ${MASK}, which is not the real content.`,
      'Export it with masked fields revealed, or resend the record.',
    );
  }
}

function headerBytes(text: string, format: 'hex' | undefined): Buffer {
  assertUnmasked(text, 'A header');
  if (format === 'hex' && !/^(?:[0-9a-f]{2})*$/i.test(text))
    failOnFile('A header is not valid hex.', 'Write two hex digits for each byte.');
  return Buffer.from(text, format);
}

export const toRawHeader = ({ key, value, keyFormat, valueFormat }: TypedHeader): RawHeader => ({
  key: headerBytes(key, keyFormat),
  value: value === null ? null : headerBytes(value, valueFormat),
});

function parseHeaders(json = 'null'): RawHeader[] {
  if (json === 'null') return [];
  if (json.startsWith('{'))
    return membersOf(json).map(([key, value]) => toRawHeader({ key, value: cellText(value) }));
  const listed = (json.startsWith('[') ? partsOf(json) : ['']).map((each) =>
    Object.fromEntries(
      each.startsWith('{') ? membersOf(each).map(([name, part]) => [name, cellText(part)]) : [],
    ),
  );
  const { data } = Headers.safeParse(listed);
  if (!data) failOnFile('Its headers cannot be read.', 'Write [{"key": "a", "value": "b"}] or {"a": "b"}.');
  return data.map(toRawHeader);
}

function parseSide(side: Side, fields: Map<string, string>): Typed | null {
  const json = fields.get(side) ?? 'null';
  const remark = (name: string): unknown =>
    fields.has(side + name) ? JSON.parse(fields.get(side + name) as string) : null;
  if (remark('Masked')) assertUnmasked(MASK, `The ${side}`);
  if (remark('Truncated')) failOnFile(`The ${side} was cut short when it was read.`, EXPORT_RAW);
  if (remark('Note') && remark('Format') === 'text' && json.includes('\ufffd'))
    failOnFile(`The ${side} lost bytes when it was read as text.`, EXPORT_RAW);
  const shownAs = ShownAs.parse(remark('Format')) ?? undefined;
  const text = shownAs && textIsJson({ format: shownAs }) ? json : cellText(json);
  return text === null ? null : { text, shownAs, undecoded: Boolean(remark('Error')) };
}

/** `{key, value, headers, partition}`, or a line of `messages --json`. */
export function parseRecord(text: string): TypedRecord {
  if (!/^\s*\{/.test(text) || !isJson(text))
    failOnFile('It is not a JSON object.', 'Write each record like {"key": "a", "value": {"b": 1}}.');
  const members = membersOf(text);
  const fields = new Map(members);
  if (fields.size < members.length) failOnFile('It names a field twice.', 'Remove one of them.');
  if (!fields.has('value')) failOnFile('It has no value.', 'Add one, or "value": null for a tombstone.');
  // Such a line says where the record was, not where it should go.
  const wasRead = fields.has('offset');
  const partition = NamedPartition.safeParse(JSON.parse((!wasRead && fields.get('partition')) || 'null'));
  if (!partition.success) failOnFile('Its partition is not a whole number.', 'Correct it, or leave it out.');
  const isUsed = (name: string) => /^((key|value)(Format)?|headers|partition)$/.test(name);
  return {
    key: parseSide('key', fields),
    value: parseSide('value', fields),
    headers: parseHeaders(fields.get('headers')),
    partition: partition.data ?? undefined,
    ignored: wasRead ? [] : [...fields.keys()].filter((name) => !isUsed(name)),
  };
}
