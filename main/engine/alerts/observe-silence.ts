import { formatDuration } from '../../../shared/format.ts';
import type { Store } from '../store/store.ts';
import { fromPart, globOf, type Finding, type Observer } from './observation.ts';

interface Row {
  id: number;
  name: string;
  subject: string;
  /** Null if any end offset is unknown. */
  ends: string | null;
  earlierEnds: string | null;
  since: string | null;
  seenMoving: number | null;
}

/** Ends that are as they were prove silence in between, however long the laptop slept. */
function track(store: Store, { id, ends, earlierEnds, since, seenMoving }: Row, at: string) {
  if (since !== null && ends === earlierEnds) return { since, seenMoving };
  const mark = { since: at, seenMoving: Number(earlierEnds !== null) };
  store.run('INSERT OR REPLACE INTO alert_topic_ends VALUES (@id, @ends, @since, @seenMoving)', {
    id,
    ends,
    ...mark,
  });
  return mark;
}

export const observeSilence: Observer = (context, connection, rule) =>
  fromPart(context, connection, 'topics', (at) => {
    const { store } = context;
    // By custom, a leading underscore marks a topic that a tool keeps for itself.
    const rows = store.all<Row>(
      `SELECT e.id, e.name, e.subject, m.ends AS earlierEnds, since, seen_moving AS seenMoving,
         (SELECT iif(count(end_offset) = count(*), coalesce(t.uuid, '') || ' ' || sum(end_offset), NULL)
          FROM cache_partitions WHERE topic = e.id) AS ends
       FROM cache_entities e JOIN cache_topics t ON t.entity = e.id LEFT JOIN alert_topic_ends m ON m.topic = e.id
       WHERE e.connection = @key AND e.name GLOB @glob AND (@glob GLOB '_*' OR e.name NOT GLOB '_*')`,
      { key: connection.key, glob: globOf(rule) },
    );
    const limitMs = rule.threshold ?? 0;
    function judgeSilence(row: Row): Finding {
      if (row.ends === null) return { state: 'unknown', why: 'An end offset could not be read.' };
      const { since, seenMoving } = track(store, row, at);
      const silentMs = Date.parse(at) - Date.parse(since);
      if (silentMs < limitMs)
        return seenMoving
          ? { state: 'good', at }
          : { state: 'unknown', why: 'It has not been watched long enough.' };
      return {
        state: 'bad',
        at,
        since,
        entity: row.subject,
        title: `${row.name} is silent`,
        detail: `It has had no new record for at least ${formatDuration(silentMs)}; the limit is ${formatDuration(limitMs)}.`,
      };
    }
    return { findings: new Map(rows.map((row) => [row.name, judgeSilence(row)])) };
  });
