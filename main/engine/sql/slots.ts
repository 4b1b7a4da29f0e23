import type { Payload } from '../../../shared/contract/payload.ts';
import { jsonOf, textIsJson } from '../../../shared/payloads/payload.ts';
import type { SqlColumn } from '../../../shared/payloads/sql-words.ts';
import type { RecordView } from '../messages/view.ts';
import { isPlainString, Mark, shortNumber, skim } from './skim.ts';
import type { Step } from './syntax.ts';
import { elementsReader, pathReader, readText, type Reading, type SqlValue } from './values.ts';

/** One thing that SQLite is told about each record. */
export interface Slot {
  /** Its name in the generated SQL. */
  name: string;
  column: SqlColumn;
  steps: Step[];
  reading: Reading;
  /** What to read from each element that the steps lead to. */
  parts?: { steps: Step[]; reading: Reading }[];
}

type SlotReader = (record: RecordView) => SqlValue;

const sizeOf = (bytes: Buffer | null) => (bytes === null ? null : BigInt(bytes.length));
const textOf = ({ format, text }: Payload) => (format === 'absent' ? null : text);

const PLAIN: Record<Exclude<SqlColumn, 'key' | 'value' | 'headers'>, SlotReader> = {
  topic: (record) => record.topic,
  partition: ({ raw }) => BigInt(raw.partition),
  offset: ({ raw }) => raw.offset,
  timestamp: (record) => record.timestamp,
  timestamp_ms: ({ raw }) => (raw.timestampMs === -1n ? null : raw.timestampMs),
  key_format: (record) => record.payload('key').format,
  value_format: (record) => record.payload('value').format,
  key_size: ({ raw }) => sizeOf(raw.key),
  value_size: ({ raw }) => sizeOf(raw.value),
};

/** Of repeated headers the last counts, as in Kafka's own `lastHeader`. A name may have dots in it. */
function headerReader(name: string, reading: Reading): SlotReader {
  return (record) => {
    const header = record.headers().findLast(({ key }) => key.text === name);
    const text = header ? textOf(header.value) : null;
    return text === null ? null : readText(text, reading);
  };
}

function slotReader({ column, steps, reading, parts }: Slot): SlotReader {
  if (column !== 'key' && column !== 'value' && column !== 'headers') return PLAIN[column];
  const read = parts ? elementsReader(steps, parts) : pathReader(steps, reading);
  if (column === 'headers') {
    if (typeof steps[0] === 'string') return headerReader(steps.join('.'), reading);
    return (record) => {
      const list = record.headers().map(({ key, value }) => ({ key: key.text, value: textOf(value) }));
      return read(list, JSON.stringify(list), false);
    };
  }
  return (record) => {
    const payload = record.payload(column);
    const typed = textIsJson(payload);
    if (steps.length === 0 && (!typed || payload.truncated))
      return payload.format === 'absent' ? null : readText(payload.text, reading);
    const json = jsonOf(payload);
    return json === null ? null : read(record.parsed(column), json, typed);
  };
}

/** The start of a path that skimming can follow. */
function fixedSteps({ steps }: Slot): (string | number)[] {
  const isFixed = (step: Step) =>
    typeof step === 'string' ? step.isWellFormed() : step !== null && step >= 0;
  const loose = steps.findIndex((step) => !isFixed(step));
  return steps.slice(0, loose < 0 ? undefined : loose) as (string | number)[];
}

function skimmedReader(slot: Slot, root: Mark): (bytes: Buffer) => SqlValue {
  const { reading, parts } = slot;
  const fixed = fixedSteps(slot);
  const mark = root.below(fixed);
  const rest = slot.steps.slice(fixed.length);
  const read = parts ? elementsReader(rest, parts) : pathReader(rest, reading);
  const asJson = reading === 'identity' || reading === 'written';
  return (bytes) => {
    if (mark.start < 0) return null;
    const number = rest.length === 0 && reading !== 'written' ? shortNumber(bytes, mark) : undefined;
    if (number !== undefined) return asJson ? null : number;
    if (isPlainString(bytes, mark))
      return asJson ? null : read(bytes.toString('latin1', mark.start + 1, mark.end - 1), '', true);
    const json = bytes.toString('utf8', mark.start, mark.end);
    return read(JSON.parse(json), json, true);
  };
}

/** Makes a function that gives the slots of records, row after row. */
export function rowsReader(slots: Slot[]): (records: RecordView[]) => SqlValue[] {
  const ofValue = slots.filter(({ column }) => column === 'value');
  const root = ofValue.length > 0 && ofValue.every((slot) => fixedSteps(slot).length > 0) ? new Mark() : null;
  const readers = slots.map((slot) => ({
    decoded: slotReader(slot),
    skimmed: root && slot.column === 'value' ? skimmedReader(slot, root) : null,
  }));
  return (records) => {
    const cells: SqlValue[] = [];
    for (const record of records) {
      const plain = root && record.plainValue;
      const bytes = plain && skim(plain, root) ? plain : null;
      for (const { decoded, skimmed } of readers)
        cells.push(bytes && skimmed ? skimmed(bytes) : decoded(record));
    }
    return cells;
  };
}
