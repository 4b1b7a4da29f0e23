import { structuredPatch } from 'diff';
import type { Payload } from '../../shared/contract/payload.ts';
import { textIsJson } from '../../shared/payloads/payload.ts';
import { jsonLines } from './lines.ts';

export interface ChangedLine {
  /** `gap` stands for lines that are the same in both. */
  kind: 'same' | 'added' | 'removed' | 'gap';
  text: string;
}

const MAX_EDITS = 2000;
const KINDS = { '+': 'added', '-': 'removed', ' ': 'same' } as const;

function laidOut(payload: Payload): string {
  if (payload.format === 'absent') return '';
  if (payload.format === 'hex') return payload.text.replace(/.{1,32}/g, '$&\n');
  if (!textIsJson(payload)) return `${payload.text}\n`;
  return jsonLines(payload.text).reduce((all, { depth, text }) => `${all}${'  '.repeat(depth)}${text}\n`, '');
}

/** Null if the two have too little in common to work out quickly. */
export function changedLines(older: Payload, newer: Payload): ChangedLine[] | null {
  const options = { context: 3, maxEditLength: MAX_EDITS };
  const patch = structuredPatch('', '', laidOut(older), laidOut(newer), '', '', options);
  if (!patch) return null;
  return patch.hunks.flatMap(({ oldStart, lines }): ChangedLine[] => [
    ...(oldStart > 1 ? [{ kind: 'gap' as const, text: `Line ${oldStart}` }] : []),
    ...lines.map((line) => ({ kind: KINDS[line[0] as keyof typeof KINDS], text: line.slice(1) })),
  ]);
}
