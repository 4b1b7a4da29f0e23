// Where in one record an id stands. Only paths leave this file, never a value.
import type { Message } from '../../../../shared/contract/messages.ts';
import type { Payload } from '../../../../shared/contract/payload.ts';
import { childPath, EACH } from '../../../../shared/metadata/field-paths.ts';
import { eachToken, resolveEscapes } from '../../../../shared/payloads/json-text.ts';
import { jsonOf } from '../../../../shared/payloads/payload.ts';
import { foldCase } from '../../messages/contains.ts';
import { isLikeData } from '../../schemas/tally.ts';

/**
 * `bytes` is a match in a payload that has no readable form. `case` is set apart, since in another letter case a mail
 * address is the same person's, and a Base64 id is not.
 */
export type Match = 'whole' | 'text' | 'case' | 'bytes';

export interface Occurrence {
  path: string;
  match: Match;
}

/** Scripts that write no space between words have no such boundary. */
const WORD = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]/u;
const joins = (a = '', b = '') => WORD.test(a) && WORD.test(b);

const holds = (text: string, id: string) => foldCase(text).includes(foldCase(id));

/** `jo.ana@example.com` and `ana@example.com.au` are other people's addresses. */
const isInLongerAddress = (text: string, start: number, end: number) =>
  (/[._+-]/.test(text[start - 1] ?? '') && WORD.test(text[start - 2] ?? '')) ||
  (text[end] === '.' && WORD.test(text[end + 1] ?? ''));

function exactMatchIn(text: string, id: string): Match | null {
  if (text.trim() === id) return 'whole';
  const isAddress = id.indexOf('@') > 0;
  for (let at = text.indexOf(id); at >= 0; at = text.indexOf(id, at + 1)) {
    const end = at + id.length;
    if (joins(text[at - 1], id[0]) || joins(id.at(-1), text[end])) continue;
    if (!isAddress || !isInLongerAddress(text, at, end)) return 'text';
  }
  return null;
}

/** Null also where it is only part of a longer word or number: `c-42` is not in `c-421`. */
export const matchIn = (text: string, id: string): Match | null =>
  exactMatchIn(text, id) ?? (exactMatchIn(foldCase(text), foldCase(id)) && 'case');

/** `maps` has the paths, ending in `[]`, that are known to stand for each entry of a map or a list. */
export function occurrencesIn({ key, value, headers }: Message, id: string, maps: Set<string>): Occurrence[] {
  const found = new Map<string, Occurrence>();
  const add = (path: string, match: Match | null) => match && found.set(`${match} ${path}`, { path, match });

  /** A map's keys are someone's data, and so no part of a path. */
  function member(parent: string, name: string): string {
    const isData = holds(name, id) || maps.has(parent + EACH) || isLikeData(name);
    const path = isData ? parent + EACH : childPath(parent, name);
    add(path, matchIn(name, id));
    return path;
  }

  function inJson(json: string, root: string): void {
    const open: { path: string; isObject: boolean }[] = [];
    let [path, isName] = [root, false];
    eachToken(json, (kind, start, end) => {
      const token = json.slice(start, end);
      const parent = open.at(-1);
      if (kind === 'string') {
        const text = resolveEscapes(token.slice(1, -1));
        if (isName && parent) path = member(parent.path, text);
        else add(path, matchIn(text, id));
      } else if (kind === 'number') add(path, token === id ? 'whole' : null);
      else if (token === '{' || token === '[') open.push({ path, isObject: token === '{' });
      else if (token === '}' || token === ']') open.pop();
      const inside = open.at(-1);
      isName = (token === '{' || token === ',') && inside?.isObject === true;
      if (inside && !inside.isObject) path = inside.path + EACH;
    });
  }

  function inPayload(payload: Payload, root: string): void {
    const json = jsonOf(payload);
    if (json !== null) inJson(json, root);
    else if (payload.format !== 'hex') add(root, matchIn(payload.text, id));
    else if (payload.text.toLowerCase() === id.toLowerCase()) add(root, 'whole');
    else if (holds(Buffer.from(payload.text, 'hex').toString(), id)) add(root, 'bytes');
  }

  inPayload(key, 'key');
  inPayload(value, 'value');
  for (const header of headers) inPayload(header.value, member('headers', header.key.text));
  if (found.size > 0) return [...found.values()];

  // The scanner saw it, so it is in bytes that a guessed format, or a cut, does not show.
  const sides = [
    ['value', value],
    ['key', key],
  ] as const;
  const isShown = [key, value, ...headers.map((header) => header.value)].some(({ text }) => holds(text, id));
  const [hidden] = sides.find(([, { guessed, truncated }]) => truncated || (guessed && !isShown)) ?? [];
  return hidden ? [{ path: hidden, match: 'bytes' }] : [];
}
