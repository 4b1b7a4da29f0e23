// Debezium's column lists. Each entry is a pattern for `schema.table.column`, and the table's columns are not known here.
import type { EvidenceDetail } from '../../../shared/contract/lineage.ts';
import { childPath } from '../../../shared/metadata/field-paths.ts';
import { compile } from '../evidence/java-regex.ts';
import { isInside } from '../sensitivity/paths.ts';
import { first, hasSchemaEnvelope, listOf, type Config } from './config.ts';
import { land, type Reshape } from './reshape.ts';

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

/** The columns that `message.key.columns` gives a table. Null if it leaves the primary key. */
function chosenKey(config: Config, table: string): string[] | null {
  const patterns = (config['message.key.columns'] ?? '').split(';').flatMap((entry) => {
    const at = entry.lastIndexOf(':');
    const isFor = at > 0 && compile(`(?i)${entry.slice(0, at).trim()}`)?.matches(table);
    return isFor ? listOf(entry.slice(at + 1)) : [];
  });
  return patterns.length > 0 ? patterns : null;
}

/** A row's key columns go into the record's key, whatever the column lists and masks say. `after` are the transforms. */
export function changeKeys(config: Config, table: string, after: Reshape[]): EvidenceDetail {
  const landings = land(after, 'key.column');
  if (landings.length === 0 && !after.some((step) => step.kind === 'keep' && step.within === 'key'))
    return {};
  const chosen = chosenKey(config, table);
  const isNamed = chosen?.every((name) => /^\w+$/.test(name)) ?? false;
  const isAltered = after.some(
    (step) =>
      step.kind === 'unknown' ||
      ('within' in step && step.within === 'key') ||
      ('paths' in step ? step.paths : 'pairs' in step ? step.pairs.flat() : []).some((path) =>
        isInside(path, 'key'),
      ),
  );
  return {
    keyRoot: hasSchemaEnvelope(config, 'key') ? 'key.payload' : 'key',
    ...(chosen && { keyFields: isNamed ? chosen.join(',') : '*' }),
    ...(isAltered && { keyAltered: true }),
  };
}
