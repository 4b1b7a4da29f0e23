// Debezium's column lists. Each entry is a pattern for `schema.table.column`, and the table's columns are not known here.
import { childPath } from '../../../shared/field-paths.ts';
import { compile } from '../evidence/java-regex.ts';
import { first, listOf, type Config } from './config.ts';
import type { Reshape } from './reshape.ts';

const ENDS_IN_NAMES = /\.(\w+|\((\?:)?\w+(\|\w+)*\))\$?$/;
/** Only a pattern for every column matches this one. */
const ANY_COLUMN = '\u0001';

/** Null where a pattern such as `public\.users\.secret_.*` leaves it open. */
function columnsOf(patterns: string | undefined, table: string): string[] | 'all' | null {
  const columns = new Set<string>();
  for (const pattern of listOf(patterns)) {
    const compiled = compile(`(?i)${pattern}`);
    if (compiled?.matches(`${table}.${ANY_COLUMN}`)) return 'all';
    const ending = ENDS_IN_NAMES.exec(pattern)?.[1];
    if (compiled && ending) {
      for (const [name] of ending.matchAll(/\w+/g))
        if (compiled.matches(`${table}.${name}`)) columns.add(name);
      continue;
    }
    const start = pattern.includes('|')
      ? ''
      : (/^[\w.]*(?![*+?{])/.exec(pattern.replaceAll('\\.', '.').toLowerCase())?.[0] ?? '');
    const prefix = `${table.toLowerCase()}.`;
    if (prefix.startsWith(start) || start.startsWith(prefix)) return null;
  }
  return [...columns].map((name) => childPath('', name));
}

/** From a table's columns to the change records of a Debezium source. */
export function changeRecords(config: Config, table: string): Reshape[] {
  const [reshapes, open]: [Reshape[], Reshape[]] = [[], []];
  const masks = Object.keys(config).filter((key) => /^column\.mask\.(with\.\d+\.chars|hash\..+)$/.test(key));
  const lists = [
    'column.include.list',
    'column.whitelist',
    'column.exclude.list',
    'column.blacklist',
    ...masks,
  ];
  for (const key of lists.filter((each) => first(config, each))) {
    const columns = columnsOf(config[key], table);
    const paths = columns === 'all' ? [''] : columns;
    if (paths === null) open.push({ kind: 'unknown', name: key });
    else if (/include|white/.test(key)) reshapes.push({ kind: 'keep', within: '', paths, rest: 'dropped' });
    else reshapes.push({ kind: masks.includes(key) && columns !== 'all' ? 'mask' : 'drop', paths });
  }
  return [
    ...reshapes,
    ...open,
    { kind: 'move', pairs: [['', 'value.before']] },
    { kind: 'copy', pairs: [['value.before', 'value.after']] },
  ];
}
