import { onFirstUse } from '../on-first-use.ts';
import { malformed, MAX_JSON_DEPTH } from './cursor.ts';

/** It reads no DTD, so no entity is ever fetched or expanded. */
const saxes = onFirstUse<typeof import('saxes')>('saxes');

/** An element can take two levels of JSON: a list, and itself. */
const MAX_DEPTH = MAX_JSON_DEPTH / 2;

interface Element {
  /** The JSON of each attribute and child, by name. */
  members: Map<string, string[]>;
  text: string;
}

export function startsLikeXml(bytes: Buffer, start: number, end: number): boolean {
  let at = bytes[start] === 0xef ? start + 3 : start;
  while (at < end && (bytes[at] as number) <= 0x20) at++;
  return at < end && bytes[at] === 0x3c;
}

function toJson({ members, text }: Element): string {
  if (members.size === 0) return JSON.stringify(text);
  const pairs = [...members].map(
    ([name, values]) =>
      `${JSON.stringify(name)}:${values.length === 1 ? values[0] : `[${values.join(',')}]`}`,
  );
  if (text.trim()) pairs.push(`"#text":${JSON.stringify(text.trim())}`);
  return `{${pairs.join(',')}}`;
}

/** `<a id="1"><b>x</b><b>y</b></a>` gives `{"a":{"@id":"1","b":["x","y"]}}`. */
export function xmlFields(text: string): string {
  const parser = new (saxes().SaxesParser)();
  const parents: Element[] = [];
  let element: Element = { members: new Map(), text: '' };
  const addText = (more: string) => void (element.text += more);
  parser.on('error', ({ message }) =>
    malformed(
      message.includes('undefined entity')
        ? 'it uses an entity of its own, and those are never expanded'
        : `it is not well-formed at line ${parser.line}, column ${parser.column}`,
    ),
  );
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', ({ attributes }) => {
    if (parents.push(element) > MAX_DEPTH) malformed(`it is nested more than ${MAX_DEPTH} deep`);
    element = { members: new Map(), text: '' };
    for (const [name, value] of Object.entries(attributes))
      element.members.set(`@${name}`, [JSON.stringify(value)]);
  });
  parser.on('closetag', ({ name }) => {
    const json = toJson(element);
    element = parents.pop() ?? element;
    const siblings = element.members.get(name);
    if (siblings) siblings.push(json);
    else element.members.set(name, [json]);
  });
  parser.write(text.trimStart()).close();
  return toJson(element);
}
