// How instances of the service share work: as Kafka consumer groups, named after the governance topic.
import { ProblemError, toProblem, type Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { explain } from '../dispatcher.ts';
import { createTopic, findTopic, groupAclCommand, withAclCommand } from '../governance/topic.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { runMember } from '../kafka/membership/member.ts';
import { backoffMs, pause } from '../timing/pause.ts';
import { placeKey, type Place } from '../kafka/membership/protocol.ts';
import type { Share, Work } from '../kafka/membership/shares.ts';
import { Topic } from '../kafka/records/topic.ts';
import { holdingsOf, noteProblem, type Holding } from './holdings.ts';

export type { Share };

export interface Sharing {
  /** The end of the group's name. */
  name: string;
  /** What the list of instances calls it. */
  label?: string;
  /** Told what keeps the work from running, and null when that has passed. */
  onProblem?: (problem: Problem | null) => void;
}

interface Plan extends Sharing {
  topics: string[];
  on: Connection;
  shared: boolean;
  /** Throws until the topics can be used. */
  prepare: (client: KafkaClient) => Promise<unknown>;
}

export const groupOf = ({ governanceTopic }: Connection, name: string): string =>
  `${governanceTopic}-${name}`;

function withGroupAcl(problem: Problem, on: Connection, { governanceTopic }: Connection): Problem {
  if (problem.code !== 'denied' || !problem.remedy.includes(` on group ${governanceTopic}-`)) return problem;
  return {
    ...problem,
    remedy: `Ask a Kafka administrator for READ on the groups that start with ${governanceTopic}-: ${groupAclCommand(on, governanceTopic)}`,
  };
}

async function takePart(context: Context, connection: Connection, plan: Plan, work: Work, stop: AbortSignal) {
  const { serving } = context;
  const { all, leaving } = holdingsOf(context);
  const signal = AbortSignal.any([stop, leaving.signal, context.closing]);
  if (!serving || signal.aborted || plan.on.mode === 'read-only') return;
  const group = groupOf(connection, plan.name);
  const about = { workspace: connection.name, group };
  const left = Promise.withResolvers<undefined>();
  const holding: Holding = {
    connection: connection.key,
    group,
    label: plan.label ?? plan.name,
    shared: plan.shared,
    places: [],
    problems: new Map(),
    left: left.promise,
  };

  const onFailure = (error: unknown, place: Place | null) => {
    const key = place ? placeKey(place) : '';
    const problem = error ? withGroupAcl(explain(context, group, error), plan.on, connection) : undefined;
    if ((problem && signal.aborted) || problem?.message === holding.problems.get(key)?.message) return;
    if (problem) holding.problems.set(key, problem);
    else holding.problems.delete(key);
    noteProblem(context, connection, holding.label, problem ?? null, `${group} ${key}`);
    plan.onProblem?.([...holding.problems.values()][0] ?? null);
  };
  const onHeld = (places: Place[]) => {
    const partitions = places.map(placeKey);
    if (partitions.join() !== holding.places.map(placeKey).join())
      serving.log.info({ ...about, partitions }, places.length > 0 ? 'Took on work' : 'Gave up work');
    holding.places = places;
  };

  const client = context.connections.openClient(plan.on);
  all.add(holding);
  let isReady = false;
  signal.addEventListener('abort', () => isReady || client.close());
  try {
    for (let failures = 0; !isReady && !signal.aborted; failures++) {
      try {
        await plan.prepare(client);
        isReady = true;
        onFailure(null, null);
      } catch (error) {
        onFailure(error, null);
        await pause(backoffMs(failures, 250), signal);
      }
    }
    if (signal.aborted) return;
    const { instance, config } = serving;
    const sessionMs = config.sessionTimeoutMs;
    const membership = { client, group, topics: plan.topics, instance, sessionMs, onFailure, onHeld };
    await runMember(membership, work, signal);
  } finally {
    client.close();
    all.delete(holding);
    for (const key of holding.problems.keys())
      noteProblem(context, connection, holding.label, null, `${group} ${key}`);
    left.resolve(undefined);
  }
}

/** Runs `work` for this instance's share of the topics' partitions, until the signal aborts or the engine closes. */
export function shareTopics(
  context: Context,
  connection: Connection,
  sharing: Sharing & { topics: string[]; on?: Connection },
  work: Work,
  signal: AbortSignal,
): Promise<void> {
  const prepare = (client: KafkaClient) =>
    Promise.all(sharing.topics.map((name) => Topic.open(client, name)));
  const plan = { ...sharing, on: sharing.on ?? connection, shared: true, prepare };
  return takePart(context, connection, plan, work, signal);
}

/** Runs `work` on whichever instance holds partition 0 of the governance topic in a group of this name. */
export function onOneInstance(
  context: Context,
  connection: Connection,
  sharing: Sharing,
  work: Work,
  signal: AbortSignal,
): Promise<void> {
  const host = context.connections.governanceHost(connection);
  const topic = connection.governanceTopic;
  const prepare = async (client: KafkaClient) => {
    const channel = { workspace: connection.workspace ?? 0, topic, host, client };
    try {
      if (!(await findTopic(channel))) await createTopic(channel);
    } catch (error) {
      throw new ProblemError(withAclCommand(toProblem(error), channel, ['Read', 'Write']));
    }
  };
  const first: Work = (share) => (share.partition === 0 ? work(share) : pause(2 ** 31 - 1, share.signal));
  const plan = { ...sharing, topics: [topic], on: host, shared: false, prepare };
  return takePart(context, connection, plan, first, signal);
}
