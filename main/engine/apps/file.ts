import { isObject, numbersAsText } from '../../../shared/json-object.ts';
import { fail } from '../../../shared/problem.ts';
import { decodeText, readUserInput, withoutFence } from '../clusters/user-files.ts';
import { readJson } from '../formats/parse-json.ts';
import { nameOf, stem, toRegistration } from './lenses.ts';
import type { Entry } from './register.ts';

/** A value of the file, or why that part could not be parsed. */
type Part = { value?: unknown; line?: number; broken?: string };

/** One object after another: a line each, or as jq prints them. Null if the text is not that. */
function jsonSequence(text: string): Part[] | null {
  for (const boundary of [/(?<=\n)/, /(?<=^\}\n)/m]) {
    let line = 1;
    const parts = text.split(boundary).flatMap((chunk) => {
      const part = /^(#.*)?$/.test(chunk.trim()) ? [] : { ...readJson(chunk, numbersAsText), line };
      line += chunk.split('\n').length - 1;
      return part;
    });
    if (parts.filter(({ value }) => isObject(value)).length * 2 >= parts.length) return parts;
  }
  return null;
}

/** A syntax error costs its whole document, since what follows it may be misread. */
async function yamlParts(text: string): Promise<Part[]> {
  const [{ LineCounter, visit }, { parseYaml }] = await Promise.all([
    import('yaml'),
    import('../../../shared/yaml.ts'),
  ]);
  const lineCounter = new LineCounter();
  return parseYaml(text, { lineCounter }).map((document) => {
    const [error] = document.errors;
    const { line } = lineCounter.linePos(error?.pos[0] ?? document.contents?.range[0] ?? 0);
    if (error) return { line, broken: `It is not valid JSON or YAML. ${error.message}.` };
    visit(document, {
      Scalar(_key, node) {
        if (typeof node.value === 'number') node.value = node.source;
      },
    });
    try {
      return { line, value: document.toJS() as unknown };
    } catch (error) {
      return { line, broken: `It is not valid YAML. ${(error as Error).message}.` };
    }
  });
}

/** The applications of a list, or of an object that holds one under `apps`. */
function listIn(value: unknown): unknown[] | null {
  if (Array.isArray(value)) return value as unknown[];
  const [, list] =
    (isObject(value) &&
      Object.entries(value).find(([key]) => ['app', 'application', 'item'].includes(stem(key)))) ||
    [];
  return Array.isArray(list) && nameOf(value) === null ? (list as unknown[]) : null;
}

function entriesOf({ value, line, broken }: Part): Entry[] {
  const entry = (item: unknown, places: (string | false)[]): Entry => {
    const [name, place] = [nameOf(item)?.slice(0, 80), places.filter(Boolean).join(' of ')];
    return {
      label:
        name && place ? `${name} (${place})` : name || place.replace(/^./, (first) => first.toUpperCase()),
      read: (warn) => (broken ? fail('bad-input', broken, 'Correct it there.') : toRegistration(item, warn)),
    };
  };
  const list = listIn(value);
  if (list)
    return list.map((item, index) =>
      entry(item, [`entry ${index + 1}`, (line ?? 1) > 1 && `the list at line ${line}`]),
    );
  return value === null ? [] : [entry(value, [line !== undefined && `line ${line}`])];
}

/** JSON or YAML with one application or many: a list, several documents, or JSON lines. */
export async function parseEntries(raw: string): Promise<Entry[]> {
  const lines = withoutFence(raw.replace(/\r\n?/g, '\n'));
  // Editors allow comment lines in JSON. In YAML, such a line may be part of a text.
  const bare = lines.replace(/^[ \t]*\/\/.*/gm, '');
  const text = /^\s*[[{]/.test(bare) ? bare : lines;
  const whole = readJson(text, numbersAsText);
  const parts = whole.broken
    ? (/^\s*\{/.test(text) && !/^---/m.test(text) && jsonSequence(text)) || (await yamlParts(text))
    : [whole];
  const entries = parts.flatMap(entriesOf);
  if (entries.length === 0)
    fail('bad-entry', 'The file holds no application.', 'Give at least a name: {"name": "billing"}.');
  return entries;
}

/** A null path is standard input. */
export const readEntries = async (path: string | null): Promise<Entry[]> =>
  parseEntries(decodeText(await readUserInput(path, 'registration file')));
