import type { Judgement, Lag } from '../../../shared/contract/catalog.ts';
import { formatCount, formatDuration, plural } from '../../../shared/format.ts';
import { sumOf } from '../../../shared/lists.ts';
import { formatAgeMs, LAG_REASONS, lagInWords } from '../../../shared/wording/lag.ts';
import { totalLag, type PartitionLag } from '../discovery/lag.ts';
import { FEW_OFFSETS } from './count.ts';
import type { RetentionRisk } from './retention.ts';
import { hasRead, paceOf, type Pace, type Trend } from './trend.ts';

export interface Scene {
  nowMs: number;
  /** Null when unknown. */
  members: number | null;
  total: Lag;
  rows: (PartitionLag & { waitingSinceMs: number | null })[];
  trend: Trend;
  risk: RetentionRisk;
}

type Ruling = Pick<Judgement, 'verdict' | 'reason' | 'severity'>;
type Rule = (scene: Scene, pace: Pace | null) => Ruling | null;

/** Kafka's own default for the longest pause between two polls. */
const STALLED_AFTER_MS = 300_000;
/** A group that reads always trails a little, since it commits every few seconds. */
const KEEPING_UP_MS = 60_000;
const LONG_REBALANCE_MS = 60_000;

const placeOf = ({ topic, partition }: PartitionLag) => `partition ${partition} of ${topic}`;
const andOthers = ({ length }: unknown[]) =>
  length > 1 ? `, as on ${plural(length - 1, 'other partition')}` : '';
const noMembers = (members: number | null) => (members === 0 ? ', and it has no members' : '');

/** Nobody may miss what an abandoned group fails to read. */
const gravity = ({ members, trend }: Scene) =>
  members === 0 && !hasRead(trend.samples) ? 'warning' : 'critical';

const lost: Rule = (scene) => {
  // A consumer that has read a whole transaction stands one offset short, before its marker.
  const rows = scene.rows.filter((row) => row.lost > 1);
  if (!rows[0]) return null;
  const offsets = sumOf(rows, (row) => row.lost);
  return {
    verdict: 'lost-data',
    severity: gravity(scene),
    reason: `Its commit is below the start of ${placeOf(rows[0])}${andOthers(rows)}: up to ${plural(offsets, 'record')} went unread before being deleted.`,
  };
};

const losing: Rule = (scene) => {
  const rows = scene.rows.filter(scene.risk).sort((a, b) => (b.lagMs ?? 0) - (a.lagMs ?? 0));
  if (!rows[0]) return null;
  return {
    verdict: 'losing-data',
    severity: gravity(scene),
    reason: `Its oldest unread record on ${placeOf(rows[0])} ${scene.risk(rows[0])}.`,
  };
};

const rebalancing: Rule = ({ nowMs, trend: { rebalancingSinceMs: sinceMs } }) => {
  if (sinceMs === null) return null;
  const isLong = nowMs - sinceMs >= LONG_REBALANCE_MS;
  return {
    verdict: 'rebalancing',
    severity: isLong ? 'warning' : null,
    reason: isLong
      ? `It has been rebalancing at every refresh for ${formatDuration(nowMs - sinceMs)}.`
      : 'Its members are sharing out the partitions.',
  };
};

const stalled: Rule = (scene) => {
  const waitedMs = ({ waitingSinceMs }: Scene['rows'][number]) => scene.nowMs - (waitingSinceMs ?? Infinity);
  // A group that trails by an hour rests on a quiet partition until the next record there is an hour old.
  const trailsByMs = scene.rows
    .filter((row) => row.waitingSinceMs !== null && waitedMs(row) < STALLED_AFTER_MS)
    .reduce((most, { lagMs }) => Math.max(most, lagMs ?? 0), -Infinity);
  const rows = scene.rows
    .filter(
      (row) => waitedMs(row) >= STALLED_AFTER_MS && (row.lagMs ?? Infinity) > trailsByMs + KEEPING_UP_MS,
    )
    .sort((a, b) => Number(!a.clientId) - Number(!b.clientId) || (b.lag ?? 0) - (a.lag ?? 0));
  const [worst] = rows;
  if (!worst) return null;
  const cause =
    worst.openTransactionAt !== null
      ? `; a transaction is open at offset ${worst.openTransactionAt}`
      : scene.members === 0
        ? '; it has no members'
        : worst.clientId !== null
          ? `; ${worst.clientId} holds it`
          : scene.members === null
            ? ''
            : '; no member holds it';
  return {
    verdict: 'stalled',
    severity: worst.clientId === null ? 'warning' : 'critical',
    reason: `No commit for ${formatDuration(waitedMs(worst))} on ${placeOf(worst)}, with ${lagInWords(totalLag([worst]))} waiting${cause}${rows.length > 1 ? ` (${formatCount(rows.length)} partitions stand still)` : ''}.`,
  };
};

