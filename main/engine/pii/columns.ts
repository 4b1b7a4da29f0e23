// Sorts the values of sampled payloads into columns, under paths that hold no data.
import { childPath, EACH } from '../../../shared/metadata/field-paths.ts';
import { collapseMaps, count, newTally, type Tally } from '../schemas/tally.ts';
import { isPlaceholder, wordsOf, type Column, type Wrapping } from './detect/column.ts';
import { mayBePersonal } from './detect/judge.ts';
import { isLoginOf, isNamedLikeMap, isNumberedField, isTelling, nameOfMember } from './member-names.ts';
import { base64Within, jsonWithin, labelledWithin } from './within-text.ts';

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
/** The only member of what stands for a string that holds more. */
const INNER = { JSON: '\0json', base64: '\0base64' };
const WRAPPINGS = ['JSON', 'base64'] as const;

interface Place {
  /** From the payload's root, also through JSON in strings. */
  path: string;
  /** The string that it lies in, if any. */
  holder: { path: string; wrapping: Wrapping } | null;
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

  /** Opens JSON and base64 in strings, and marks the keys that are known to be data. */
  #open(value: unknown, path: string, name: string, declared: Part['declared'], depth: number): unknown {
    if (typeof value === 'string') {
      if (depth >= MAX_DEPTH - 1) return value;
      const json = jsonWithin(value);
      const inner = json ?? base64Within(value);
      if (inner === undefined) return value;
      return { [json ? INNER.JSON : INNER.base64]: this.#open(inner, path, name, undefined, depth + 1) };
    }
    if (!isObject(value)) return value;
    if (depth >= MAX_DEPTH) return JSON.stringify(value);
    if (Array.isArray(value))
      return value.map((each) => this.#open(each, path + EACH, name, declared, depth + 1));
    const isMap = declared?.get(path)?.includes('map<') || isNamedLikeMap(name, value);
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => {
        const named = path + this.#step(key);
        const isData = !declared?.has(named) && (isMap || this.#isPersonal(key) || isLoginOf(key, member));
        const inner = this.#open(member, isData ? path + EACH : named, this.#words(key), declared, depth + 1);
        return [isData ? DATA + key : key, inner];
      }),
    );
  }

  #walk(value: unknown, tally: Tally | undefined, place: Place, declared: Part['declared']): void {
    if (typeof value === 'string') this.#keepLabelled(place, value);
    if (typeof value === 'string' || typeof value === 'number') return this.#keep(place, String(value));
    if (!isObject(value)) return;
    const each = { ...place, path: place.path + EACH };
    if (Array.isArray(value)) {
      for (const element of value) this.#walk(element, tally?.each, each, declared);
      return;
    }
    const wrapping = WRAPPINGS.find((kind) => INNER[kind] in value);
    if (wrapping) {
      const inside = { ...place, holder: place.holder ?? { path: place.path, wrapping } };
      const inner = INNER[wrapping];
      return this.#walk(value[inner], tally?.members.get(inner) ?? tally?.each, inside, undefined);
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

  /** A label may be data, so it says what its value is and goes into no path. */
  #keepLabelled({ path, holder }: Place, text: string): void {
    for (const { label, value } of labelledWithin(text)) {
      const name = this.#words(label);
      if (!isTelling(name)) continue;
      const labelled = { path: holder?.path ?? path, wrapping: 'label' } as const;
      this.#keep({ path, holder: labelled, name, parent: '', siblings: [] }, value);
    }
  }

  #keep({ path, holder, name, parent, siblings }: Place, written: string, isKey = false): void {
    const value = written.trim();
    if (isPlaceholder(value)) return;
    const id = `${path}\0${holder?.path}\0${holder?.wrapping}\0${isKey}\0${name}`;
    let column = this.#columns.get(id);
    if (!column) {
      this.cut ||= this.#columns.size >= MAX_COLUMNS;
      if (this.#columns.size >= MAX_COLUMNS) return;
      const inside = holder && {
        wrapping: holder.wrapping,
        path: path.slice(holder.path.length).replace(/^\./, ''),
      };
      column = {
        field: holder?.path ?? path,
        within: isKey ? 'keys' : inside,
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
