import { eachToken } from '../../../shared/payloads/json-text.ts';

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The elements of a valid JSON array, or an object's names and values in turn, each exactly as written. */
export function partsOf(json: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let opened = 0;
  eachToken(json, (kind, start, end) => {
    const char = json[start];
    if (kind !== 'punctuation') {
      if (depth === 1) parts.push(json.slice(start, end));
    } else if (char === '{' || char === '[') {
      if (++depth === 2) opened = start;
    } else if ((char === '}' || char === ']') && --depth === 1) parts.push(json.slice(opened, end));
  });
  return parts;
}

/** A valid JSON object's members in order, repeats included. */
export function membersOf(json: string): [name: string, value: string][] {
  const parts = partsOf(json);
  const members: [string, string][] = [];
  for (let at = 0; at < parts.length; at += 2) {
    const name = parts[at] as string;
    members.push([
      name.includes('\\') ? (JSON.parse(name) as string) : name.slice(1, -1),
      parts[at + 1] as string,
    ]);
  }
  return members;
}
