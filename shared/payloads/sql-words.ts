/** What every topic offers, with a word on each. */
export const SQL_COLUMNS = {
  key: 'The key, or a path into it',
  value: 'The value, or a path into it',
  headers: 'A header by its name',
  partition: 'The partition',
  offset: 'The offset',
  timestamp: 'ISO 8601 in UTC',
  timestamp_ms: 'Milliseconds since 1970',
  topic: "The topic's name",
  key_format: 'The decoder of the key',
  value_format: 'The decoder of the value',
  key_size: 'Bytes in the key',
  value_size: 'Bytes in the value',
} as const;
export type SqlColumn = keyof typeof SQL_COLUMNS;

export interface SqlFunction {
  name: string;
  /** `substr(text, start, length?)` */
  signature: string;
  kind: 'scalar' | 'aggregate' | 'window';
  minArgs: number;
  maxArgs: number;
}

// All that a query may call. What touches files, or makes a large value from nothing, is left out.
const SIGNATURES: Record<SqlFunction['kind'], string> = {
  aggregate: `count(x?) sum(x) total(x) avg(x) min(x, …) max(x, …) median(x) percentile(x, percent)
    percentile_cont(x, fraction) percentile_disc(x, fraction) group_concat(x, separator?) string_agg(x, separator)
    json_group_array(x) json_group_object(name, x)`,
  window: `row_number() rank() dense_rank() percent_rank() cume_dist() ntile(groups) lag(x, rows?, default?)
    lead(x, rows?, default?) first_value(x) last_value(x) nth_value(x, n)`,
  scalar: `any(condition) time_bucket(span, time) ago(span) now() epoch_ms(time) regexp_extract(text, pattern, group?)
    coalesce(x, y, …) ifnull(x, y) nullif(x, y) iif(condition, then, else?) typeof(x) random()
    length(text) octet_length(text) lower(text) upper(text) substr(text, start, length?) substring(text, start, length?)
    instr(text, part) replace(text, old, new) trim(text, characters?) ltrim(text, characters?) rtrim(text, characters?)
    concat(x, …) concat_ws(separator, x, …) printf(format, …) format(format, …) hex(x) unhex(digits) quote(x)
    char(code, …) unicode(text) unistr(text)
    abs(x) round(x, digits?) ceil(x) ceiling(x) floor(x) trunc(x) sign(x) mod(x, y) pow(x, y) power(x, y) sqrt(x)
    exp(x) ln(x) log(x, y?) log2(x) log10(x) pi() sin(x) cos(x) tan(x) asin(x) acos(x) atan(x) atan2(y, x) radians(x) degrees(x)
    date(time?, …) time(time?, …) datetime(time?, …) julianday(time?, …) unixepoch(time?, …) strftime(format, time?, …)
    timediff(a, b) json(json) json_valid(text) json_type(json, path?) json_array_length(json, path?)
    json_extract(json, path) json_array(…) json_object(…) json_quote(x)`,
};

export const SQL_FUNCTIONS = new Map<string, SqlFunction>();
for (const kind of ['aggregate', 'window', 'scalar'] as const) {
  for (const [signature, name = '', list = ''] of SIGNATURES[kind].matchAll(/(\w+)\(([^)]*)\)/g)) {
    const args = list ? list.split(', ') : [];
    const minArgs = args.filter((arg) => /\w$/.test(arg)).length;
    const maxArgs = args.includes('…') ? 100 : args.length;
    SQL_FUNCTIONS.set(name, { name, signature, kind, minArgs, maxArgs });
  }
}
