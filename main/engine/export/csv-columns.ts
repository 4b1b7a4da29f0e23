import type { Message } from '../../../shared/contract/messages.ts';
import type { Payload } from '../../../shared/contract/payload.ts';
import { jsonOf, MASK, textIsJson } from '../../../shared/payloads/payload.ts';
import type { CsvCell } from '../../../shared/csv.ts';
import { fieldName } from '../../../shared/metadata/field-paths.ts';
import { compactJson } from '../../../shared/payloads/json-text.ts';
import { fail } from '../../../shared/problem.ts';
import { cellText } from '../../../shared/payloads/sql-rows.ts';
import { membersOf, partsOf } from '../produce/json-parts.ts';

type Row = Message & { topic?: string };
/** A name, an index, or null for every element. */
type Step = string | number | null;

const DEFAULT_COLUMNS = ['key', 'value', 'headers'];

function whole(payload: Payload): CsvCell {
  const { format, text, truncated } = payload;
  if (format === 'absent') return null;
  if (format === 'hex') return `0x${text}`;
  return textIsJson(payload) && !truncated ? cellText(compactJson(text)) : text;
}

/** With `lone`, as in XML, what is not repeated counts as a list of one. */
function descend(json: string, step: Step, lone: boolean): string[] {
  if (json === JSON.stringify(MASK)) return [json];
  if (json.startsWith('[')) {
    const elements = partsOf(json);
    if (typeof step === 'string') return [];
    return step === null ? elements : elements.slice(step, step + 1);
  }
  if (lone && (step === null || step === 0)) return [json];
  const members = json.startsWith('{') ? membersOf(json) : [];
  // Of repeated names the last counts, as in SQL and jq.
  return (step === null ? members : members.filter(([name]) => name === step).slice(-1)).map(
    ([, value]) => value,
  );
}

function pick(payload: Payload, steps: Step[]): CsvCell {
  const json = payload.truncated ? null : jsonOf(payload);
  if (json === null) return payload.masked ? MASK : null;
  const lone = !textIsJson(payload);
  const found = steps.reduce(
    (values, step) => values.flatMap((each) => descend(each, step, lone)),
    [json.trim()],
  );
  if (found.length === 0) return null;
  return cellText(compactJson(steps.includes(null) ? `[${found.join(',')}]` : (found[0] as string)));
}

/** A path as SQL spells it (`value."a.b"[0]`), or as a field's id does (`value.a%2Eb`). */
const stepsOf = (path: string): Step[] =>
  [...path.matchAll(/"((?:[^"]|"")*)"|\[(\d*)\]|[^.[]+/g)].map(([bare, quoted, index]) => {
    if (index !== undefined) return index === '' ? null : Number(index);
    return quoted?.replaceAll('""', '"') ?? fieldName(bare);
  });

function cellReader(path: string): (row: Row) => CsvCell {
  const [side, ...steps] = stepsOf(path);
  if (side === 'key' || side === 'value')
    return (row) => (steps.length === 0 ? whole(row[side]) : pick(row[side], steps));
  if (side !== 'headers')
    fail(
      'bad-input',
      `There is no column ${path}.`,
      `Start it with key, value or headers, such as value.${path}.`,
    );
  if (steps.length > 0) {
    return ({ headers }) => {
      const header = headers.findLast(({ key }) => key.text === steps.join('.'));
      return header && whole(header.value);
    };
  }
  return ({ headers }) =>
    headers.length === 0
      ? null
      : JSON.stringify(headers.map(({ key, value }) => ({ key: whole(key), value: whole(value) })));
}

/** A record's place and time always come first. */
export function csvColumns(chosen: string[] | undefined, withTopic: boolean) {
  const fixed = [...(withTopic ? (['topic'] as const) : []), 'partition', 'offset', 'timestamp'] as const;
  const paths = (chosen?.length ? chosen : DEFAULT_COLUMNS).filter(
    (path) => !fixed.some((name) => name === path),
  );
  const readers = paths.map(cellReader);
  const entered = (['key', 'value'] as const).filter((side) =>
    paths.map(stepsOf).some((steps) => steps[0] === side && steps.length > 1),
  );
  return {
    names: [...fixed, ...paths],
    /** Whether a cell is empty only because its payload could not be decoded. */
    isBlind: (row: Row): boolean => entered.some((side) => row[side].error !== undefined),
    cellsOf: (row: Row): CsvCell[] => [
      ...fixed.map((name) => row[name]),
      ...readers.map((read) => read(row)),
    ],
  };
}
