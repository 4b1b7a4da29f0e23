import type { Store } from '../store/store.ts';

/** What says which work may run, and what that work keeps for itself. */
const TABLES = [
  'log_follows',
  'log_reads',
  'log_denials',
  'log_denial_events',
  'runner_hosts',
  'runner_checks',
  'alert_rules',
  'alert_incidents',
  'quality_watches',
  'quality_approvals',
  'quality_policies',
  'quality_results',
  'policy_approvals',
  'policy_made',
  'policy_states',
  'policy_log',
  'pseudonym_key',
];

/**
 * Hides those tables behind empty temporary ones, which SQLite prefers and only this process sees. So a service runs
 * nothing that was approved in its data folder, and a window on the same folder nothing from the service's config.
 */
export function useOwnTables(store: Store): void {
  const definitions = store.all<{ sql: string }>(
    `SELECT sql FROM main.sqlite_schema WHERE tbl_name IN (SELECT value FROM json_each(@tables))
       AND type IN ('table', 'index') AND sql NOT NULL ORDER BY type = 'index'`,
    { tables: JSON.stringify(TABLES) },
  );
  for (const { sql } of definitions)
    store.run(
      sql
        .replace(/^CREATE (TABLE|(?:UNIQUE )?INDEX) /, 'CREATE $1 temp.')
        // A key cannot refer to a table in another database.
        .replace(/REFERENCES (\w+)(?: ON DELETE (?:CASCADE|SET NULL))?/g, (whole, table: string) =>
          TABLES.includes(table) ? whole : '',
        ),
    );
}
