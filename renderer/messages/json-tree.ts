// JSON as a tree over its own text, so that numbers stay exact and repeated names stay. It may be cut short.
import { compactJson, eachToken, resolveEscapes } from '../../shared/payloads/json-text.ts';

export interface JsonNode {
  /** A member's name or an item's index. Null for the root. */
  step: string | number | null;
  parent: JsonNode | null;
  kind: 'object' | 'array' | 'string' | 'number' | 'literal';
  start: number;
  end: number;
  /** The text ends before this value does. */
  cut: boolean;
  children?: JsonNode[];
}

const KINDS: Record<string, JsonNode['kind']> = {
  '{': 'object',
  '[': 'array',
  '"': 'string',
  t: 'literal',
  f: 'literal',
  n: 'literal',
};
const kindAt = (json: string, at: number) => KINDS[json[at] ?? ''] ?? 'number';

export const isContainer = ({ kind }: JsonNode) => kind === 'object' || kind === 'array';

export function stepsOf(node: JsonNode): (string | number)[] {
  const steps = [];
  for (let at: JsonNode | null = node; at?.step != null; at = at.parent) steps.push(at.step);
  return steps.reverse();
}

/** Reads a level only when it is asked for, so that opening megabytes costs one pass. */
export class JsonTree {
  readonly json: string;
  readonly root: JsonNode;

  constructor(json: string, cut = false) {
    this.json = json;
    const start = Math.max(0, json.search(/\S/));
    const end = cut ? json.length : json.trimEnd().length;
    this.root = { step: null, parent: null, kind: kindAt(json, start), start, end, cut };
  }

  children(parent: JsonNode): JsonNode[] {
    return isContainer(parent) ? (parent.children ??= this.#read(parent)) : [];
  }

  /** A string without its quotes and escapes, and anything else as JSON on one line. */
  text({ kind, start, end, cut }: JsonNode, maxChars = Infinity): string {
    if (kind !== 'string') return compactJson(this.json.slice(start, Math.min(end, start + maxChars)));
    return resolveEscapes(this.json.slice(start + 1, Math.min(cut ? end : end - 1, start + 1 + maxChars)));
  }

  /** Of repeated names the last counts. `unknown` if the value may lie in the part that was cut off. */
  at(steps: readonly (string | number)[]): JsonNode | 'missing' | 'unknown' {
    let node = this.root;
    for (const wanted of steps) {
      const child = this.children(node).findLast(({ step }) => step === wanted);
      if (!child) return node.cut && isContainer(node) ? 'unknown' : 'missing';
      node = child;
    }
    return node;
  }

  /** The member or item whose name or value is at this place in the text. */
  around(offset: number): JsonNode {
    let node = this.root;
    for (let child; offset > node.start && (child = this.children(node).find(({ end }) => end > offset));)
      node = child;
    return node;
  }

  /** Where names and values hold the text, in any case. Once for each member or item. */
  find(text: string, limit: number): number[] {
    const wanted = text.toLowerCase();
    const offsets: number[] = [];
    let nameMatched = false;
    eachToken(this.json, (kind, start, end) => {
      if (kind === 'punctuation') nameMatched &&= this.json[start] === ':';
      else if (!nameMatched && offsets.length < limit && end - start >= wanted.length) {
        const token =
          kind === 'string' ? this.json.slice(start + 1, end).replace(/"$/, '') : this.json.slice(start, end);
        nameMatched = (token.includes('\\') ? resolveEscapes(token) : token).toLowerCase().includes(wanted);
        if (nameMatched) offsets.push(start);
      }
    });
    return offsets;
  }

  #read(parent: JsonNode): JsonNode[] {
    const base = parent.start + 1;
    const inside = this.json.slice(base, parent.end);
    const children: JsonNode[] = [];
    let depth = 0;
    let name: string | undefined;
    let last: JsonNode | undefined;
    eachToken(inside, (kind, start, end) => {
      const char = inside[start];
      if (char === '}' || char === ']') {
        if (--depth === 0 && last) Object.assign(last, { end: base + end, cut: false });
        return;
      }
      const opens = char === '{' || char === '[';
      if (depth === 0 && (opens || kind !== 'punctuation')) {
        if (parent.kind === 'object' && name === undefined)
          name = resolveEscapes(inside.slice(start + 1, end - 1));
        else {
          last = {
            step: name ?? children.length,
            parent,
            kind: kindAt(inside, start),
            start: base + start,
            end: opens ? parent.end : base + end,
            cut: opens || (parent.cut && end === inside.length),
          };
          children.push(last);
          name = undefined;
        }
      }
      if (opens) depth++;
    });
    return children;
  }
}
