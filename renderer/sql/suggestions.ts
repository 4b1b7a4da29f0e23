import { sqlName, sqlPath } from '../../shared/payloads/sql-paths.ts';
import { SQL_COLUMNS, SQL_FUNCTIONS } from '../../shared/payloads/sql-words.ts';

export interface Suggestion {
  label: string;
  type: 'topic' | 'field' | 'column' | 'function' | 'keyword';
  detail?: string;
  apply?: string;
  boost?: number;
}

export interface Catalog {
  topics(): Promise<string[]>;
  /** With paths as the catalog spells them. `wait` for a sample if there is none yet. */
  fields(topic: string, wait: boolean): Promise<{ path: string; type: string }[]>;
}

const CONDITION_WORDS =
  'AND,OR,NOT,IN,LIKE,GLOB,REGEXP,BETWEEN,IS NULL,IS NOT NULL,TRUE,FALSE,CASE,WHEN,THEN,ELSE,END';
const QUERY_WORDS =
  'SELECT,DISTINCT,FROM,WHERE,GROUP BY,HAVING,ORDER BY,DESC,LIMIT,AS,JOIN,LEFT JOIN,ON,UNION ALL,WITH';
const TOPIC = /\b(?:from|join)\s+(?:"([^"]+)"|([\w.-]+))/gi;
const TOPIC_SO_FAR = /\b(?:from|join)\s+("?)([\w.-]*)$/i;
const PATH_SO_FAR = /\b(?:key|value|headers)(?:\.(?:\w+|"[^"]*")|\[[-\d*]*\])*(?:\.(?:"[^"]*)?)?$/i;
const CLOSED = /'[^']*'|"[^"]*"|--[^\n]*\n|\/\*[^]*?\*\//g;

/** `value.items[].a%2Eb` as SQL spells it. */
export function pathInSql(path: string): string {
  const [side, ...steps] = path.match(/\[\]|[^.[\]]+/g) ?? [];
  return sqlPath(
    side as 'value',
    steps.map((step) => (step === '[]' ? null : decodeURIComponent(step))),
  );
}

/**
 * What may be written at a position, and where the text that it replaces begins.
 * With `topic`, the text is a condition on that topic. Without it, it is a query.
 */
export async function suggest(
  text: string,
  position: number,
  catalog: Catalog,
  topic?: string,
): Promise<{ from: number; options: Suggestion[] } | null> {
  const before = text.slice(Math.max(0, position - 2000), position);
  if (/'|--|\/\*/.test(text.slice(0, position).replace(CLOSED, ''))) return null;
  const [naming, quote = '', begun = ''] = (topic === undefined && TOPIC_SO_FAR.exec(before)) || [];
  if (naming) {
    const options = (await catalog.topics()).map((name): Suggestion => ({
      label: name,
      type: 'topic',
      apply: quote ? (text[position] === '"' ? name : `${name}"`) : sqlName(name),
      boost: name.startsWith('_') ? -50 : 0,
    }));
    return { from: position - begun.length, options };
  }

  const topics =
    topic === undefined ? [...text.matchAll(TOPIC)].map(([, quoted, bare]) => quoted ?? bare ?? '') : [topic];
  const path = PATH_SO_FAR.exec(before)?.[0] ?? '';
  const inPath = /[.[]/.test(path);
  const known = (await Promise.all([...new Set(topics)].map((name) => catalog.fields(name, inPath)))).flat();
  const paths = new Map(known.map(({ path, type }) => [pathInSql(path), type]));
  const fields = [...paths].flatMap(([label, detail]): Suggestion[] =>
    Object.hasOwn(SQL_COLUMNS, label) ? [] : [{ label, detail, type: 'field', boost: 1 }],
  );
  if (inPath) {
    // The editor closes a quote as it is opened, and the suggestion brings its own.
    const inQuotes = path.split('"').length % 2 === 0 && text[position] === '"';
    const options = inQuotes
      ? fields.map((each) => ({ ...each, apply: each.label.replace(/"$/, '') }))
      : fields;
    return { from: position - path.length, options };
  }

  const functions = [...SQL_FUNCTIONS.values()].filter(
    ({ kind }) => topic === undefined || kind === 'scalar',
  );
  const words = topic === undefined ? `${QUERY_WORDS},${CONDITION_WORDS}` : CONDITION_WORDS;
  const options: Suggestion[] = [
    ...fields,
    ...Object.entries(SQL_COLUMNS).map(([label, detail]) => ({
      label,
      detail,
      type: 'column' as const,
      boost: 2,
    })),
    ...words.split(',').map((label) => ({ label, type: 'keyword' as const })),
    ...functions.map(({ name, signature }) => ({
      label: name,
      detail: signature.slice(name.length),
      type: 'function' as const,
      boost: -1,
    })),
  ];
  return { from: position - (/\w*$/.exec(before)?.[0].length ?? 0), options };
}
