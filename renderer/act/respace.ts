import { compactJson } from '../../shared/payloads/json-text.ts';
import { jsonLines } from '../messages/lines.ts';

/** Whether it is a JSON object or array, whose spacing means nothing. */
export function hasMembers(text: string): boolean {
  try {
    return JSON.parse(text) instanceof Object;
  } catch {
    return false;
  }
}

/** JSON of one line indented, and of several on one, with every token as written. */
export function respace(text: string): string {
  if (text.includes('\n')) return compactJson(text);
  return jsonLines(text)
    .map(({ text, depth, continued }, at) =>
      continued || at === 0 ? text : `\n${'  '.repeat(depth)}${text}`,
    )
    .join('');
}
