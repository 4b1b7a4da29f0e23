// JSON, JSON lines and YAML. One parser reads them all, since it knows each value's line.
import * as yaml from 'yaml';
import { parseYaml } from '../../../shared/yaml.ts';
import { namesEntity, readHeaders, stemOf, tidy, type Header, type Rows } from './columns.ts';

/** The keys that hold a list of rows, with the kind that they imply. */
const SECTIONS = new Map<string, string | null>([
  ...['entities', 'items', 'rows', 'data', 'records', 'metadata'].map((key) => [key, null] as const),
  ...['topic', 'group', 'app', 'team', 'term', 'tag', 'rule', 'table'].map(
    (kind) => [`${kind}s`, kind] as const,
  ),
  ['glossary', 'term'],
  ['tagdefinitions', 'tag'],
  ['fields', null],
]);

const keyOf = ({ key }: yaml.Pair) => (yaml.isScalar(key) ? (key.source ?? String(key.value)) : String(key));

class TreeReader {
  readonly #result: Rows;
  readonly #document: yaml.Document;
  readonly #lineAt: (offset: number) => number;

  constructor(result: Rows, document: yaml.Document, lineAt: (offset: number) => number) {
    [this.#result, this.#document, this.#lineAt] = [result, document, lineAt];
  }

  /** A list of rows, one row, sections of rows, or rows under their names. */
  read(node: unknown, kind: string | null = null, isTop = false): void {
    if (yaml.isSeq(node)) return node.items.forEach((item) => this.#row(item, kind));
    if (!yaml.isMap(node)) return this.#isBlank(node) ? undefined : this.#row(node, kind);
    const nested = node.items.filter(({ value }) => yaml.isCollection(value));
    const sections = nested.filter((pair) => isTop && SECTIONS.has(stemOf(keyOf(pair))));
    const holdsRows = ({ value }: yaml.Pair) => yaml.isSeq(value) && value.items.some(yaml.isMap);
    const scalars = node.items.filter((pair) => !yaml.isCollection(pair.value) && !this.#isBlank(pair.value));
    if (namesEntity(readHeaders(scalars.map(keyOf)).headers) && !sections.some(holdsRows))
      return this.#row(node, kind);
    for (const pair of isTop && sections.length > 0 ? nested : node.items) {
      const section = SECTIONS.get(stemOf(keyOf(pair)));
      if (isTop && section !== undefined)
        this.read(pair.value, section, section === null && yaml.isMap(pair.value));
      else if (sections.length === 0) this.#row(pair.value, kind, pair);
      else
        this.#refuse(pair.key, `There is no section ${keyOf(pair)}.`, 'Use entities, terms, tags or rules.');
    }
  }

  #row(node: unknown, kind: string | null, named?: yaml.Pair): void {
    const line = this.#lineOf(named?.key ?? node);
    const nameCell = (value: unknown) => ({ label: 'entity', meaning: 'entity' as const, value });
    if (!yaml.isMap(node)) {
      if (this.#isBlank(node) && !named) return;
      const isBareName = named ? this.#isBlank(node) : yaml.isScalar(node);
      if (isBareName && (kind === 'term' || kind === 'tag'))
        this.#result.rows.push({ line, kind, cells: [nameCell(named ? keyOf(named) : this.#text(node))] });
      else
        this.#refuse(
          named?.key ?? node,
          'This is not an entry.',
          'Write it like {entity: orders, owner: payments}.',
        );
      return;
    }
    const pairs = this.#pairsOf(node);
    const { headers, kind: implied } = readHeaders([...pairs.keys(), ...(named ? ['entity'] : [])]);
    const cells = [...pairs.values()].flatMap((value, at) => {
      const header = headers[at] as Header;
      if (this.#isBlank(value)) return [];
      const isExact = header.meaning === 'fields' && yaml.isMap(value);
      return { ...header, value: isExact ? (value.toJS(this.#document) as unknown) : this.#text(value) };
    });
    if (named) cells.push(nameCell(keyOf(named)));
    if (cells.length > 0) this.#result.rows.push({ line, kind: kind ?? implied, cells });
  }

  /** With those of YAML's `<<`. */
  #pairsOf(map: yaml.YAMLMap, depth = 0): Map<string, unknown> {
    const merged = map.items
      .filter((pair) => keyOf(pair) === '<<' && depth < 5)
      .flatMap(({ value }) => (yaml.isSeq(value) ? value.items : [value]))
      .flatMap((each) => (yaml.isMap(each) ? [...this.#pairsOf(each, depth + 1)] : []));
    const own = map.items.filter((pair) => keyOf(pair) !== '<<');
    return new Map([...merged.reverse(), ...own.map((pair) => [keyOf(pair), pair.value] as const)]);
  }

  /** A number stays as it was written, so that 007 and 99.90 are not changed. */
  #text(node: unknown): unknown {
    if (yaml.isScalar(node)) return tidy(node.source ?? String(node.value));
    if (yaml.isSeq(node) && node.items.every(yaml.isScalar))
      return node.items.filter((item) => !this.#isBlank(item)).map((item) => this.#text(item));
    return yaml.isNode(node) ? node.toJS(this.#document) : null;
  }

  #isBlank(node: unknown): boolean {
    return node == null || (yaml.isScalar(node) && (node.value === null || this.#text(node) === ''));
  }

  #lineOf(node: unknown): number {
    return this.#lineAt((yaml.isNode(node) && node.range?.[0]) || 0);
  }

  #refuse(node: unknown, message: string, remedy: string): void {
    this.#result.badRows.push({ line: this.#lineOf(node), message, remedy });
  }
}

/** A sound file can pass a limit, as the export of a huge catalog does. */
const SIMPLIFY = 'Split the file, or write it as CSV or JSON lines, which are read a row at a time.';

function readDocuments(text: string, firstLine: number, result: Rows): void {
  const lineCounter = new yaml.LineCounter();
  const lineAt = (offset: number) => lineCounter.linePos(offset).line + firstLine - 1;
  const refuse = (offset: number, cause: string) =>
    result.badRows.push({
      line: lineAt(offset),
      message: `This is not valid JSON or YAML. ${cause}.`,
      remedy: 'Correct it there, and import the file again.',
    });
  for (const document of parseYaml(text, { lineCounter })) {
    const [error] = document.errors;
    try {
      if (error?.code === 'RESOURCE_EXHAUSTION')
        result.badRows.push({ line: lineAt(error.pos[0]), message: `${error.message}.`, remedy: SIMPLIFY });
      else if (error) refuse(error.pos[0], error.message);
      else new TreeReader(result, document, lineAt).read(document.contents, null, true);
    } catch (cause) {
      // Such as a merge of what is no map.
      refuse(document.range[0], (cause as Error).message);
    }
  }
}

export function readTree(raw: string): Rows {
  const result: Rows = { rows: [], badRows: [] };
  // Editors allow comment lines in JSON. In YAML, such a line may be part of a text.
  const bare = raw.replace(/(?<=^|\n)[ \t]*\/\/[^\n]*/g, '');
  const isJson = /^\s*[[{]/.test(bare);
  // Objects may follow each other: a line each, or as jq prints them.
  const parts = isJson ? bare.split(/(?=\{)(?<=\}\s*\n[ \t]*)/) : [raw];
  let line = 1;
  for (const part of parts) {
    readDocuments(part, line, result);
    line += part.split('\n').length - 1;
  }
  return result;
}
