import type { Input } from '../../shared/contract/index.ts';
import { parseTime } from '../../shared/parse-time.ts';
import { fail } from '../../shared/problem.ts';

/** What the page's fields hold, as typed. */
export interface SearchForm {
  cluster: string;
  text: string;
  where: string;
  /** Names, patterns and `tag:NAME`, apart by spaces or commas. */
  topics: string;
  since: string;
  reveal: boolean;
}

/** Throws a problem if something typed makes no sense. */
export function toSearchQuery(form: SearchForm, nowMs: number): Input<'messages.search'> {
  const { cluster, text, where, since, reveal } = form;
  if (!text && !where.trim())
    fail('bad-input', 'There is nothing to search for.', 'Type a text, such as an id, or a condition.');
  const words = form.topics.match(/tag:"[^"]+"|[^\s,]+/g) ?? [];
  const isTag = (word: string) => /^tag:./.test(word);
  return {
    cluster,
    topics: words.filter((word) => !isTag(word)),
    tags: words.filter(isTag).map((word) => word.slice('tag:'.length).replace(/^"(.+)"$/, '$1')),
    sinceMs: since.trim() ? parseTime(since, nowMs) : undefined,
    contains: text || undefined,
    anywhere: true,
    where: where.trim() || undefined,
    reveal,
  };
}
