/** What one place in the sampled payloads held. It keeps names and kinds, never a value. */
export interface Tally {
  /** For each kind of value, `null` too, the number of the record each time that it was met. */
  kinds: Map<string, number[]>;
  members: Map<string, Tally>;
  each?: Tally;
}

const MAX_DEPTH = 16;
const MAX_ELEMENTS = 100;
const MAX_KEYS = 1000;
const MANY_KEYS = 300;

export const newTally = (): Tally => ({ kinds: new Map(), members: new Map() });
export const metAt = (tally: Tally): number[] => [...tally.kinds.values()].flat();

/** CSV and XML have only text, so its look decides. */
function kindOfText(text: string): string {
  if (text === '') return 'null';
  if (/^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/.test(text)) return 'number';
  return /^(true|false)$/i.test(text) ? 'boolean' : 'string';
}

function child({ members }: Tally, name: string): Tally {
  const member = members.get(name) ?? newTally();
  members.set(name, member);
  return member;
}

export function count(tally: Tally, value: unknown, record: number, untyped = false, depth = 0): void {
  const plain = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  const kind = untyped && typeof value === 'string' ? kindOfText(value) : plain;
  const met = tally.kinds.get(kind) ?? [];
  met.push(record);
  tally.kinds.set(kind, met);
  if (depth === MAX_DEPTH) return;
  if (Array.isArray(value)) {
    for (const element of value.slice(0, MAX_ELEMENTS))
      count((tally.each ??= newTally()), element, record, untyped, depth + 1);
  } else if (kind === 'object') {
    for (const [name, member] of Object.entries(value as object).slice(0, MAX_KEYS))
      count(child(tally, name), member, record, untyped, depth + 1);
  }
}

function merge(into: Tally, from: Tally): void {
  for (const [kind, met] of from.kinds) {
    const all = into.kinds.get(kind) ?? [];
    for (const record of met) all.push(record);
    into.kinds.set(kind, all);
  }
  for (const [name, member] of from.members) merge(child(into, name), member);
  if (from.each) merge((into.each ??= newTally()), from.each);
}

/** An address, a number, a date, an id or a URL. `@type`, `line2` and `iso8601` are names. */
const LIKE_DATA = [/.@/, /^[+-]?\d/, /\d{5}/, /[-:#/ ]\d+$/, /\d\D+\d+\D+\d/, /:\/\/|^\//, /^.{65}/s];
export const isLikeData = (name: string) => LIKE_DATA.some((pattern) => pattern.test(name));

/** The keys of an object that are data, not the names of fields. */
function dataKeys({ kinds, members }: Tally): string[] {
  const objects = kinds.get('object')?.length ?? 0;
  const names = [...members.keys()];
  const likeData = names.filter(isLikeData);
  const counts = new Map([...members].map(([name, member]) => [name, metAt(member).length]));
  const times = (name: string) => counts.get(name) ?? 0;
  const rare = names.filter((name) => times(name) < objects / 2);
  const isUniform =
    new Set([...members.values()].flatMap((each) => [...each.kinds.keys()]).filter((kind) => kind !== 'null'))
      .size <= 1;
  const neverRepeat = objects >= 3 && rare.length >= 3 && rare.every((name) => times(name) === 1);
  if (likeData.length * 2 > names.length) return names;
  if (rare.length === names.length && isUniform && (neverRepeat || names.length >= 8)) return names;
  const scattered = rare.length > MANY_KEYS || (neverRepeat && rare.length >= Math.max(10, objects / 2));
  return scattered ? [...new Set([...likeData, ...rare])] : likeData;
}

/** Moves whatever lies under a key that is data into `each`, so that the key is forgotten. */
export function collapseMaps(tally: Tally): void {
  const data = new Set(dataKeys(tally));
  for (const [name, member] of tally.members) {
    if (!data.has(name)) continue;
    merge((tally.each ??= newTally()), member);
    tally.members.delete(name);
  }
  for (const member of tally.members.values()) collapseMaps(member);
  if (tally.each) collapseMaps(tally.each);
}
