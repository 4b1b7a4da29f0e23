import { MASK } from '../../../shared/payloads/payload.ts';
import type { Rule } from './rules.ts';

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const MASKED = JSON.stringify(MASK);
/** JSON inside a string, whose fields cannot be told apart here. */
const HOLDS_JSON = /"(?:\s|\\[nrt])*(?:[[{]|\\u00[57]b)/iy;

const opens = (code: number) => (code | 0x20) === OPEN_OBJECT;
const closes = (code: number) => (code | 0x20) === CLOSE_OBJECT;

function skipSpace(text: string, start: number): number {
  let at = start;
  while (text.charCodeAt(at) <= 0x20) at++;
  return at;
}

function skipString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at + 1;
  }
  return text.length;
}

function skipValue(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length;) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      at = skipString(text, at);
      if (depth === 0) return at;
      continue;
    }
    if (opens(code)) depth++;
    else if (depth === 0 && (closes(code) || code === COMMA || code <= 0x20)) return at;
    else if (closes(code) && --depth === 0) return at + 1;
    at++;
  }
  return text.length;
}

function maskAt(text: string, at: number, rule: Rule): string | null {
  HOLDS_JSON.lastIndex = at;
  return rule.whole ?? rule.scalar ?? (HOLDS_JSON.test(text) ? (rule.paths[0] as string) : null);
}

/**
 * Replaces the masked values of valid JSON, and leaves every other character as it is. It adds their paths to `hit`.
 * Null unless the JSON is an object or an array. No recursion, so depth costs nothing.
 */
export function maskJson(text: string, root: Rule, hit: string[]): string | null {
  let at = skipSpace(text, text.charCodeAt(0) === 0xfeff ? 1 : 0);
  if (!opens(text.charCodeAt(at))) return null;
  const rules: Rule[] = [];
  const inObject: boolean[] = [];
  let rule: Rule | null = root;
  let masked = '';
  let copiedTo = 0;
  for (;;) {
    let code = text.charCodeAt(at);
    if (rule?.whole === null && opens(code)) {
      rules.push(rule);
      inObject.push(code === OPEN_OBJECT);
      at++;
    } else {
      const end = skipValue(text, at);
      const path = rule && maskAt(text, at, rule);
      if (path !== null) {
        masked += text.slice(copiedTo, at) + MASKED;
        copiedTo = end;
        if (!hit.includes(path)) hit.push(path);
      }
      at = end;
    }

    for (; (code = text.charCodeAt(at)) <= 0x20 || code === COMMA || closes(code); at++) {
      if (!closes(code)) continue;
      rules.pop();
      inObject.pop();
      if (rules.length === 0) return copiedTo === 0 ? text : masked + text.slice(copiedTo);
    }
    if (at >= text.length) return null;
    const parent = rules[rules.length - 1] as Rule;
    if (!inObject[inObject.length - 1]) {
      rule = parent.elements;
      continue;
    }
    const end = skipString(text, at);
    const written = text.slice(at + 1, end - 1);
    const name = written.includes('\\') ? (JSON.parse(text.slice(at, end)) as string) : written;
    rule = parent.member(name);
    at = skipSpace(text, skipSpace(text, end) + 1);
  }
}
