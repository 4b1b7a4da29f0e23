import { compactJson } from './json-text.ts';

export const sqlString = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** A name as it may follow a dot, where even a keyword needs no quotes. */
export const sqlName = (name: string): string =>
  /^[A-Za-z_]\w*$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`;

/** `value.items[0]."odd name"`. A step of null stands for any element: `value.items[].sku`. */
export const sqlPath = (side: 'key' | 'value' | 'headers', steps: (string | number | null)[]): string =>
  side + steps.map((step) => (typeof step === 'string' ? `.${sqlName(step)}` : `[${step ?? ''}]`)).join('');

/** The condition that a path holds a value, which is given as its JSON text so that a number stays exact. */
export function sqlEquals(path: string, jsonLiteralText: string): string {
  const json = jsonLiteralText.trim();
  const value: unknown = JSON.parse(json);
  if (value === null) return `${path} IS NULL`;
  if (typeof value === 'boolean') return `${path} = ${value ? 'TRUE' : 'FALSE'}`;
  if (typeof value === 'number') return `${path} = ${json}`;
  const text = typeof value === 'string' ? value : compactJson(json);
  // A one-line editor or a terminal would lose a control character.
  if (!/\p{Cc}/u.test(text)) return `${path} = ${sqlString(text)}`;
  const escaped = text.replace(
    /[\p{Cc}\\]/gu,
    (char) => `\\${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `${path} = unistr(${sqlString(escaped)})`;
}
