import { parseId } from '../../../shared/ids.ts';
import { isSensitiveTag, sensitiveAmong, tagKey } from '../../../shared/metadata/sensitive.ts';
import type { Store } from '../store/store.ts';

/** A tag's letter case does not matter to any of these. */
export interface TagRules {
  isSensitive: (tag: string) => boolean;
  /** Whether it follows the data downstream. Unless its definition says, a sensitive tag does. */
  spreads: (tag: string) => boolean;
  /** Someone else made it not sensitive. It stays so here until that is accepted. */
  isHeld: (tag: string) => boolean;
  /** The keys of the sensitive tags beyond the built-in ones, as plain data for the scanner's threads. */
  defined: string[];
}

/** SQL for the subjects of one scheme, as a range that an index can serve. */
export const inScheme = (scheme: string, column = 'subject'): string =>
  `${column} >= '${scheme}://' AND ${column} < '${scheme}:/0'`;

export function loadTagRules(store: Store, workspace: number | null): TagRules {
  const where = `workspace = @workspace AND ${inScheme('tag')}`;
  const rows = store.all<{ subject: string; says: string }>(
    `SELECT subject, field || ' ' || value AS says FROM fields WHERE ${where} AND field IN ('sensitive', 'spreads')
     UNION SELECT subject, field || ' ' || value FROM decisions WHERE ${where} AND field = 'sensitive' AND live
     UNION SELECT subject, 'held' FROM held_masks WHERE ${where}`,
    { workspace },
  );
  const keysThat = (wanted: string) =>
    new Set(
      rows.flatMap(({ subject, says }) => (says === wanted ? tagKey(parseId(subject)?.name ?? '') : [])),
    );
  const [standing, held] = [keysThat('sensitive true'), keysThat('held')];
  const [spreading, staying] = [keysThat('spreads true'), keysThat('spreads false')];
  const defined = [...new Set([...standing, ...held])].filter((key) => key && !isSensitiveTag(key)).sort();
  const isSensitive = sensitiveAmong(defined);
  return {
    defined,
    isSensitive,
    spreads: (tag) => spreading.has(tagKey(tag)) || (isSensitive(tag) && !staying.has(tagKey(tag))),
    isHeld: (tag) => defined.includes(tagKey(tag)) && !standing.has(tagKey(tag)),
  };
}
