// From the text of policies to their definitions. Each error names its line.
import { Document, isMap, isNode, isScalar, isSeq, type Node } from 'yaml';
import type { z } from 'zod';
import { isObject } from '../json-object.ts';
import { problem, ProblemError } from '../problem.ts';
import { parseYaml } from '../yaml.ts';
import { specOf } from './actions.ts';
import { Envelope, type Definition } from './definition.ts';

export interface Written {
  definition: Definition;
  /** Its own part of the text, with its comments. */
  text: string;
}

type Issue = z.core.$ZodIssue;
type Path = PropertyKey[];

const MAX_POLICY_CHARS = 50_000;
const MAX_FILE_CHARS = 1_000_000;
const SHAPE = 'A policy has name, when (with a tag), do and with. See docs/reference/governing/policies.md.';
const TYPE_WORDS: Record<string, string> = {
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
  string: 'text',
  boolean: 'true or false',
  int: 'a whole number',
};
const SYNTAX_CURES: Record<string, string> = {
  BAD_ALIAS: 'Put quotes around a value that starts with *.',
  RESOURCE_EXHAUSTION: 'Write it more simply.',
  TAB_AS_INDENT: 'Indent with spaces.',
  DUPLICATE_KEY: 'Keep one of the two. Put a line with --- between two policies.',
  BAD_INDENT: 'Indent the lines of one level alike.',
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put quotes around a value that holds a colon.',
};

