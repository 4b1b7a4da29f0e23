import type { MetadataFormat } from '../../../shared/contract/transfer.ts';
import { csvRow } from '../../../shared/csv.ts';
import { isMemberField } from '../../../shared/metadata/fields.ts';
import { printable } from '../../../shared/printable.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Store } from '../store/store.ts';
import { readHeaders } from './columns.ts';
import { cellText } from './read-sheet.ts';
import { COLUMNS, exportRecords, fitsTree, type ExportRecord, type Fits } from './records.ts';

const SECTIONS = { tags: 'tag', terms: 'term', rules: 'rule' };
/** Written even when empty, so that an export is also a form to fill in. */
const USUAL_COLUMNS = ['owner', 'description', 'tags'];

const fitsSheet: Fits = (text) =>
  fitsTree(text) && cellText(text) === text && text.isWellFormed() && !/[^\P{Cc}\n\t]/u.test(text);

/** Control characters are escaped, since the text may go to a terminal. */
const toJson = (value: unknown) => printable(JSON.stringify(value));

function listCell(names: string[]): string {
  const text = names.join(', ');
  return names.some((name) => /[,;|]/.test(name)) || text.startsWith('[') || !fitsSheet(text)
    ? toJson(names)
    : text;
}

/** Whether a header of that name would be read as a field of one's own, and as no other. */
function canBeHeader(field: string): boolean {
  const [, header] = readHeaders(['entity', field]).headers;
  const isPlain = /^[\p{L}\p{N}][\p{L}\p{N} ._-]*$/u.test(field) && !/pii|phi|pci|sensitive/.test(field);
  return isPlain && header?.meaning === null && header.label === field && !isMemberField(field);
}

function toCsv(records: ExportRecord[]): string {
  const names = new Set(records.flatMap(({ fields }) => [...fields.keys()]));
  const allowed = new Set([...names].filter(canBeHeader));
  const rows = records.map(({ entity, columns, fields }) => {
    const cells = new Map<string, string>([['entity', entity]]);
    for (const [name, value] of columns)
      cells.set(name, Array.isArray(value) ? listCell(value) : String(value));
    for (const [field, value] of fields)
      if (allowed.has(field) && typeof value === 'string' && fitsSheet(value)) cells.set(field, value);
    const rest = [...fields].filter(([field]) => !(allowed.has(field) && cells.has(field)));
    return rest.length > 0 ? cells.set('fields', toJson(Object.fromEntries(rest))) : cells;
  });
  const used = new Set([...USUAL_COLUMNS, ...rows.flatMap((cells) => [...cells.keys()])]);
  const header = [
    'entity',
    ...[...COLUMNS, ...[...allowed].sort(), 'fields'].filter((name) => used.has(name)),
  ];
  return [header, ...rows.map((cells) => header.map((name) => cells.get(name)))].map(csvRow).join('');
}

const toObject = ({ entity, columns, fields }: ExportRecord, name?: string) => ({
  ...(name === undefined ? { entity } : { name }),
  ...Object.fromEntries(
    COLUMNS.flatMap((column) => (columns.has(column) ? [[column, columns.get(column)]] : [])),
  ),
  ...(fields.size > 0 && { fields: Object.fromEntries(fields) }),
});

function toTree(records: ExportRecord[]) {
  const sectionOf = ({ kind, entity }: ExportRecord) =>
    Object.entries(SECTIONS).find(([, each]) => each === kind && !entity.includes('://'))?.[0] ?? 'entities';
  const sections = Map.groupBy(records, sectionOf);
  const nameIn = (section: string, { kind, entity }: ExportRecord) =>
    section === 'entities' ? undefined : entity.slice(kind.length + 1);
  return Object.fromEntries(
    [...Object.keys(SECTIONS), 'entities'].map((section) => [
      section,
      sections.get(section)?.map((record) => toObject(record, nameIn(section, record))) ?? [],
    ]),
  );
}

export async function writeMetadata(store: Store, via: Connection, format: MetadataFormat) {
  const records = exportRecords(store, via, format === 'csv' ? fitsSheet : fitsTree);
  const writers = {
    csv: () => toCsv(records),
    json: () => `${JSON.stringify(toTree(records), null, 2).split('\n').map(printable).join('\n')}\n`,
    jsonl: () => records.map((record) => `${toJson(toObject(record))}\n`).join(''),
    // Older parsers take `no` and `2026-01-01` for other types, unless they are quoted.
    yaml: async () => (await import('yaml')).stringify(toTree(records), { lineWidth: 0, compat: 'yaml-1.1' }),
  };
  return { text: await writers[format](), rows: records.length };
}
