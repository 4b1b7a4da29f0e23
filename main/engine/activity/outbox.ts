import type { Problem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import type { Send } from '../evidence/share.ts';
import { toJson } from '../store/store.ts';

type Waiting = { id: string; record: string };

/** Oldest first. Those that were refused count only with `retryBlocked`. */
export const waitingActivity = (
  { store, now }: Context,
  workspace: number,
  retryBlocked: boolean,
): Waiting[] =>
  store.all<Waiting>(
    `SELECT id, record FROM activity_outbox WHERE workspace = @workspace AND due_at <= @now
     AND (@retryBlocked OR coalesce(problem ->> 'retriable', TRUE)) ORDER BY id`,
    { workspace, now: now(), retryBlocked: Number(retryBlocked) },
  );

export async function sendActivity({ store }: Context, waiting: Waiting[], send: Send): Promise<void> {
  for (const { id, record } of waiting) {
    await send([{ key: Buffer.from(id), value: Buffer.from(record) }]);
    // One that has ended meanwhile has a new record to send.
    store.run('DELETE FROM activity_outbox WHERE id = @id AND record = @record', { id, record });
  }
}

export function markActivityFailed({ store }: Context, workspace: number, problem: Problem): void {
  store.run('UPDATE activity_outbox SET problem = @problem WHERE workspace = @workspace', {
    workspace,
    problem: toJson(problem),
  });
}