/** What pasting brings along. The parser's own words would not point to it. */
const PASTED: [RegExp, string][] = [
  [/^\s*```/, 'Remove the lines of backticks around the text.'],
  [/^\s*\/\//, 'Start a comment with #.'],
  [/^ *\u00A0|[:-]\u00A0/, 'The line has a no-break space, as text from a web page may. Type a plain one.'],
];

function refuse(text: string, [start = 0, end = start]: number[], message: string, remedy: string): never {
  const line = text.slice(0, start).split('\n').length;
  const source = text.split('\n')[line - 1] ?? '';
  const [, cure = remedy] = PASTED.find(([pattern]) => pattern.test(source)) ?? [];
  throw new ProblemError({
    ...problem('bad-policy', `Line ${line}: ${message}`, cure),
    place: { text, start, end },
  });
}

function nodeAt(root: Node, path: Path): Node | undefined {
  const found = path.length === 0 ? root : isMap(root) ? root.getIn(path, true) : undefined;
  return isNode(found) ? found : undefined;
}

/** The key at the end of the path, or else the nearest thing around it. */
function placeOf(root: Node, path: Path, part: 'key' | 'value'): number[] {
  if (path.length === 0) return [root.range?.[0] ?? 0];
  const parent = nodeAt(root, path.slice(0, -1));
  const pair = isMap(parent) && parent.items.find(({ key }) => String(key) === path.at(-1));
  const value = nodeAt(root, path);
  const node = pair && (part === 'key' || !isScalar(value)) ? (pair.key as Node) : value;
  return node?.range ?? placeOf(root, path.slice(0, -1), 'key');
}

const holderOf = (value: unknown, path: Path) =>
  path.slice(0, -1).reduce((at, key) => (at as Record<PropertyKey, unknown> | undefined)?.[key], value) as
    Record<PropertyKey, unknown> | undefined;

/** Takes what people mean: a lone value for a list, a number or `true` for text, a key without a value for none. */
function mend(root: Node, value: unknown, issue: Issue): boolean {
  const [holder, key] = [holderOf(value, issue.path), issue.path.at(-1)];
  if (typeof holder !== 'object' || key === undefined) return false;
  const [given, node] = [holder[key], nodeAt(root, issue.path)];
  if (given === null) return !Array.isArray(holder) && Reflect.deleteProperty(holder, key);
  if (issue.code !== 'invalid_type' || given === undefined || typeof given === 'object') return false;
  const typed = isScalar(node) && typeof given !== 'string' ? node.source : given;
  if (issue.expected === 'array') holder[key] = [typed];
  else if (issue.expected === 'string' && typeof typed === 'string') holder[key] = typed;
  else return false;
  return true;
}

function refuseIssue(text: string, root: Node, value: unknown, issue: Issue): never {
  const { path } = issue;
  const name = path.filter((key) => typeof key === 'string').join('.') || 'A policy';
  const here = placeOf(root, path, 'value');
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const remedy =
      path.length === 0
        ? SHAPE
        : 'Check its spelling and its indentation, or remove it. Keys are case-sensitive.';
    refuse(text, placeOf(root, [...path, key], 'key'), `${name} has no key called ${key}.`, remedy);
  }
  const isAbsent = path.length > 0 && holderOf(value, path)?.[path.at(-1) ?? ''] === undefined;
  const choices = issue.code === 'invalid_value' && `Use one of: ${issue.values.join(', ')}.`;
  if (isAbsent && issue.code !== 'custom') refuse(text, here, `${name} is missing.`, choices || 'Add it.');
  if (choices) refuse(text, here, `${name} cannot have that value.`, choices);
  if (issue.code === 'invalid_type' && issue.message.startsWith('Invalid input')) {
    const wanted = TYPE_WORDS[issue.expected] ?? `a ${issue.expected}`;
    refuse(text, here, `${name} must be ${wanted}.`, path.length < 2 ? SHAPE : 'Correct it there.');
  }
  refuse(text, here, `${name}: ${issue.message.replace(/\.$/, '')}.`, 'Correct it there.');
}

function define(text: string, root: Node, value: unknown): Definition {
  function parse<Output>(schema: z.ZodType<Output>, at: Path, given: () => unknown): Output {
    for (;;) {
      const result = schema.safeParse(given());
      if (result.success) return result.data;
      const issues = result.error.issues.map((issue) => ({ ...issue, path: [...at, ...issue.path] }));
      if (issues.filter((issue) => mend(root, value, issue)).length > 0) continue;
      // A misspelt key also leaves one missing, and is the better thing to hear of.
      const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
      refuseIssue(text, root, value, issue as Issue);
    }
  }
  const envelope = parse(Envelope, [], () => value);
  const settings = () => (isObject(value) && value.with) ?? {};
  return { ...envelope, with: parse(specOf(envelope.do).settings, ['with'], settings) };
}

function valueOf(text: string, document: Document, node: Node): unknown {
  try {
    return node.toJS(document);
  } catch (error) {
    refuse(text, node.range ?? [], `It is not valid YAML. ${(error as Error).message}.`, 'Correct it there.');
  }
}

/** One policy, a list of them, or several documents. JSON is YAML too. */
export function readPolicies(raw: string): Written[] {
  const text = raw.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  if (text.length > MAX_FILE_CHARS) refuse('', [], 'The text is far too long for policies.', SHAPE);
  const documents = parseYaml(text);
  const written = documents.flatMap((document, index) => {
    const { contents, errors } = document;
    for (const { code, pos, message } of errors)
      refuse(text, pos, `It is not valid YAML. ${message}.`, SYNTAX_CURES[code] ?? 'Correct it there.');
    if (!contents || (isScalar(contents) && contents.value === null)) return [];
    const own = text.slice(documents[index - 1]?.range[2] ?? 0, document.range[2]).replace(/^---\s*\n/, '');
    return (isSeq(contents) ? contents.items : [contents]).map((node) => {
      const value = valueOf(text, document, node);
      const definition = define(text, node, value);
      const part = `${(node === contents ? own : new Document(value).toString()).trimEnd()}\n`;
      if (part.length > MAX_POLICY_CHARS)
        refuse(
          text,
          node.range,
          `${definition.name} is too long to share.`,
          'Split it into several policies.',
        );
      return { definition, text: part, range: placeOf(node, ['name'], 'value') };
    });
  });
  if (written.length === 0) refuse(text, [], 'The text holds no policy.', SHAPE);
  const names = new Set<string>();
  return written.map(({ range, ...policy }) => {
    const { name } = policy.definition;
    if (names.has(name)) refuse(text, range, `Two policies are named ${name}.`, 'Rename one.');
    names.add(name);
    return policy;
  });
}

export function readPolicy(text: string): Written {
  const [only, other] = readPolicies(text);
  if (!only || other) refuse(text, [], 'The text holds several policies.', 'Keep one here.');
  return only;
}
