// Why a producer is slow. docs/reference/operating/producers.md lists the thresholds.
import { Severity, type EffectiveQuota, type Finding } from '../../../shared/contract/diagnosis.ts';
import type { Writing } from '../../../shared/contract/producers.ts';
import { formatBytes, formatCount, formatDuration, plural } from '../../../shared/format.ts';
import { formatByteRate, formatRate, formatShare } from '../../../shared/wording/producer.ts';
import { describeRule } from '../../../shared/wording/quota.ts';
import type { Pace } from './pace.ts';

export interface Case {
  writing: Writing;
  pace: Pick<Pace, 'bytesPerSecond' | 'recordsPerSecond' | 'gapMs' | 'behindMs' | 'surveyedMs'>;
  usual: number | null;
  silentMs: number | null;
  /** Another producer seems to have taken over from it, as after a restart. */
  isReplaced: boolean;
  partitions: { partition: number; leader: number | null; replicas: number; inSync: number }[];
  quota: EffectiveQuota | null;
  /** On its busiest broker, together with the other producers that share its allowance. */
  load: { bytesPerSecond: number; producers: number };
  /** What a broker says of holding it back. */
  throttle: { ms: number; source: string } | null;
}

const AT_QUOTA = 0.8;
/** Far above a quota, the quota is evidently not its own. */
const BEYOND_QUOTA = 3;
const TINY = { records: 2, bytes: 1024, perSecond: 20, worryingPerSecond: 200 };
/** A producer without keys fills a batch in one partition before it moves on, so a small sample proves nothing. */
const HOT = { share: 0.8, shareOfTwo: 0.9, bytes: 128 * 1024, records: 50 };
/** Brokers abort a transaction after 15 minutes at the most, by default. */
const OPEN = { longMs: 60_000, hangingMs: 15 * 60_000 };
const FLOOD = { factor: 5, bytesPerSecond: 10 * 1024 };
const SILENCE = { minMs: 120_000, gaps: 20, habitMs: 5 * 60_000, oldMs: 86_400_000 };

const numbers = (list: { partition: number }[]) =>
  `${list.length > 1 ? 'partitions' : 'partition'} ${list
    .slice(0, 8)
    .map(({ partition }) => partition)
    .join(', ')}${list.length > 8 ? ', …' : ''}`;

function atQuota({ quota, load, throttle, pace }: Case): Finding | null {
  const limit = quota?.rule && quota.value ? { value: quota.value, rule: describeRule(quota.rule) } : null;
  const used = limit ? load.bytesPerSecond / limit.value : 0;
  if (pace.bytesPerSecond === 0 || (throttle ? throttle.ms < 1 : used < AT_QUOTA || used > BEYOND_QUOTA))
    return null;
  const who =
    load.producers > 1
      ? `It and ${plural(load.producers - 1, 'other producer')} on the same allowance write`
      : 'It writes';
  const sentences = [
    throttle &&
      `${throttle.source} shows its requests being held back for ${formatDuration(Math.round(throttle.ms))}.`,
    limit &&
      `${who} about ${formatByteRate(load.bytesPerSecond)} to one broker, ${formatShare(used)} of the ${formatByteRate(limit.value)} that ${limit.rule} may.`,
    pace.behindMs && `Its records arrive at least ${formatDuration(pace.behindMs)} after their timestamps.`,
    quota?.unless.length ? 'Another rule may apply, since its user or its client id is not known.' : null,
  ];
  return {
    kind: 'at-quota',
    severity: 'warning',
    estimate: !throttle,
    title: 'At its quota',
    text: sentences.filter(Boolean).join(' '),
    advice: 'Raise the quota, or ask its owner to compress or to send less.',
  };
}

function hangingTransaction({ writing, pace }: Case): Finding | null {
  const open = writing.openTransactions
    .map((each) => ({ ...each, idleMs: each.lastWrite ? pace.surveyedMs - Date.parse(each.lastWrite) : 0 }))
    .filter(({ idleMs }) => idleMs >= OPEN.longMs)
    .sort((a, b) => b.idleMs - a.idleMs);
  const [oldest] = open;
  if (!oldest) return null;
  const isHanging = oldest.idleMs >= OPEN.hangingMs;
  return {
    kind: 'hanging-transaction',
    severity: isHanging ? 'critical' : 'warning',
    estimate: false,
    title: isHanging ? 'Hanging transaction' : 'Transaction left open',
    text: `A transaction is open on ${numbers(open)}, with no write for ${formatDuration(oldest.idleMs)}. Readers of committed records wait at offset ${oldest.startOffset} of partition ${oldest.partition}.`,
    advice: isHanging
      ? 'Abort it, to let them go on.'
      : 'Restart the producer, or wait for its transaction timeout.',
  };
}

