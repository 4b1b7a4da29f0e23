// The palette's search on a generated cache of 50,000 topics and 500,000 fields, and on one of a hundredth.
import { withEngine } from '../../demo/engine.ts';
import type { Row } from '../rows.ts';
import type { Caches } from './generated-cache.ts';
import { topicName } from './names.ts';
import { alternate, formatMs } from './timing.ts';

const LIMIT = 50;
const [AT_MOST_TIMES, OR_UNDER_MS] = [3, 50];
const NO_MATCH = 'zebra';

const QUERIES = {
  'a whole name': topicName(0),
  'a common word': 'orders',
  'a word of every description': 'record',
  'one letter': 'e',
  'two letters': 'pa',
  'a field': 'email',
  'a topic and a field': `${topicName(0)} id`,
  'a tag': 'tag:PII',
  'no match': NO_MATCH,
};

export async function measureSearch(cache: Caches, rounds: number): Promise<Row[]> {
  const [smallDir, hugeDir] = [await cache('small'), await cache('huge')];
  return withEngine({ dataDir: smallDir }, (onSmall) =>
    withEngine({ dataDir: hugeDir }, async (onHuge) => {
      const rows: Row[] = [];
      for (const [kind, query] of Object.entries(QUERIES)) {
        const search = (call: typeof onHuge) => async () => {
          const { length } = await call('catalog.search', { query, limit: LIMIT });
          if ((length === 0) !== (query === NO_MATCH)) throw new Error(`${query} has ${length} results.`);
        };
        const { small, huge } = await alternate(3 * rounds, { small: search(onSmall), huge: search(onHuge) });
        rows.push({
          work: `Search of 50,000 topics, generated: ${kind}`,
          figure: formatMs(huge),
          baseline: `500 topics: ${formatMs(small)}`,
          target: {
            text: `${(huge / small).toFixed(1)} times; at most ${AT_MOST_TIMES}, or under ${OR_UNDER_MS} ms`,
            isMet: huge <= AT_MOST_TIMES * small || huge < OR_UNDER_MS,
          },
        });
      }
      return rows;
    }),
  );
}
