import type { CheckStatus } from '../../../shared/contract/quality.ts';
import { attempt } from '../../../shared/problem.ts';
import { checkRules } from '../alerts/check.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { Courier } from '../governance/courier.ts';
import { loadApprovals } from './approvals.ts';
import { loadDefinitions } from './definitions.ts';
import { evaluate } from './evaluate.ts';
import type { CheckedTopic } from './outcome.ts';
import { saveResults } from './results.ts';
import { loadStatuses } from './status.ts';

/** In a long run, alerts and the team hear of results this often. */
const TELL_EVERY_MS = 5000;

export const checkQualityRules = (context: Context, { key }: Connection): void =>
  checkRules(context, key, ({ kind }) => kind === 'quality');

/** Checks the topics of one connection in turn, and yields each one's statuses when they are saved. */
export async function* runChecks(
  context: Context,
  courier: Courier,
  topics: CheckedTopic[],
  signal: AbortSignal,
): AsyncGenerator<{ topic: CheckedTopic; checks: CheckStatus[] }> {
  const { store, connections, emit } = context;
  let hasNews = false;
  let toldAtMs = performance.now();
  for (const topic of topics) {
    const { connection, id } = topic;
    const isApproved = loadApprovals(store, connection, id);
    const tasks = (loadDefinitions(store, connection, id).get(id) ?? []).flatMap((definition) =>
      definition.check ? { definition, check: definition.check, unmasked: isApproved(id, definition) } : [],
    );
    hasNews = saveResults(context, topic, await evaluate(context, topic, tasks, signal)) || hasNews;
    if (topic === topics.at(-1) || performance.now() - toldAtMs > TELL_EVERY_MS) {
      checkQualityRules(context, connection);
      emit({ type: 'changed' });
      if (hasNews)
        await attempt(() =>
          courier.exchange(connections.governanceHost(connection).key, { retryBlocked: false }),
        );
      signal.throwIfAborted();
      [hasNews, toldAtMs] = [false, performance.now()];
    }
    yield { topic, checks: loadStatuses(context, connection, { subject: id, own: true }).get(id) ?? [] };
  }
}
