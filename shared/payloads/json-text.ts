// JSON handled as text. Parsing it would round large numbers, turn 1.0 into 1 and drop repeated keys.

export type TokenKind = 'string' | 'number' | 'literal' | 'punctuation';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const BOM = 0xfeff;

const isSpace = (code: number) => code <= 0x20 || code === BOM;
const isPunctuation = (code: number) =>
  code === 0x2c || code === 0x3a || (code | 0x20) === 0x7b || (code | 0x20) === 0x7d;

function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at + 1;
  }
  return text.length;
}

/** Visits each token of valid JSON, or of the start of it. No recursion, so depth costs nothing. */
export function eachToken(text: string, visit: (kind: TokenKind, start: number, end: number) => void): void {
  for (let at = 0, end = 1; at < text.length; at = end++) {
    const code = text.charCodeAt(at);
    if (isSpace(code)) continue;
    if (code === QUOTE) visit('string', at, (end = endOfString(text, at)));
    else if (isPunctuation(code)) visit('punctuation', at, end);
    else {
      while (end < text.length && !isSpace(text.charCodeAt(end)) && !isPunctuation(text.charCodeAt(end)))
        end++;
      visit(code >= 0x61 ? 'literal' : 'number', at, end);
    }
  }
}

/** The same JSON on one line, with no space between its tokens. */
export function compactJson(text: string): string {
  let compact = '';
  let runStart = 0;
  let runEnd = 0;
  eachToken(text, (_kind, start, end) => {
    if (start !== runEnd) {
      compact += text.slice(runStart, runEnd);
      runStart = start;
    }
    runEnd = end;
  });
  return compact + text.slice(runStart, runEnd);
}

export function jsonDepth(text: string): number {
  let depth = 0;
  let deepest = 0;
  eachToken(text, (_kind, start) => {
    if (text[start] === '{' || text[start] === '[') deepest = Math.max(deepest, ++depth);
    else if (text[start] === '}' || text[start] === ']') depth--;
  });
  return deepest;
}

const SHORT_ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

/** Replaces each escape with the character that it stands for. The result is for matching, and is not JSON. */
export const resolveEscapes = (json: string): string =>
  json.replace(/\\(?:u([0-9a-fA-F]{4})|(.))/g, (_escape, code: string | undefined, char: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (SHORT_ESCAPES[char] ?? char),
  );