function underReplicated({ writing, partitions }: Case): Finding | null {
  const short = partitions.filter(
    ({ partition, leader, replicas, inSync }) =>
      (leader === null || inSync < replicas) && writing.partitions.some((own) => own.partition === partition),
  );
  const [worst] = short.toSorted(
    (a, b) => Number(b.leader === null) - Number(a.leader === null) || a.inSync - b.inSync,
  );
  if (!worst) return null;
  return {
    kind: 'under-replicated',
    severity: worst.leader === null ? 'critical' : 'warning',
    estimate: false,
    title: 'Short of replicas',
    text: `It writes to ${numbers(short)}. Partition ${worst.partition} has ${worst.leader === null ? 'no leader' : `${worst.inSync} of ${worst.replicas} replicas in sync`}.`,
    advice:
      'Look at the brokers that have fallen behind. Below min.insync.replicas, writes with acks=all fail.',
  };
}

function flooding({ pace: { bytesPerSecond }, usual }: Case): Finding | null {
  if (!usual || !bytesPerSecond || bytesPerSecond < Math.max(usual * FLOOD.factor, FLOOD.bytesPerSecond))
    return null;
  return {
    kind: 'flooding',
    severity: 'warning',
    estimate: true,
    title: 'Flooding',
    text: `It writes ${formatByteRate(bytesPerSecond)}, ${formatCount(Math.round(bytesPerSecond / usual))} times its usual ${formatByteRate(usual)}.`,
    advice: 'Ask its owner whether this is a replay or a loop. A quota would cap it.',
  };
}

function stopped({ writing, pace: { gapMs }, usual, silentMs, isReplaced }: Case): Finding | null {
  if (
    silentMs === null ||
    gapMs === null ||
    isReplaced ||
    silentMs < Math.max(SILENCE.minMs, gapMs * SILENCE.gaps)
  )
    return null;
  // A job that wrote once and ended has not stopped.
  if (
    usual === null &&
    Date.parse(writing.lastWrite ?? '') - Date.parse(writing.firstWrite ?? '') < SILENCE.habitMs
  )
    return null;
  return {
    kind: 'stopped',
    severity: usual !== null && silentMs < SILENCE.oldMs ? 'warning' : 'info',
    estimate: true,
    title: 'Stopped',
    text: `It has written nothing for ${formatDuration(silentMs)}. It used to send a batch every ${formatDuration(Math.max(1, Math.round(gapMs)))}.`,
    advice: 'Check that it runs, that its input has records, and that it is not being denied.',
  };
}

function hotPartition({
  writing: { partitions: own, bytes, records },
  partitions,
  pace,
}: Case): Finding | null {
  const [top] = own.toSorted((a, b) => b.bytes - a.bytes);
  if (!top || !pace.bytesPerSecond || partitions.length < 2 || bytes < HOT.bytes || records < HOT.records)
    return null;
  if (top.bytes / bytes < (partitions.length === 2 ? HOT.shareOfTwo : HOT.share)) return null;
  return {
    kind: 'hot-partition',
    severity: 'info',
    estimate: true,
    title: 'One hot partition',
    text: `${formatShare(top.bytes / bytes)} of its recent bytes went to partition ${top.partition}, one of ${partitions.length}.`,
    advice:
      'Its keys are few or skewed, so one broker and one reader do the work. Choose a key with more values.',
  };
}

function tinyBatches({ writing: { recordsPerBatch, bytesPerBatch }, pace }: Case): Finding | null {
  if (!recordsPerBatch || !bytesPerBatch || recordsPerBatch >= TINY.records || bytesPerBatch >= TINY.bytes)
    return null;
  const perSecond = (pace.recordsPerSecond ?? 0) / recordsPerBatch;
  if (perSecond < TINY.perSecond) return null;
  return {
    kind: 'tiny-batches',
    severity: perSecond >= TINY.worryingPerSecond ? 'warning' : 'info',
    estimate: true,
    title: 'Tiny batches',
    text: `It sends ${formatRate(perSecond)} batches a second, of ${recordsPerBatch.toFixed(1)} records and ${formatBytes(Math.round(bytesPerBatch))} each.`,
    advice: 'Raise linger.ms to 10 or more, and do not wait for each send.',
  };
}

export const worstFirst = (a: { severity: Severity }, b: { severity: Severity }): number =>
  Severity.options.indexOf(a.severity) - Severity.options.indexOf(b.severity);

export const findingsOf = (given: Case): Finding[] =>
  [atQuota, hangingTransaction, underReplicated, flooding, stopped, hotPartition, tinyBatches]
    .flatMap((rule) => rule(given) ?? [])
    .sort(worstFirst);
