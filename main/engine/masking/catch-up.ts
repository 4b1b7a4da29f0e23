import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, fail, type Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readToEnd } from '../governance/reader.ts';
import { withAclCommand } from '../governance/topic.ts';

/** For a governance topic on another cluster, which may be out of reach while this one is not. */
const DIAL_WAIT_MS = 3000;
/** A look that was slow to fail is not repeated at once. */
const SLOW_MS = 1000;
const RETRY_AFTER_MS = 30_000;

type Look = { result: Promise<Problem | null>; validUntilMs: number };
const looks = new WeakMap<Context, Map<string, Look>>();

export const outdatedMasks = ({ name }: Connection, cause: Problem): Problem => ({
  ...cause,
  code: 'masks-outdated',
  message: `Fields of ${name} are masked by the tags known here, which may lack the team's latest. ${cause.message}`,
});

async function look(context: Context, connection: Connection, host: Connection): Promise<Problem | null> {
  const { connections } = context;
  const client = connections.client(host);
  const channel = { topic: connection.governanceTopic, host, client };
  // Only a first contact tells which workspace this is.
  const contact = connection.workspace === null ? client.metadata([]) : client.link('any');
  // If this fails, so would the read, after waiting for the same broker or repeating a refused login.
  if (host.key === connection.key) await contact;
  const reply = await attempt(async () => {
    if (!(await Promise.race([contact, sleep(DIAL_WAIT_MS, null, { ref: false })])))
      fail('timeout', `${host.name} did not answer in time.`, 'Run `headwater sync` when it does.');
    const workspace = connections.byKey(connection.key)?.workspace;
    if (workspace != null) await readToEnd(context, { ...channel, workspace });
  });
  return reply.ok ? null : withAclCommand(reply.problem, channel, ['Read']);
}

/**
 * Reads the governance topic to its end, which usually takes a Metadata request and an empty Fetch.
 * Reads that start together share one look.
 * Returns the connection as it is afterwards, and why its masks may be out of date.
 */
export async function catchUp(
  context: Context,
  given: Connection,
): Promise<{ connection: Connection; problem: Problem | null }> {
  const { connections } = context;
  const host = connections.governanceHost(given);
  if (given.recording || host.recording) return { connection: given, problem: null };
  const known = looks.get(context) ?? new Map<string, Look>();
  looks.set(context, known);
  const key = JSON.stringify([given.key, given.governanceTopic, host.bootstrap, host.security]);
  let latest = known.get(key);
  if (!latest || latest.validUntilMs < performance.now()) {
    const startedAtMs = performance.now();
    const next: Look = (latest = { result: look(context, given, host), validUntilMs: Infinity });
    known.set(key, next);
    next.result.then(
      (problem) => {
        const tookMs = performance.now() - startedAtMs;
        next.validUntilMs = problem && tookMs > SLOW_MS ? performance.now() + RETRY_AFTER_MS : -Infinity;
      },
      () => known.delete(key),
    );
  }
  const cause = await latest.result;
  // Tags name a cluster by its id, which only a first contact tells.
  if (connections.byKey(given.key)?.clusterId === null) await connections.client(given).metadata([]);
  return { connection: connections.byKey(given.key) ?? given, problem: cause && outdatedMasks(given, cause) };
}
