// Reads what lies after each distinct commit, within a budget. What is left over is carried to the next refresh.
import type { Uncounted } from '../../../shared/contract/catalog.ts';
import { attempt } from '../../../shared/problem.ts';
import { boundsOf } from '../discovery/bounds.ts';
import type { Survey } from '../discovery/survey.ts';
import { topicsLacking } from '../kafka/authorized-operations.ts';
import { inChunks } from '../kafka/bridge.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { ErrorCode } from '../kafka/codes.ts';
import { fetchMany } from '../kafka/records/fetch-many.ts';
import type { FetchedPartition } from '../kafka/records/fetch.ts';
import { extendTally, resumeTally, tallyFromJson, type Tally } from './tally.ts';

export interface Counted {
  tally: Tally;
  /** Why the tally stops short of the end. */
  uncounted: Uncounted | null;
}

/** By `commitKey`. */
export type Counts = Map<string, Counted>;

interface Probe extends Counted {
  topic: string;
  partition: number;
  leader: number | null;
  end: bigint;
  /** Its commit has not moved since the last refresh. */
  still: boolean;
  fetchBytes: number;
  /** It has reached an open transaction, which only a read-uncommitted Fetch gets past. */
  pastStable: boolean;
}

const KIB = 1024;
const MIB = 1024 * KIB;
const BUDGET = { bytes: 8 * MIB, requestsPerBroker: 100, ms: 10_000 };
/** A backlog is counted only if it is this small. Of a larger one, only the first record is looked for. */
const COUNTABLE = { offsets: 50_000, bytes: 2 * MIB };
const FIRST_FETCH_BYTES = 16 * KIB;
const PARTITIONS_PER_REQUEST = 250;
const TOPICS_PER_REQUEST = 1000;
/** So few offsets may well be markers alone. */
export const FEW_OFFSETS = 10;

export const partitionKey = ({ topic, partition }: { topic: string; partition: number }): string =>
  `${partition} ${topic}`;

export const commitKey = (place: { topic: string; partition: number }, committed: bigint | string): string =>
  `${committed} ${partitionKey(place)}`;

function probesOf(survey: Survey, remembered: Map<string, string>, nowMs: number): Map<string, Probe> {
  const bounds = boundsOf(survey);
  const topics = new Map(survey.topics.found.map((topic) => [topic.name, topic]));
  const probes = new Map<string, Probe>();
  for (const commit of survey.groups.found.listed.flatMap(({ commits }) => commits ?? [])) {
    const { topic, partition, offset } = commit;
    const { start, end } = bounds(topic, partition);
    if (end === null || offset >= end) continue;
    const key = commitKey(commit, offset);
    if (probes.has(key)) continue;
    const layout = topics.get(topic);
    const policy = survey.configs.found.get(topic)?.find(({ name }) => name === 'cleanup.policy')?.value;
    const log = { uuid: layout?.uuid ?? null, start, end, compacted: policy !== 'delete' };
    const known = remembered.get(key);
    const tally = resumeTally(known ? tallyFromJson(known) : undefined, offset, log, nowMs);
    probes.set(key, {
      topic,
      partition,
      end,
      tally,
      leader: layout?.partitions[partition]?.leader ?? null,
      uncounted: progressOf(tally, end),
      still: known !== undefined,
      fetchBytes: FIRST_FETCH_BYTES,
      pastStable: false,
    });
  }
  return probes;
}

function progressOf({ from, to, first, bytes }: Tally, end: bigint): Uncounted | null {
  if (to >= end) return null;
  const left = Number(end - to);
  const isFar = left > COUNTABLE.offsets || (left * bytes) / Number(to - from) > COUNTABLE.bytes;
  return first && isFar ? 'too-far' : 'not-yet';
}

const offsetsLeft = ({ end, tally }: Probe) => Number(end - tally.to);

/** First those that may be caught up or stalled, then the furthest behind. */
const urgency = (probe: Probe) => (offsetsLeft(probe) <= FEW_OFFSETS ? 2 : Number(probe.still));

/** A Fetch names a partition once, and has one isolation level. */
function nextRequest(waiting: Probe[], bytesLeft: number): Probe[] {
  const chosen = new Map<string, Probe>();
  for (const probe of waiting) {
    if (chosen.size >= PARTITIONS_PER_REQUEST || bytesLeft <= 0) break;
    if (probe.pastStable !== waiting[0]?.pastStable || chosen.has(partitionKey(probe))) continue;
    chosen.set(partitionKey(probe), probe);
    bytesLeft -= probe.fetchBytes;
  }
  return [...chosen.values()];
}