const caughtUp: Rule = ({ members, total, rows, trend }, pace) => {
  const ruling = (reason: string): Ruling => ({ verdict: 'caught-up', severity: null, reason });
  if (total.lag === 0) {
    const open = rows.find(({ openTransactionAt }) => openTransactionAt !== null);
    if (open)
      return ruling(`It has read every record, short of a transaction that is open on ${placeOf(open)}.`);
    const short = rows.find((row) => row.lost > 0);
    return ruling(
      short
        ? `Nothing waits; one offset of ${placeOf(short)} was deleted unread, which was a record or a transaction marker.`
        : 'It has read every record.',
    );
  }
  if (total.lag === null || !(members || hasRead(trend.samples)) || pace?.direction === 'rising') return null;
  if (total.lagMs !== null && total.lagMs < KEEPING_UP_MS)
    return ruling(`Its oldest unread record is ${formatAgeMs(total.lagMs)} old${noMembers(members)}.`);
  const isBrief =
    total.lagMsAtLeast < KEEPING_UP_MS &&
    pace?.direction === 'level' &&
    total.lag <= (pace.readRate * KEEPING_UP_MS) / 1000;
  return isBrief ? ruling('It keeps up: less waits than it reads in a minute.') : null;
};

const backlogOf = ({ rows }: Scene) => sumOf(rows, ({ backlog }) => backlog);

const catchUpMs = (scene: Scene, pace: Pace) => Math.round((backlogOf(scene) * pace.spanMs) / -pace.growth);

const moving: Rule = (scene, pace) => {
  if (!pace || !scene.total.lagAtLeast) return null;
  const { lag, lagMs } = scene.total;
  const where = lag === null ? ' on the partitions whose lag is known' : '';
  const change = `${plural(Math.abs(pace.growth), 'offset')} in the last ${formatDuration(pace.spanMs)}${where}`;
  if (pace.direction === 'rising') {
    const halt = pace.readRate === 0 ? `, with no commit${noMembers(scene.members)}` : '';
    return {
      verdict: 'falling-behind',
      severity: lagMs !== null && lagMs < KEEPING_UP_MS ? null : 'warning',
      reason: `Its backlog grew by ${change}${halt}.`,
    };
  }
  if (pace.direction === 'falling')
    return { verdict: 'catching-up', severity: null, reason: `Its backlog shrank by ${change}.` };
  if (pace.readRate === 0 || lag === null) return null;
  return {
    verdict: 'behind',
    severity: 'info',
    reason: `It reads about as fast as records come, and stays ${lagMs === null ? lagInWords(scene.total) : formatDuration(lagMs)} behind.`,
  };
};

function whyUnknown({ total, members, rows }: Scene, pace: Pace | null): string {
  if (total.lagUnknown) return `${LAG_REASONS[total.lagUnknown]}.`;
  if (total.uncounted && rows.every(({ backlog }) => backlog <= FEW_OFFSETS))
    return `It is ${lagInWords(total)} from the end, which may be transaction markers alone.`;
  if (pace?.readRate === 0)
    return `It has ${lagInWords(total)} to read, with no commit in the last ${formatDuration(pace.spanMs)}${noMembers(members)}.`;
  return `It has ${lagInWords(total)} to read${members === 0 ? ' and no members' : ''}; a few minutes of refreshes will show whether it moves.`;
}

/** The gravest comes first. */
const RULES = [lost, losing, rebalancing, stalled, caughtUp, moving];

export function judge(scene: Scene): Judgement {
  const pace = paceOf(scene.trend.samples);
  const ruling = RULES.reduce<Ruling | null>((found, rule) => found ?? rule(scene, pace), null);
  const isGaining =
    pace?.direction === 'falling' && scene.total.lag !== null && ruling?.verdict !== 'stalled';
  return {
    ...(ruling ?? { verdict: 'unknown', severity: null, reason: whyUnknown(scene, pace) }),
    readRate: pace?.readRate ?? null,
    writeRate: pace?.writeRate ?? null,
    catchUpMs: ruling?.verdict === 'caught-up' ? 0 : isGaining ? catchUpMs(scene, pace) : null,
  };
}
