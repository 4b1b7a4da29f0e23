import { DECISION_TYPE, OBSERVATION_TYPE } from '../governance/events.ts';
import type { Store } from '../store/store.ts';

/** As long as the governance topic keeps a tombstone. */
const KEEP_SECONDS = 30 * 86_400;

/** A purged decision's member, as in `tag:NAME`, is as secret as a value. */
const SET_OR_FIELD = "iif(instr(old.field, ':'), substr(old.field, 1, instr(old.field, ':')), old.field)";

const COLUMNS = {
  decisions: `'${DECISION_TYPE}', old.id, old.source, old.subject, ${SET_OR_FIELD}`,
  observations: `'${OBSERVATION_TYPE}', NULL, old.source, old.subject, old.field`,
  other_events: 'old.type, old.id, NULL, NULL, NULL',
};

/** The cache forgets a record before a destination reaches its tombstone. So this process notes what it forgets. */
export function noteWhatIsTakenBack(store: Store): void {
  for (const [table, columns] of Object.entries(COLUMNS)) {
    store.run(
      `CREATE TEMP TRIGGER IF NOT EXISTS ${table}_taken_back AFTER DELETE ON main.${table}
       WHEN old.record_key NOT NULL BEGIN
         DELETE FROM taken_back WHERE noted_at < unixepoch() - ${KEEP_SECONDS};
         INSERT OR REPLACE INTO taken_back VALUES (old.workspace, old.record_key, ${columns}, unixepoch());
       END`,
    );
  }
}

export type TakenBack = { type: string } & Record<'id' | 'source' | 'subject' | 'field', string | null>;

export const takenBack = (store: Store, workspace: number, key: Buffer) =>
  store.get<TakenBack>(
    'SELECT type, id, source, subject, field FROM taken_back WHERE workspace = @workspace AND record_key = @key',
    { workspace, key },
  );
