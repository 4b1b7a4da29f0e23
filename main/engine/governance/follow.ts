import { attempt } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { fetchRecords } from '../kafka/records/read-partition.ts';
import { hostedWorkspaces, type Courier } from './courier.ts';
import { savedOffset } from './reader.ts';

const LONG_POLL_MS = 20_000;
const FIRST_CONTACT_POLL_MS = 500;
const NO_TOPIC_POLL_MS = 5000;
const RETRY_BLOCKED_MS = 120_000;
const MAX_BACKOFF_MS = 30_000;

/** Waits for a new record on the topic, at most for one long poll. False if the topic does not exist yet. */
async function awaitRecord(
  { store }: Context,
  client: KafkaClient,
  workspace: number,
  topic: string,
): Promise<boolean> {
  const leader = (await client.metadata([topic])).topics[0]?.partitions[0]?.leader;
  if (leader == null) return false;
  const offset = savedOffset(store, workspace, 0) ?? 0n;
  await fetchRecords(client, { topic, partition: 0, leader, offset }, { maxWaitMs: LONG_POLL_MS });
  return true;
}

/**
 * One round of keeping a connection's workspaces current: exchange, then wait for news on sockets of its own.
 * Each call returns how long to pause before the next.
 */
export function governanceFollower(
  context: Context,
  courier: Courier,
  host: Connection,
  signal: AbortSignal,
) {
  let client: KafkaClient | undefined;
  let backoffMs = 0;
  let retriedBlockedAt = 0;
  signal.addEventListener('abort', () => client?.close());

  return async function round(): Promise<number> {
    const hosted = () => hostedWorkspaces(context, host);
    if (hosted().length === 0) return MAX_BACKOFF_MS;
    // The refresher makes the first contact, and knows not to repeat a refused login.
    if (hosted().some(({ workspace }) => workspace === null)) return FIRST_CONTACT_POLL_MS;
    // A refusal is logged by the broker, so it is not invited again on every round.
    const retryBlocked = Date.now() - retriedBlockedAt > RETRY_BLOCKED_MS;
    if (retryBlocked) retriedBlockedAt = Date.now();
    await courier.exchange(host.key, { retryBlocked });
    signal.throwIfAborted();

    const [only, ...others] = hosted();
    // Requests on one socket wait for each other, so several topics are looked at in turn, not long-polled.
    if (!only || others.length > 0) return NO_TOPIC_POLL_MS;
    const problem = context.store.get<{ retriable: number | null }>(
      "SELECT read_problem ->> 'retriable' AS retriable FROM workspaces WHERE id = @workspace",
      { workspace: only.workspace },
    );
    if (problem?.retriable === 0) return RETRY_BLOCKED_MS;
    const { workspace, topic } = only;
    const polling = (client ??= context.connections.openClient(host));
    const reachable = workspace !== null && problem?.retriable === null;
    const waited = reachable ? await attempt(() => awaitRecord(context, polling, workspace, topic)) : null;
    if (!waited?.ok) return (backoffMs = Math.min(backoffMs * 2 + 1000, MAX_BACKOFF_MS));
    backoffMs = 0;
    return waited.value ? 100 : NO_TOPIC_POLL_MS;
  };
}
