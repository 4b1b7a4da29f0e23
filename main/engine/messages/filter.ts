import type { Decoder } from '../formats/decoder.ts';
import type { Selector } from '../sql/selection.ts';
import { containsTest } from './contains.ts';
import type { Job } from './job.ts';
import { keyShortcut, textShortcut, type Clue, type Shortcut } from './shortcut.ts';
import type { RecordView } from './view.ts';

/** All the conditions of one read. */
export interface Filter {
  /** The matches. This alone decides a result. */
  select(records: RecordView[]): RecordView[];
  shortcut: Shortcut | null;
}

type Conditions = Pick<Job, 'selection' | 'key'> & {
  query: Pick<Job['query'], 'contains' | 'anywhere' | 'anyCase'>;
};

export const hasConditions = ({ query, selection, key }: Conditions): boolean =>
  Boolean(query.contains) || selection !== null || key !== undefined;

export function openFilter(
  conditions: Conditions,
  decoder: Decoder,
  selector: Selector | null,
): Filter | null {
  if (!hasConditions(conditions)) return null;
  const {
    query: { contains, anywhere, anyCase },
    selection,
    key,
  } = conditions;
  const tests: ((record: RecordView) => boolean)[] = [];
  const clues: Clue[] = [...(selection?.pushdown.literals ?? [])];
  if (key !== undefined) tests.push(({ raw }) => (key && raw.key ? raw.key.equals(key) : key === raw.key));
  if (contains) {
    tests.push(containsTest(contains, anywhere, anyCase));
    // What has no letter case is still the same in the bytes.
    const clue = anyCase ? contains.replace(/[\p{Cased}\p{M}]/gu, ' ') : contains;
    clues.push({ texts: [clue], sides: anywhere ? ['value', 'key'] : ['value'] });
  }
  return {
    select(records) {
      const kept = tests.reduce((left, test) => left.filter(test), records);
      return selector && kept.length > 0 ? selector.select(kept) : kept;
    },
    shortcut: key === undefined ? textShortcut(clues, decoder) : keyShortcut(key),
  };
}
