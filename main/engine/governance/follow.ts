import { attempt } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import { watchSecretFiles } from '../clusters/login/secret-files.ts';
import type { Context } from '../context.ts';
import { isAstray, unreachableBecause } from '../discovery/reach.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { pauseUntil } from '../timing/pause-until.ts';
import { hostedWorkspaces, type Courier } from './courier.ts';
import { tail } from './tail.ts';

const ROUND_MS = 20_000;
const MIN_ROUND_MS = 100;
const FIRST_CONTACT_POLL_MS = 500;
const NO_TOPIC_POLL_MS = 5000;
/** Then a missing topic is looked for once a round: many clusters never get one. */
const QUICK_POLLS = 12;
const RETRY_BLOCKED_MS = 120_000;
const MAX_BACKOFF_MS = 30_000;

/**
 * One round of keeping a connection's workspaces current: exchange, then apply news as it comes, on sockets of its own.
 * Each call returns how long to pause before the next.
 */
export function governanceFollower(
  context: Context,
  courier: Courier,
  host: Connection,
  signal: AbortSignal,
) {
  // Requests on one socket wait for each other, so each topic has a client.
  const clients = new Map<number, KafkaClient>();
  const tailing = new Map<number, Promise<number>>();
  let backoffMs = 0;
  const misses = new Map<number, number>();
  let retriedBlockedAt = 0;
  signal.addEventListener('abort', () => clients.forEach((client) => client.close()));

  const lastRead = (workspace: number) =>
    context.store.get<{ retriable: number | null; code: string | null }>(
      "SELECT read_problem ->> 'retriable' AS retriable, read_problem ->> 'code' AS code FROM workspaces WHERE id = @workspace",
      { workspace },
    );

  /** Ends early when a refresh or another's read gets through after one that failed, or when a secret is mended. */
  async function rest(
    workspace: number,
    pauseMs: number,
    hasNewSecret: () => Promise<boolean>,
  ): Promise<number> {
    const failures = () => [
      lastRead(workspace)?.retriable !== null,
      unreachableBecause(context.store, host.key) !== null,
    ];
    let before = failures();
    function isMended() {
      const earlier = before;
      before = failures();
      const isOver = before.some((fails, index) => earlier[index] && !fails);
      return isOver || (before.includes(true) && hasNewSecret());
    }
    if (await pauseUntil(isMended, pauseMs, signal)) backoffMs = 0;
    return 0;
  }

  async function follow(workspace: number, topic: string): Promise<number> {
    const problem = lastRead(workspace);
    if (problem?.retriable === 0 && !isAstray(problem.code ?? '')) return RETRY_BLOCKED_MS;
    const client = clients.get(workspace) ?? context.connections.openClient(host);
    clients.set(workspace, client);
    const channel = { workspace, topic, host, client };
    const soonestEndMs = performance.now() + MIN_ROUND_MS;
    const tailed = problem?.retriable === null ? await attempt(() => tail(context, channel, ROUND_MS)) : null;
    if (!tailed?.ok) return (backoffMs = Math.min(backoffMs * 2 + 1000, MAX_BACKOFF_MS));
    backoffMs = 0;
    const missed = tailed.value ? 0 : (misses.get(workspace) ?? 0) + 1;
    misses.set(workspace, missed);
    if (missed > 0) return missed > QUICK_POLLS ? ROUND_MS : NO_TOPIC_POLL_MS;
    return Math.max(0, soonestEndMs - performance.now());
  }

  return async function round(): Promise<number> {
    const hosted = () => hostedWorkspaces(context, host);
    if (hosted().length === 0) return MAX_BACKOFF_MS;
    // The refresher makes the first contact, and knows not to repeat a refused login.
    if (hosted().some(({ workspace }) => workspace === null)) return FIRST_CONTACT_POLL_MS;
    // A refusal is logged by the broker, so it is not invited again on every round.
    const retryBlocked = Date.now() - retriedBlockedAt > RETRY_BLOCKED_MS;
    if (retryBlocked) retriedBlockedAt = Date.now();
    const hasNewSecret = await watchSecretFiles(host.security, context.connections.vault);
    signal.throwIfAborted();
    await courier.exchange(host.key, { retryBlocked });
    signal.throwIfAborted();

    // A workspace that must pause holds up no other: the round ends when the first of them is due.
    for (const { workspace, topic } of hosted()) {
      if (workspace === null || tailing.has(workspace)) continue;
      const due = follow(workspace, topic).then((pauseMs) => rest(workspace, pauseMs, hasNewSecret));
      tailing.set(
        workspace,
        due.catch(() => MAX_BACKOFF_MS).finally(() => tailing.delete(workspace)),
      );
    }
    return Promise.race(tailing.values());
  };
}
