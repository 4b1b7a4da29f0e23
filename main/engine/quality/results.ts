import type { CheckResult, Outcome } from '../../../shared/contract/quality.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store/store.ts';
import { IN_SCOPE, scopeOf, type Definition } from './definitions.ts';
import { addToHistory } from './history.ts';
import type { CheckedTopic } from './outcome.ts';
import { retractResults, shareResults, stateOnly, type Finished } from './sharing.ts';

/** This computer's latest result of a definition. */
export function loadResults(store: Store, connection: Connection, subject?: string) {
  const rows = new Map(
    store
      .all<Record<'line' | 'checkedAt' | 'outcome', string>>(
        `SELECT subject || ' ' || digest || ' ' || name AS line, checked_at AS checkedAt, outcome FROM quality_results
         WHERE connection = @key AND ${IN_SCOPE}`,
        scopeOf(connection, subject),
      )
      .map((row) => [row.line, row]),
  );
  return (id: string, { name, digest }: Definition): CheckResult | null => {
    const row = rows.get(`${id} ${digest} ${name}`);
    return row ? { ...(JSON.parse(row.outcome) as Outcome), checkedAt: row.checkedAt, by: null } : null;
  };
}

/** Whether a check was in breach at the last run that could tell. */
export function loadBreached(store: Store, { key }: Connection): (id: string, name: string) => boolean {
  const sql =
    "SELECT subject || ' ' || name AS line FROM quality_results WHERE connection = @key AND breached";
  const lines = new Set(store.all<{ line: string }>(sql, { key }).map(({ line }) => line));
  return (id, name) => lines.has(`${id} ${name}`);
}

/** Returns whether the team has something to be told. */
export function saveResults(context: Context, topic: CheckedTopic, finished: Finished[]): boolean {
  const { store } = context;
  const checkedAt = context.now();
  return store.transaction(() => {
    for (const { definition, outcome: found, unmasked } of finished) {
      // The service publishes its incidents and its policies' logs too, which quote this.
      const outcome = unmasked && context.serving ? stateOnly(found) : found;
      const { name, digest } = definition;
      store.run(
        `INSERT INTO quality_results VALUES (@key, @id, @name, @digest, @checkedAt, @outcome, @state = 'breach')
         ON CONFLICT DO UPDATE SET digest = @digest, checked_at = @checkedAt, outcome = @outcome,
           breached = iif(@state = 'unknown', breached, @state = 'breach')`,
        {
          key: topic.connection.key,
          id: topic.id,
          name,
          digest,
          checkedAt,
          state: outcome.state,
          outcome: JSON.stringify(outcome),
        },
      );
      addToHistory(store, topic, name, outcome, Date.parse(checkedAt));
    }
    return shareResults(context, topic, finished, checkedAt);
  });
}

/** The history stays, for a removal that is undone. */
export function forgetResults(context: Context, connection: Connection, id: string, names: string[]): void {
  context.store.run(
    'DELETE FROM quality_results WHERE connection = @key AND subject = @id AND name IN (SELECT value FROM json_each(@names))',
    { key: connection.key, id, names: JSON.stringify(names) },
  );
  retractResults(context, connection, id, names);
}
