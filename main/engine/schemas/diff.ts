import type { DiffLine, FieldChange, SchemaField, SchemaType } from '../../../shared/contract/schemas.ts';
import { eachToken } from '../../../shared/payloads/json-text.ts';

const MAX_INDENT = 64;
const DIFF_TIMEOUT_MS = 2000;

const ASPECTS = {
  type: ({ type }) => type,
  nullability: ({ nullable }) => (nullable ? 'optional' : 'required'),
  default: (field) => field.default,
  tags: ({ tags }) => tags.join(', ') || null,
} satisfies Record<string, (field: SchemaField) => string | null>;

export function diffFields(before: SchemaField[], after: SchemaField[]): FieldChange[] {
  const earlier = new Map(before.map((field) => [field.path, field]));
  const changes = after.flatMap((field): FieldChange[] => {
    const { path, type } = field;
    const old = earlier.get(path);
    earlier.delete(path);
    if (!old) return [{ path, change: 'added', before: null, after: type }];
    return Object.entries(ASPECTS)
      .map(([change, of]) => ({
        path,
        change: change as keyof typeof ASPECTS,
        before: of(old),
        after: of(field),
      }))
      .filter((each) => each.before !== each.after);
  });
  for (const { path, type } of earlier.values())
    changes.push({ path, change: 'removed', before: type, after: null });
  return changes;
}

/** By tokens, so that a 64-bit default stays exact. */
function indentJson(json: string): string {
  let [text, depth, previous] = ['', 0, ''];
  eachToken(json, (_kind, start, end) => {
    const token = json.slice(start, end);
    const [opened, closes] = [previous === '{' || previous === '[', token === '}' || token === ']'];
    depth += Number(opened) - Number(closes);
    if (previous === ',' || opened !== closes)
      text += `\n${'  '.repeat(Math.max(0, Math.min(depth, MAX_INDENT)))}`;
    text += token === ':' ? ': ' : token;
    previous = token;
  });
  return text;
}

/** A registry keeps JSON on one line. */
export const layOut = (type: SchemaType, text: string): string =>
  (type === 'protobuf' ? text.replaceAll('\r\n', '\n') : indentJson(text)).trim();

export async function diffText(before: string, after: string): Promise<DiffLine[]> {
  const { diffArrays } = await import('diff');
  const [old, fresh] = [before.split('\n'), after.split('\n')];
  // A comma that a new neighbour brings along is no change.
  const bare = (lines: string[]) => lines.map((line) => line.replace(/,$/, ''));
  const runs = diffArrays(bare(old), bare(fresh), { timeout: DIFF_TIMEOUT_MS }) ?? [
    { removed: true, added: false, value: old },
    { removed: false, added: true, value: fresh },
  ];
  let [from, to] = [0, 0];
  return runs.flatMap(({ added, removed, value }) =>
    value.map((): DiffLine => ({
      change: added ? 'added' : removed ? 'removed' : 'same',
      text: (removed ? old[from] : fresh[to]) ?? '',
      from: added ? null : ++from,
      to: removed ? null : ++to,
    })),
  );
}
