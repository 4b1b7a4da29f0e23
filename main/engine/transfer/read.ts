import { extname } from 'node:path';
import { fail } from '../../../shared/problem.ts';
import { decodeText, withoutFence } from '../clusters/user-files.ts';
import type { Rows } from './columns.ts';
import { readSheet } from './read-sheet.ts';

const SAVE_AS_CSV = 'In the spreadsheet program, save it as “CSV UTF-8”.';
const WORKBOOK = /^(504b0304|d0cf11e0)/;

/** The content decides, since a file may come on standard input or under any name. */
export async function readRows(bytes: Buffer, path: string | null): Promise<Rows> {
  if (WORKBOOK.test(bytes.toString('hex', 0, 4)))
    fail('bad-file', 'The file is a workbook or an archive, not CSV, JSON or YAML.', SAVE_AS_CSV);
  const lines = decodeText(bytes, 'windows-1252')
    .replace(/\r\r\n|\r\n?/g, '\n')
    .replace(/\cZ\s*$/, '');
  const text = withoutFence(lines);
  if (text.includes('\0'))
    fail('bad-file', 'The file is not text, or is UTF-16 with no byte order mark.', 'Save it as UTF-8.');
  if (text.trim() === '')
    fail('bad-file', 'The file is empty.', 'To get one to fill in: headwater export --format csv');

  const extension = extname(path ?? '').toLowerCase();
  const start = /^[ \t]*(?!#|\/\/)(\S.*)/m.exec(text)?.[1] ?? '';
  const looksLikeTree = /^([[{]|---|%YAML|- |["']?[^\s,;|]+["']?:(\s|$))/.test(start);
  const mustBeTree = /^\.(ya?ml|json|jsonl|ndjson)$/.test(extension) && looksLikeTree;
  const mayBeSheet = !mustBeTree && (!looksLikeTree || /^\.[ct]sv$/.test(extension));
  const rows =
    (mayBeSheet ? readSheet(text) : null) ??
    // Loaded late, since most commands never need a YAML parser.
    (looksLikeTree ? (await import('./read-tree.ts')).readTree(text) : null);
  if (!rows) {
    fail(
      'bad-file',
      'The file has no header row with a column that names the entities.',
      'Start it with a row such as: entity,owner,description,tags. That column may also be called Topic, Name or Term.',
    );
  }
  return rows;
}
