// Sorts the values of sampled payloads into columns, under paths that hold no data.
import { childPath, EACH } from '../../../shared/field-paths.ts';
import { isTooDeep } from '../formats/plain.ts';
import { collapseMaps, count, newTally, type Tally } from '../schemas/tally.ts';
import { isPlaceholder, wordsOf, type Column } from './detect/column.ts';
import { mayBePersonal } from './detect/judge.ts';
import { isNamedLikeMap, isNumberedField, isTelling, nameOfMember } from './member-names.ts';

/** A key, a value or a record's headers. */
export interface Part {
  structure: unknown;
  /** The type of each field that its schema declares, by path. */
  declared?: Map<string, string>;
}

const MAX_COLUMNS = 5000;
const MAX_VALUES = 100_000;
/** The tally looks no deeper. What lies below is searched as text. */
const MAX_DEPTH = 15;
/** Put before a key that is data. The tally takes whatever starts with a digit for data. */
const DATA = '0\0';
/** The only member of what stands for a string that holds JSON. */
const INNER = '\0json';

/** Numbers that a double would round stay as their digits. */
export function parseExactly(json: string): unknown {
  const exact = (_key: string, parsed: unknown, { source = '' }: { source?: string } = {}) =>
    typeof parsed === 'number' && /^\d{16,}$/.test(source) ? source : parsed;
  return JSON.parse(json.replace(/^\ufeff/, ''), /\d{16}/.test(json) ? exact : undefined);
}

function jsonWithin(text: string): unknown {
  if (!/^\s*(?:\{\s*"|\[\s*["{[\d])/.test(text) || isTooDeep(text)) return undefined;
  try {
    return parseExactly(text);
  } catch {
    return undefined;
  }
}

interface Place {
  /** From the payload's root, also through JSON in strings. */
  path: string;
  /** The string that it lies in, if any. */
  holder: string | null;
  name: string;
  parent: string;
  siblings: string[];
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

function memoized<T>(work: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key) as T;
  };
}

export class Columns {
  /** There were more places or values than are kept. */
  cut = false;
  readonly #columns = new Map<string, Omit<Column, 'values'> & { values: Set<string> }>();
  readonly #words = memoized(wordsOf);
  readonly #step = memoized((name) => `.${childPath('', name)}`);
  readonly #isPersonal = memoized(mayBePersonal);

  /** Takes all of one side at once, since only the whole sample tells a map from a record. */
  add(side: string, parts: Part[]): void {
    const tally = newTally();
    const opened = parts.map(({ structure, declared }) => this.#open(structure, side, '', declared, 0));
    for (const [index, structure] of opened.entries()) count(tally, structure, index);
    collapseMaps(tally);
    const root = { path: side, holder: null, name: '', parent: '', siblings: [] };
    for (const [index, structure] of opened.entries())
      this.#walk(structure, tally, root, parts[index]?.declared);
  }

  list(): Column[] {
    return [...this.#columns.values()].map((column) => ({ ...column, values: [...column.values] }));
  }

  /** Parses JSON in strings, and marks the keys that are known to be data. */
  #open(value: unknown, path: string, name: string, declared: Part['declared'], depth: number): unknown {
    if (typeof value === 'string') {
      const inner = depth < MAX_DEPTH - 1 ? jsonWithin(value) : undefined;
      return inner === undefined ? value : { [INNER]: this.#open(inner, path, name, undefined, depth + 1) };
    }
    if (!isObject(value)) return value;
    if (depth >= MAX_DEPTH) return JSON.stringify(value);
    if (Array.isArray(value))
      return value.map((each) => this.#open(each, path + EACH, name, declared, depth + 1));
    const isMap = declared?.get(path)?.includes('map<') || isNamedLikeMap(name, value);
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => {
        const named = path + this.#step(key);
        const isData = !declared?.has(named) && (isMap || this.#isPersonal(key));
        const inner = this.#open(member, isData ? path + EACH : named, this.#words(key), declared, depth + 1);
        return [isData ? DATA + key : key, inner];
      }),
    );
  }

  #walk(value: unknown, tally: Tally | undefined, place: Place, declared: Part['declared']): void {
    if (typeof value === 'string' || typeof value === 'number') return this.#keep(place, String(value));
    if (!isObject(value)) return;
    const each = { ...place, path: place.path + EACH };
    if (Array.isArray(value)) {
      for (const element of value) this.#walk(element, tally?.each, each, declared);
      return;
    }
    if (INNER in value) {
      const inside = { ...place, holder: place.holder ?? place.path };
      return this.#walk(value[INNER], tally?.members.get(INNER) ?? tally?.each, inside, undefined);
    }
    const siblings = Object.keys(value).map(this.#words);
    for (const [key, member] of Object.entries(value)) {
      const path = place.path + this.#step(key);
      const below = tally?.members.get(key) ?? tally?.each;
      if (tally?.members.has(key) || declared?.has(path) || isNumberedField(key)) {
        const name = nameOfMember(this.#words(key), place.name, value);
        this.#walk(
          member,
          below,
          { path, holder: place.holder, name, parent: place.name, siblings },
          declared,
        );
        continue;
      }
      const text = key.startsWith(DATA) ? key.slice(DATA.length) : key;
      this.#keep({ ...place, name: '', parent: '' }, text, true);
      // The keys of a map of attributes still say what their values are.
      const isLabel = !this.#isPersonal(text) && isTelling(this.#words(text));
      this.#walk(member, below, { ...each, name: isLabel ? this.#words(text) : place.name }, declared);
    }
  }

  #keep({ path, holder, name, parent, siblings }: Place, written: string, isKey = false): void {
    const value = written.trim();
    if (isPlaceholder(value)) return;
    const id = `${path}\0${holder}\0${isKey}\0${name}`;
    let column = this.#columns.get(id);
    if (!column) {
      this.cut ||= this.#columns.size >= MAX_COLUMNS;
      if (this.#columns.size >= MAX_COLUMNS) return;
      const inJson = holder === null ? null : { json: path.slice(holder.length).replace(/^\./, '') };
      column = {
        field: holder ?? path,
        within: isKey ? 'keys' : inJson,
        name,
        parent,
        siblings,
        values: new Set(),
      };
      this.#columns.set(id, column);
    }
    if (column.values.size < MAX_VALUES) column.values.add(value);
    else this.cut = true;
  }
}
