import type { PolicyLogLine } from '../../../shared/contract/policies.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store/store.ts';

export type Entry = Pick<PolicyLogLine, 'text'> & Partial<Pick<PolicyLogLine, 'level' | 'entity' | 'change'>>;
export type Log = (entry: Entry) => void;

const KEPT_LINES = 2000;
const HERE = 'workspace = @workspace AND cluster_id = @clusterId';

/** A policy's log on this laptop. `listener` hears each line too. */
export const logOf =
  (
    { store, now }: Context,
    connection: Subject,
    policy: string,
    listener?: (line: PolicyLogLine) => void,
  ): Log =>
  ({ text, level = 'info', entity = null, change = null }) => {
    const place = { workspace: connection.workspace, clusterId: connection.clusterId, policy };
    const line = { policy, time: now(), level, entity, text, change };
    store.transaction(() => {
      store.run(
        'INSERT INTO policy_log VALUES (NULL, @workspace, @clusterId, @policy, @time, @level, @entity, @text, @change)',
        { ...place, ...line },
      );
      store.run(
        `DELETE FROM policy_log WHERE ${HERE} AND policy = @policy AND id <= (SELECT id FROM policy_log
           WHERE ${HERE} AND policy = @policy ORDER BY id DESC LIMIT 1 OFFSET ${KEPT_LINES})`,
        place,
      );
    });
    listener?.({ cluster: connection.name, ...line });
  };

/** Newest first. */
export const readLog = (
  store: Store,
  { name: cluster, workspace, clusterId }: Subject,
  name: string | undefined,
  limit = -1,
): PolicyLogLine[] =>
  store.all<PolicyLogLine>(
    `SELECT @cluster AS cluster, policy, time, level, entity, text, change_id AS change FROM policy_log
     WHERE ${HERE} AND (@name IS NULL OR policy = @name) ORDER BY id DESC LIMIT @limit`,
    { cluster, workspace, clusterId, name: name ?? null, limit },
  );
