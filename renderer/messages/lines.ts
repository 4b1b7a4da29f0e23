import { eachToken } from '../../shared/payloads/json-text.ts';

/** Makes visible what would otherwise vanish, or reorder the text around it. Tabs stay. */
export const visible = (text: string): string =>
  text.replace(/[^\P{Cc}\t]|[\p{Bidi_Control}\u200b\u2028\u2029\u2060\ufeff]/gu, (char) =>
    char === '\n' ? '\\n' : char === '\r' ? '\\r' : `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export interface Line {
  text: string;
  depth: number;
  /** The rest of a line that was too long to lay out in one piece. */
  continued: boolean;
}

const MAX_LINE_CHARS = 2000;

function addLine(lines: Line[], text: string, depth: number): void {
  let start = 0;
  do {
    let end = start + MAX_LINE_CHARS;
    if ((text.charCodeAt(end) & 0xfc00) === 0xdc00) end++;
    lines.push({ text: text.slice(start, end), depth, continued: start > 0 });
    start = end;
  } while (start < text.length);
}

export function textLines(text: string): Line[] {
  const lines: Line[] = [];
  for (const line of text.split('\n')) addLine(lines, line, 0);
  return lines;
}

/** One member or item a line, every token as it was written. It also lays out JSON that was cut off. */
export function jsonLines(json: string): Line[] {
  const lines: Line[] = [];
  let line = '';
  let depth = 0;
  let opened = false;
  const endLine = () => {
    if (line) addLine(lines, line, depth);
    line = '';
  };
  eachToken(json, (_kind, start, end) => {
    const token = json.slice(start, end);
    const closes = token === '}' || token === ']';
    // An empty pair of brackets stays on its line.
    if (opened !== closes) {
      endLine();
      depth += opened ? 1 : -1;
    }
    opened = token === '{' || token === '[';
    line += token === ':' ? ': ' : token;
    if (token === ',') endLine();
  });
  endLine();
  return lines;
}
