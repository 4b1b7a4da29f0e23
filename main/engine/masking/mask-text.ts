// The text of CSV and XML, brought in line with their masked fields.
import { MASK } from '../../../shared/payloads/payload.ts';
import { eachToken } from '../../../shared/payloads/json-text.ts';

function cellsOf(fields: string): string[] {
  const cells: string[] = [];
  let afterColon = false;
  eachToken(fields, (_kind, start, end) => {
    if (afterColon) cells.push(JSON.parse(fields.slice(start, end)) as string);
    afterColon = fields[start] === ':';
  });
  return cells;
}

/** Replaces the masked cells where they stand. Null if the fields do not spell this text. */
export function maskCsv(text: string, fields: string, maskedFields: string): string | null {
  const [cells, masked] = [cellsOf(fields), cellsOf(maskedFields)];
  if (cells.length !== masked.length) return null;
  let at = text.startsWith('\ufeff') ? 1 : 0;
  let result = text.slice(0, at);
  for (const [index, cell] of cells.entries()) {
    const written = text[at] === '"' ? `"${cell.replaceAll('"', '""')}"` : cell;
    if (!text.startsWith(written, at)) return null;
    at += written.length;
    const separator = text.startsWith('\r\n', at) ? '\r\n' : text.charAt(at);
    at += separator.length;
    result += (masked[index] === cell ? written : MASK) + separator;
  }
  return at === text.length ? result : null;
}

type Node = string | Node[] | { [name: string]: Node };

const escape = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

function element([name, node]: [string, Node]): string {
  if (typeof node === 'string') return name === '#text' ? escape(node) : `<${name}>${escape(node)}</${name}>`;
  if (Array.isArray(node)) return node.map((each) => element([name, each])).join('');
  const members = Object.entries(node);
  const attributes = members.flatMap(([key, value]) =>
    key.startsWith('@') ? ` ${key.slice(1)}="${escape(value as string)}"` : [],
  );
  const children = members.filter(([key]) => !key.startsWith('@')).map(element);
  return `<${name}${attributes.join('')}>${children.join('')}</${name}>`;
}

/** Written afresh from the fields, so that it can hold nothing that they do not, such as a comment. */
export const xmlOf = (maskedFields: string): string =>
  Object.entries(JSON.parse(maskedFields) as Record<string, Node>)
    .map(element)
    .join('');