/** The answer also serves every other commit that stands within it. */
function accept(asked: Probe, answer: FetchedPartition, neighbours: Probe[], wasFirst: boolean): void {
  const { errorCode, batches, stableEnd } = answer;
  const from = asked.tally.to;
  const last = batches.at(-1)?.lastOffset ?? -1n;
  if (errorCode !== ErrorCode.NONE) {
    asked.uncounted = errorCode === ErrorCode.TOPIC_AUTHORIZATION_FAILED ? 'denied' : 'failed';
  } else if (last >= from) {
    for (const probe of neighbours.filter(({ tally }) => from <= tally.to && tally.to <= last)) {
      extendTally(probe.tally, batches, probe.end);
      probe.uncounted = progressOf(probe.tally, probe.end);
      probe.pastStable = probe.tally.to >= stableEnd;
    }
  } else if (!asked.pastStable && from >= stableEnd) asked.pastStable = true;
  // Only the first partition is sure to get a batch that is larger than it asked for.
  else if (wasFirst) asked.uncounted = 'failed';
  asked.fetchBytes = Math.min(asked.fetchBytes * 8, MIB);
}

async function askLeader(
  client: KafkaClient,
  leader: number,
  probes: Probe[],
  { bytes, untilMs }: { bytes: number; untilMs: number },
): Promise<void> {
  let spent = 0;
  const byPartition = Map.groupBy(probes, partitionKey);
  for (let sent = 0; sent < BUDGET.requestsPerBroker && performance.now() < untilMs; sent++) {
    const waiting = probes.filter(({ uncounted }) => uncounted === 'not-yet');
    // Ages come before counts, which get no more than half of the bytes.
    const ageless = waiting.filter(({ tally }) => !tally.first);
    const asked =
      ageless.length > 0 ? nextRequest(ageless, bytes - spent) : nextRequest(waiting, bytes / 2 - spent);
    if (!asked[0]) return;
    const wanted = asked.map((probe) => ({ ...probe, offset: probe.tally.to, maxBytes: probe.fetchBytes }));
    const committed = !asked[0].pastStable;
    const reply = await attempt(() => fetchMany(client, leader, wanted, committed));
    if (!reply.ok) for (const probe of waiting) probe.uncounted = 'failed';
    if (!reply.ok || reply.value.length === 0) return;
    const answers = new Map(reply.value.map((answer) => [partitionKey(answer), answer]));
    for (const [index, probe] of asked.entries()) {
      const answer = answers.get(partitionKey(probe));
      spent += answer?.size ?? 0;
      if (answer) accept(probe, answer, byPartition.get(partitionKey(probe)) ?? [], index === 0);
    }
  }
}

/** `remembered` has the last refresh's tallies as JSON, by `commitKey`. A failure costs only its own counts. */
export async function countUnread(
  client: KafkaClient,
  survey: Survey,
  remembered: Map<string, string>,
  nowMs: number,
  mayFetch = true,
): Promise<Counts> {
  const probes = probesOf(survey, remembered, nowMs);
  const waiting = [...probes.values()].filter(({ uncounted }) => uncounted === 'not-yet');
  if (!mayFetch) {
    for (const probe of waiting) probe.uncounted = 'off';
    return probes;
  }
  // Asked beforehand, since a refused Fetch would fill the broker's log with denials.
  const denied = new Set(
    await inChunks([...new Set(waiting.map(({ topic }) => topic))], TOPICS_PER_REQUEST, async (topics) => [
      ...(await topicsLacking(client, topics, 'READ')),
    ]),
  );
  for (const probe of waiting) if (denied.has(probe.topic)) probe.uncounted = 'denied';
  waiting.sort((a, b) => urgency(b) - urgency(a) || offsetsLeft(b) - offsetsLeft(a));
  const byLeader = Map.groupBy(
    waiting.filter(({ uncounted }) => uncounted === 'not-yet'),
    ({ leader }) => leader ?? -1,
  );
  const limits = { bytes: BUDGET.bytes / byLeader.size, untilMs: performance.now() + BUDGET.ms };
  await Promise.all([...byLeader].map(([leader, led]) => askLeader(client, leader, led, limits)));
  return probes;
}
