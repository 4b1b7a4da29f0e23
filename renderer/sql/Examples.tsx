import { sqlName } from '../../shared/payloads/sql-paths.ts';
import { useQuery } from '../api/use-query.ts';
import { IS_MAC } from '../shell/commands.ts';
import { pathInSql } from './suggestions.ts';

/** Fields that are likely to have few values. */
const CATEGORY = /^value\.[\w.]*(?:status|state|type|kind|country|currency|level)$/i;

function examplesFor(topic: string, field: string): { title: string; query: string }[] {
  const from = `FROM ${sqlName(topic)}`;
  return [
    {
      title: 'The newest records',
      query: `SELECT *\n${from}\nWHERE timestamp > ago('1h')\nORDER BY timestamp DESC LIMIT 100`,
    },
    {
      title: 'Count by a field',
      query: `SELECT ${field}, count(*) AS records\n${from}\nGROUP BY 1 ORDER BY 2 DESC`,
    },
    {
      title: 'Records over time',
      query: `SELECT time_bucket('5m', timestamp) AS time, count(*) AS records\n${from}\nWHERE timestamp > ago('1d') GROUP BY 1`,
    },
    {
      title: 'The busiest keys',
      query: `SELECT key, count(*) AS records\n${from}\nGROUP BY key ORDER BY 2 DESC LIMIT 20`,
    },
    {
      title: 'Skew between partitions',
      query: `SELECT partition, sum(value_size) AS bytes\n${from}\nGROUP BY partition`,
    },
    {
      title: 'The largest records',
      query: `SELECT partition, offset, key, value_size\n${from}\nORDER BY value_size DESC LIMIT 20`,
    },
  ];
}

export function Examples({ cluster, onChoose }: { cluster: string; onChoose: (query: string) => void }) {
  const topics = useQuery('topics.list', { cluster, sort: 'recordsAtMost', descending: true, limit: 20 }).data
    ?.rows;
  const topic = topics?.find(({ name }) => !name.startsWith('_'))?.name;
  const fields = useQuery('fields.list', topic ? { cluster, topic } : null).data?.fields;
  const category = fields?.find(({ path }) => CATEGORY.test(path));
  return (
    <section className="sql-examples" aria-label="Examples">
      <h2>Ask a topic a question</h2>
      <p className="soft">
        A topic is a table. Reach into a record with a path such as <code>value.customer.id</code>, whatever
        its format. Queries only read. <kbd>{IS_MAC ? '⌘' : 'Ctrl '}Enter</kbd> runs one.
      </p>
      <ul>
        {topics &&
          examplesFor(topic ?? 'orders', category ? pathInSql(category.path) : 'value_format').map(
            ({ title, query }) => (
              <li key={title}>
                <button type="button" onClick={() => onChoose(query)}>
                  <strong>{title}</strong>
                  <code>{query}</code>
                </button>
              </li>
            ),
          )}
      </ul>
    </section>
  );
}
