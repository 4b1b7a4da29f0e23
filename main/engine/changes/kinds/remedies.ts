import { awaitsElection } from '../../../../shared/capacity.ts';
import { formatAge, formatSome, plural } from '../../../../shared/format.ts';
import { fail, ProblemError } from '../../../../shared/problem.ts';
import { electPreferredLeaders } from '../../kafka/admin/leaders.ts';
import { existingTopic } from '../../kafka/admin/topics.ts';
import { describeTransaction, fenceProducer, writeAbortMarker } from '../../kafka/admin/transactions.ts';
import { noLeader } from '../../kafka/offsets.ts';
import { describeProducers, findTransactionalIds } from '../../kafka/producers.ts';
import { Topic } from '../../kafka/records/topic.ts';
import { aroundTopic } from '../affected.ts';
import { stepsTo, when, type Planner, type Scene, type State } from '../draft.ts';
import { placeName, showOffset } from './positions.ts';

export const planLeadersElect: Planner<'leaders-elect'> = async (scene, { topic }) => {
  async function partitions() {
    const topics = topic
      ? [await existingTopic(scene.client(), topic)]
      : (await scene.client().metadata(null)).topics;
    return topics.flatMap(({ name, partitions }) =>
      partitions.map((each) => ({
        ...each,
        topic: name,
        place: placeName(name, each.partition),
        preferred: each.replicas[0] ?? -1,
      })),
    );
  }
  const astray = (await partitions()).filter(({ leader, preferred }) => leader !== preferred);
  const { ready = [], behind = [] } = Object.groupBy(astray, (each) =>
    awaitsElection(each) ? 'ready' : 'behind',
  );
  const places = new Set(ready.map(({ place }) => place));
  const stateOf = (all: typeof astray): State =>
    new Map(
      all.flatMap(({ place, leader }) =>
        places.has(place) && leader !== null ? [[place, String(leader)]] : [],
      ),
    );
  const seen = stateOf(ready);
  return {
    topic,
    seen,
    title: `Elect the preferred leaders of ${topic ?? 'every topic'}`,
    read: async () => stateOf(await partitions()),
    steps: stepsTo(
      seen,
      ready.map(({ place, preferred }) => [place, String(preferred)] as const),
      { show: (broker) => (broker === null ? 'no leader' : `broker ${broker}`) },
    ),
    affected: topic ? aroundTopic(scene, topic) : [],
    warnings: [
      ...when(
        ready.length > 0,
        'Clients of these partitions pause for a moment, while they find the new leader.',
      ),
      ...when(
        behind.length > 0,
        `Left out, since the preferred replica is not in sync: ${formatSome(behind.map(({ place }) => place.replace(', partition ', '/')))}.`,
      ),
    ],
    undo: 'Kafka can only elect the preferred leader, and not the one before it. No record is lost.',
    write: () => electPreferredLeaders(scene.client(), ready),
  };
};

const COORDINATOR = 'The coordinator';

async function openTransactions(scene: Scene, name: string, producerId: bigint) {
  const topic = await Topic.open(scene.client(), name);
  const { states, problems } = await describeProducers(topic);
  const owners = await findTransactionalIds(scene.client(), [producerId]);
  const [problem] = [...problems, ...owners.problems];
  // A coordinator that did not answer may be about to commit it.
  if (problem) throw new ProblemError(problem);
  const id = owners.found.get(producerId)?.transactionalId;
  const known = id === undefined ? null : await describeTransaction(scene.client(), id);
  const tracked = known?.topics.find((each) => each.topic === name)?.partitions ?? [];
  const open = states
    .filter((each) => each.producerId === producerId && each.currentTxnStartOffset >= 0n)
    .sort((a, b) => a.partition - b.partition)
    .map((each) => ({
      ...each,
      leader: topic.leaderOf(each.partition),
      isTracked: tracked.includes(each.partition),
    }));
  const state: State = new Map(
    open.map((each) => [placeName(name, each.partition), String(each.currentTxnStartOffset)]),
  );
  state.set(
    COORDINATOR,
    known ? `${known.transactionState} at epoch ${known.producerEpoch}` : 'unaware of it',
  );
  return { open, known, state };
}

/**
 * A marker ends one partition's part alone, so on a transaction that may still commit it would split that in two.
 * Only what the coordinator has lost gets markers. What it knows of, it aborts whole.
 */
export const planTransactionAbort: Planner<'transaction-abort'> = async (scene, { topic, producerId }) => {
  const look = () => openTransactions(scene, topic, BigInt(producerId));
  const { open, known, state: seen } = await look();
  if (open.length === 0)
    fail(
      'not-found',
      `Producer ${producerId} has no open transaction on ${topic}.`,
      'It may have ended by itself. To look again: headwater producers TOPIC',
    );
  const live = open.some(({ isTracked }) => isTracked) ? known : null;
  if (live && live.transactionState !== 'Ongoing')
    fail(
      'transaction-ending',
      `The coordinator is ending that transaction (${live.transactionState}).`,
      'Wait for it. If it stays so, look for partitions without a leader.',
    );
  const lastMs = Math.max(...open.map(({ lastTimestamp }) => Number(lastTimestamp)));
  const idle =
    lastMs < 0
      ? []
      : [`Its last write was ${formatAge(new Date(lastMs).toISOString(), Date.parse(scene.context.now()))}.`];
  return {
    topic,
    seen,
    title: `Abort the transaction of producer ${producerId} on ${topic}`,
    read: async () => (await look()).state,
    steps: stepsTo(
      seen,
      open.map(({ partition }) => [placeName(topic, partition), null] as const),
      { show: (offset) => (offset === null ? 'aborted' : `open from offset ${showOffset(offset)}`) },
    ),
    affected: aroundTopic(scene, topic, ['writers']),
    warnings: [
      ...idle,
      live
        ? `It is not hanging: the coordinator knows it as ${live.transactionalId}. All of it is aborted, in ${plural(live.topics.length, 'topic')}, and a producer that still runs under that id is fenced and must restart.`
        : known
          ? `The coordinator of ${known.transactionalId} does not count these partitions in any transaction, so it hangs.`
          : 'No coordinator shows it, so it hangs, unless its transactional id is hidden from this login. If so, a commit that comes later would lack these records.',
    ],
    confirm: topic,
    undo: 'Readers of committed records will never see what it wrote.',
    async write() {
      if (live) await fenceProducer(scene.client(), live.transactionalId);
      for (const state of open.filter(({ isTracked }) => !isTracked)) {
        if (state.leader === null) throw new ProblemError(noLeader(topic, state.partition));
        await writeAbortMarker(scene.client(), state.leader, topic, state);
      }
    },
  };
};
