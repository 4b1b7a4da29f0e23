// Finds values in valid JSON as they are written, since parsing loses a number's digits.

import type { Step } from './syntax.ts';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;

const opens = (code: number) => (code | 0x20) === 0x7b;
const closes = (code: number) => (code | 0x20) === 0x7d;

function skipSpace(json: string, at: number): number {
  while (json.charCodeAt(at) <= 0x20 || json.charCodeAt(at) === 0xfeff) at++;
  return at;
}

function endOfValue(json: string, start: number): number {
  let at = start;
  const first = json.charCodeAt(at);
  if (first !== QUOTE && !opens(first)) {
    for (let code = first; code > 0x20 && code !== COMMA && !closes(code);) code = json.charCodeAt(++at);
    return at;
  }
  let depth = 0;
  do {
    const code = json.charCodeAt(at++);
    if (code === QUOTE) {
      for (let inner; at < json.length && (inner = json.charCodeAt(at++)) !== QUOTE;)
        if (inner === BACKSLASH) at++;
    } else if (opens(code)) depth++;
    else if (closes(code)) depth--;
  } while (depth > 0 && at < json.length);
  return at;
}

/** In XML and CSV, an element or a row that is not repeated is no array, but must pass for a list of one. */
const isSole = (step: Step) => step === null || step === 0 || step === -1;

/** Where the children that a step names begin. Of repeated names the last counts, as in JSON.parse and jq. */
function childrenAt(json: string, start: number, step: Step, lone: boolean): number[] {
  const ofMap = step === null && !lone && json[start] === '{';
  const named = typeof step === 'string' || ofMap;
  if (json[start] !== (named ? '{' : '[')) return lone && isSole(step) ? [start] : [];
  let found: number[] = [];
  for (let at = skipSpace(json, start + 1); at < json.length && !closes(json.charCodeAt(at));) {
    if (named) {
      const end = endOfValue(json, at);
      const name = json.slice(at + 1, end - 1);
      at = skipSpace(json, skipSpace(json, end) + 1);
      if (ofMap) found.push(at);
      else if ((name.includes('\\') ? JSON.parse(`"${name}"`) : name) === step) found = [at];
    } else found.push(at);
    at = skipSpace(json, endOfValue(json, at));
    if (json.charCodeAt(at) === COMMA) at = skipSpace(json, at + 1);
  }
  return typeof step === 'number' ? found.slice(step, step + 1 || undefined) : found;
}

/** The text of each value that a path leads to. With `lone`, what is no array counts as a list of one. */
export function textsAt(json: string, steps: Step[], lone = false): string[] {
  let starts = [skipSpace(json, 0)];
  for (const step of steps) starts = starts.flatMap((start) => childrenAt(json, start, step, lone));
  return starts.map((start) => json.slice(start, endOfValue(json, start)));
}

/** Follows a path through parsed JSON. It stops at a step for every element, or every value of a map. */
export function valueAt(parsed: unknown, steps: Step[], lone = false): unknown {
  let value = parsed;
  for (const step of steps) {
    if (lone && value !== undefined && !Array.isArray(value) && isSole(step)) value = [value];
    if (typeof value !== 'object' || value === null) return undefined;
    if (typeof step !== 'string') {
      if (step === null) return value;
      if (!Array.isArray(value)) return undefined;
      value = value.at(step);
    } else if (Array.isArray(value) || !Object.hasOwn(value, step)) return undefined;
    else value = (value as Record<string, unknown>)[step];
  }
  return value;
}

/** Makes a function that gives the digits of the number that a path is known to hold. */
export function digitsFinder(steps: Step[]): (json: string, value: number) => string {
  if (steps.length === 0) return (json) => json.trim();
  const walk = (json: string) => textsAt(json, steps)[0] ?? '';
  const name = steps.at(-1);
  if (typeof name !== 'string' || !/^[\w -]+$/.test(name)) return walk;
  const mark = `${name}"`;
  // Far quicker than a walk: unless an escape hides the name, the number follows one of its occurrences.
  return (json, value) => {
    let digits: string | undefined;
    for (let at = json.indexOf(mark); at >= 0; at = json.indexOf(mark, at + 1)) {
      const colon = skipSpace(json, at + mark.length);
      if (json.charCodeAt(colon) !== COLON) continue;
      const start = skipSpace(json, colon + 1);
      if (json.charCodeAt(start) > 0x39 || json.charCodeAt(start) === QUOTE) continue;
      const candidate = json.slice(start, endOfValue(json, start));
      if (Number(candidate) !== value) continue;
      if (digits !== undefined && digits !== candidate) return walk(json);
      digits = candidate;
    }
    return digits === undefined || json.includes('\\u00') ? walk(json) : digits;
  };
}
