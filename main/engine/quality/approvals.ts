// Anyone who may write to the governance topic can add a rule, and its result is shared. On a masked field that
// would answer "is the salary above X?", so such a rule reads the field only where someone has approved its text.
import { describeCheck } from '../../../shared/wording/quality.ts';
import type { Check } from '../../../shared/metadata/quality-checks.ts';
import { recordActivity } from '../activity/log.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store/store.ts';
import { digestOf, IN_SCOPE, scopeOf, type Definition } from './definitions.ts';
import type { CheckedTopic } from './outcome.ts';

export function loadApprovals(store: Store, connection: Connection, subject?: string) {
  const approved = new Set(
    store
      .all<{ line: string }>(
        `SELECT subject || ' ' || digest || ' ' || name AS line FROM quality_approvals WHERE connection = @key AND ${IN_SCOPE}`,
        scopeOf(connection, subject),
      )
      .map(({ line }) => line),
  );
  return (id: string, { name, digest }: Definition): boolean => approved.has(`${id} ${digest} ${name}`);
}

export function recordUnmasking(
  context: Context,
  { connection, name }: CheckedTopic,
  check: Check,
  act: string,
): void {
  recordActivity(context, connection, {
    action: 'reveal',
    topic: name,
    fields: 'field' in check ? [check.field] : [],
    detail: `${act} the quality check "${describeCheck(check)}"`,
    outcome: 'done',
  });
}

export function approve(context: Context, topic: CheckedTopic, name: string, check: Check): void {
  const changed = context.store.run(
    `INSERT INTO quality_approvals VALUES (@key, @id, @name, @digest)
     ON CONFLICT DO UPDATE SET digest = @digest WHERE digest != @digest`,
    { key: topic.connection.key, id: topic.id, name, digest: digestOf(check) },
  );
  if (changed > 0) recordUnmasking(context, topic, check, 'approved');
}

export function withdrawApproval(store: Store, { connection, id }: CheckedTopic, name: string): void {
  store.run('DELETE FROM quality_approvals WHERE connection = @key AND subject = @id AND name = @name', {
    key: connection.key,
    id,
    name,
  });
}
