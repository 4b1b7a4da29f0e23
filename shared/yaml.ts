import {
  Composer,
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  Lexer,
  parseDocument,
  Parser,
  YAMLParseError,
  type Document,
  type ErrorCode,
  type LineCounter,
  type Node,
} from 'yaml';

const MAX_TEXT_MIB = 32;
const MAX_TOKENS = 5_000_000;
const MAX_DEPTH = 100;
/** Of text, that all the aliases of a file may stand for. A few lines of them can stand for gigabytes. */
const MAX_ALIASED_MIB = 4;
const TOO_DEEP = `It is nested more than ${MAX_DEPTH} deep`;

interface Options {
  lineCounter?: LineCounter;
  /** Of a key that is given twice, the last counts. */
  allowsRepeats?: boolean;
}

function reject(node: unknown, code: ErrorCode, message: string): never {
  const [start = 0, end = start] = (isNode(node) && node.range) || [];
  throw new YAMLParseError([start, end], code, message);
}

/** Puts each anchor's node in place of its aliases. The library would search the whole document for each. */
function resolveAliases(document: Document, spent: { chars: number }, allowsRepeats: boolean): void {
  /** Null while the node is still open. */
  const anchors = new Map<string, { node: Node; chars: number; height: number } | null>();
  let deepest = 0;

  function resolved(node: unknown, depth: number): unknown {
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (target === null) reject(node, 'BAD_ALIAS', 'An alias stands inside its own anchor');
      if (!target) reject(node, 'BAD_ALIAS', 'An alias has no anchor before it');
      if ((spent.chars += target.chars) > MAX_ALIASED_MIB * 2 ** 20)
        reject(node, 'RESOURCE_EXHAUSTION', `Its aliases stand for more than ${MAX_ALIASED_MIB} MiB`);
      reach(node, depth + target.height);
      return target.node;
    }
    if (!isNode(node)) return node;
    const [charsBefore, deepestBefore] = [spent.chars, deepest];
    deepest = 0;
    reach(node, depth);
    if (node.anchor) anchors.set(node.anchor, null);
    if (isCollection(node)) resolveItems(node.items, depth + 1);
    if (node.anchor && anchors.get(node.anchor) === null) {
      const [start = 0, end = 0] = node.range ?? [];
      anchors.set(node.anchor, {
        node,
        chars: end - start + spent.chars - charsBefore,
        height: deepest - depth,
      });
    }
    deepest = Math.max(deepest, deepestBefore);
    return node;
  }

  function reach(node: Node, depth: number): void {
    if (depth > MAX_DEPTH) reject(node, 'RESOURCE_EXHAUSTION', TOO_DEEP);
    deepest = Math.max(deepest, depth);
  }

  function resolveItems(items: unknown[], depth: number): void {
    const keys = new Set<unknown>();
    for (const [at, item] of items.entries()) {
      if (!isPair(item)) {
        items[at] = resolved(item, depth);
        continue;
      }
      const key = (item.key = resolved(item.key, depth));
      // The library's own check compares each key with every other.
      if (isScalar(key) && !allowsRepeats && keys.size === keys.add(key.value).size)
        reject(key, 'DUPLICATE_KEY', 'Map keys must be unique');
      item.value = resolved(item.value, depth);
    }
  }

  resolved(document.contents, 0);
}

/** Stops at a limit as soon as it is passed, since the library keeps every token. */
function* tokensOf(text: string, lineCounter?: LineCounter) {
  const parser = new Parser(lineCounter?.addNewLine);
  const stop = (message: string) =>
    new YAMLParseError([parser.offset, parser.offset], 'RESOURCE_EXHAUSTION', message);
  lineCounter?.addNewLine(0);
  if (text.length > MAX_TEXT_MIB * 2 ** 20) throw stop(`It is larger than ${MAX_TEXT_MIB} MiB`);
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH + 2) throw stop(TOO_DEEP);
    if (++count > MAX_TOKENS) throw stop('It has too many parts to read at once');
  }
  yield* parser.end();
}

/**
 * The documents of a text, with no aliases left in them. A limit that was passed is among their `errors`.
 * No error quotes a line, which may hold a secret.
 */
export function parseYaml(
  text: string,
  { lineCounter, allowsRepeats = false }: Options = {},
): Document.Parsed[] {
  const composer = new Composer({ merge: true, uniqueKeys: false, logLevel: 'error' });
  const spent = { chars: 0 };
  const errorOf = (error: unknown) => {
    if (error instanceof YAMLParseError) return error;
    throw error;
  };
  // A broken text may have an error at every token, and their stack traces would cost most of the time.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return [...composer.compose(tokensOf(text, lineCounter))].map((document) => {
      try {
        if (document.errors.length === 0) resolveAliases(document, spent, allowsRepeats);
      } catch (error) {
        document.errors.push(errorOf(error));
      }
      return document;
    });
  } catch (error) {
    return [Object.assign(parseDocument('~'), { errors: [errorOf(error)] })];
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}
