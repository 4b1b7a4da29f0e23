import type { Decision, FieldState, WorkspaceStatus } from '../../../shared/contract/governance.ts';
import { problem, type Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { fromJson } from '../store/store.ts';
import { hostedWorkspaces } from './courier.ts';
import { loadDecisions, type StoredDecision } from './decisions.ts';
import { currentFields } from './derive.ts';
import { displayTime } from './events.ts';
import { newestFirst } from './resolve.ts';

export interface Undelivered {
  state: 'queued' | 'blocked' | 'local';
  problem: Problem | null;
}

export const IS_MISSING =
  'NOT d.on_topic AND NOT EXISTS (SELECT 1 FROM outbox WHERE workspace = d.workspace AND decision = d.id)';

function keptLocal({ name, recording }: Connection): Problem {
  return recording
    ? problem(
        'recording',
        `${name} is a recording, so edits stay on this laptop.`,
        'Connect to a real cluster to share edits.',
      )
    : problem(
        'read-only',
        `${name} is read-only, so edits stay on this laptop.`,
        'Change its mode to metadata to publish them.',
      );
}

/** Why each decision in a workspace's outbox has not been published yet, by decision id. */
export function undelivered(
  { store, connections }: Context,
  connection: Connection,
): Map<string, Undelivered> {
  const byKey = new Map(connections.list().map((each) => [each.key, each]));
  const host = connections.governanceHost(connection);
  const rows = store.all<{ decision: string; via: number | null; problem: string | null }>(
    'SELECT decision, via, problem FROM outbox WHERE workspace = @workspace ORDER BY seq',
    { workspace: connection.workspace },
  );
  return new Map(
    rows.map((row): [string, Undelivered] => {
      const via = byKey.get(row.via ?? host.key) ?? host;
      if (via.mode === 'read-only' || via.recording)
        return [row.decision, { state: 'local', problem: keptLocal(via) }];
      const problem = fromJson<Problem>(row.problem);
      return [row.decision, { state: problem?.retriable === false ? 'blocked' : 'queued', problem }];
    }),
  );
}

/** Turns stored decisions into the contract's shape. */
export function decisionPresenter(
  context: Context,
  connection: Connection,
): (stored: StoredDecision) => Decision {
  const waiting = undelivered(context, connection);
  return ({ id, subject, field, value, time, source, supersedes, redacted, live, onTopic }) => ({
    id,
    subject,
    field,
    value,
    time: displayTime(time),
    source,
    supersedes,
    redacted,
    live,
    state: waiting.get(id)?.state ?? (onTopic ? 'published' : 'missing'),
  });
}

export function fieldStates(
  context: Context,
  connection: Connection,
  subject: string,
  present = decisionPresenter(context, connection),
): FieldState[] {
  const live = loadDecisions(context.store, connection.workspace, 'subject = @subject AND live', {
    subject,
  }).sort(newestFirst);
  const byField = Map.groupBy(live, ({ field }) => field);
  return currentFields(context.store, connection.workspace, subject).map((current) => ({
    ...current,
    live: byField.get(current.field)?.map(present) ?? [],
  }));
}

/** Why the last read of a connection's governance topic failed. */
export function readProblemOf({ store }: Context, { workspace }: Connection): Problem | null {
  const row = store.get<{ problem: string | null }>(
    'SELECT read_problem AS problem FROM workspaces WHERE id = @workspace',
    { workspace },
  );
  return fromJson<Problem>(row?.problem ?? null);
}

export function workspaceStatus(context: Context, connection: Connection): WorkspaceStatus {
  const { store, connections } = context;
  const { workspace, governanceTopic: topic } = connection;
  const host = connections.governanceHost(connection);
  const row = store.get<{
    topic_exists: number | null;
    lost: WorkspaceStatus['lost'];
    read_at: string | null;
  }>('SELECT * FROM workspaces WHERE id = @workspace', { workspace });
  const waiting = Object.groupBy(undelivered(context, connection).values(), ({ state }) => state);
  const count = (from: string, where = 'TRUE') =>
    store.count(`SELECT count(*) FROM ${from} WHERE workspace = @workspace AND ${where}`, { workspace });
  const missing = row?.lost ? count('decisions d', IS_MISSING) : 0;
  return {
    cluster: host.name,
    clusters:
      hostedWorkspaces(context, host)
        .find((each) => each.topic === topic)
        ?.members.map(({ name }) => name) ?? [],
    topic,
    exists: row?.topic_exists == null ? null : row.topic_exists === 1,
    readAt: row?.read_at ?? null,
    readProblem: readProblemOf(context, connection),
    publishProblem: (waiting.blocked ?? waiting.queued ?? waiting.local)?.[0]?.problem ?? null,
    // Once the topic has every decision again, whoever sent them, there is nothing left to say.
    lost: missing > 0 ? (row?.lost ?? null) : null,
    decisions: count('decisions'),
    queued: waiting.queued?.length ?? 0,
    blocked: waiting.blocked?.length ?? 0,
    local: waiting.local?.length ?? 0,
    missing,
    conflicts: count('fields', 'conflict'),
    setAside: count('set_aside'),
  };
}
