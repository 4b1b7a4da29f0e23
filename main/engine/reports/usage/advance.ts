// What a topic was used for between two readings. Offsets only grow, so it also shows what came while nobody watched.
import { sumOf } from '../../../../shared/lists.ts';
import type { Log, TopicReading } from './reading.ts';

/** Bits. What is `unknown` is missing from the figure. */
export const Doubt = { STORAGE_GUESSED: 1, STORAGE_UNKNOWN: 2, BYTES_GUESSED: 4, BYTES_UNKNOWN: 8 } as const;

export interface Traffic {
  bytes: number;
  records: number;
  doubts: number;
}

/** The last reading, with what must be remembered from earlier ones. */
export interface Mark extends TopicReading {
  /** Recent growth in bytes and in offsets, for when the size does not show it. */
  growth?: [bytes: number, offsets: number];
  /** The last refresh did not list it. */
  gone?: boolean;
}

export interface Advance {
  mark: Mark;
  /** The mean size over the time between. */
  stored: number;
  written: Traffic;
  read: Map<string, Traffic>;
}

/** How much of earlier growth is kept at each new one. */
const MEMORY = 0.8;

const noTraffic = (): Traffic => ({ bytes: 0, records: 0, doubts: 0 });

function estimate(traffic: Traffic, records: number, bytesEach: number | null): void {
  if (records <= 0) return;
  traffic.records += records;
  traffic.bytes += records * (bytesEach ?? 0);
  traffic.doubts |= bytesEach === null ? Doubt.BYTES_UNKNOWN : Doubt.BYTES_GUESSED;
}

const bytesPerOffset = ([start, end, bytes]: Log) => (bytes && end > start ? bytes / (end - start) : null);

/** Where a log that was not seen before began. One that has lost records already is old, and only newly visible. */
const originOf = (log: Log): Log => (log[0] === 0 ? [0, 0, 0, log[3]] : log);

/** The growth of the log's size, if nothing was deleted from it meanwhile. */
function cleanGrowth(from: Log, to: Log): number | null {
  if (from[2] === null || to[2] === null || from[0] !== to[0] || from[3] !== to[3]) return null;
  return to[2] >= from[2] && to[1] >= from[1] ? to[2] - from[2] : null;
}

function meanSize(from: Mark | undefined, to: Mark): [bytes: number, doubts: number] {
  const known = [from ? from.stored : 0, to.stored].filter((bytes) => bytes !== null);
  if (to.stored === null && !from?.stored) return [0, Doubt.STORAGE_UNKNOWN];
  const isGuessed = known.length < 2 || from?.storedGuessed || to.storedGuessed;
  return [sumOf(known) / known.length, isGuessed ? Doubt.STORAGE_GUESSED : 0];
}

/** A group that could not be asked keeps its place, so that the next answer is compared with it. */
function withUnanswered(now: Mark['commits'], before: Mark['commits']): Mark['commits'] {
  return [...new Map([...before, ...now])];
}

/** With no `reading` the topic was not listed; with no `last` it is new. */
export function advance(
  last: Mark | undefined,
  reading: TopicReading | undefined,
  allGroups: boolean,
): Advance {
  const absent: Mark = {
    uuid: null,
    shrinks: false,
    logs: [],
    commits: [],
    ...last,
    stored: 0,
    storedGuessed: false,
  };
  const mark: Mark = reading ? { ...reading } : { ...absent, gone: true };
  const [stored, doubts] = meanSize(last, mark);
  const written: Traffic = { ...noTraffic(), doubts };
  const read = new Map<string, Traffic>();
  if (!reading) return { mark, stored, written, read };

  const wentBack = reading.logs.some((log, at) => log && log[1] < (last?.logs[at]?.[1] ?? 0));
  const isRecreated = reading.uuid === null ? wentBack : reading.uuid !== last?.uuid;
  const before = isRecreated ? undefined : last;
  const recent = before?.growth ? before.growth[0] / before.growth[1] : null;
  const committed = new Map(before?.commits);
  const grown = { bytes: 0, offsets: 0 };

  for (const [partition, to] of reading.logs.entries()) {
    const earlier = before?.logs[partition];
    if (!to || earlier === null) continue;
    const from = earlier ?? originOf(to);
    const records = Math.max(0, to[1] - from[1]);
    const growth = cleanGrowth(from, to);
    // Growth far below the usual is what is left after compaction.
    const isClean = growth !== null && !(reading.shrinks && growth < (records * (recent ?? 0)) / 2);
    const fresh =
      (isClean && records > 0 && growth / records) || recent || bytesPerOffset(to) || bytesPerOffset(from);
    if (isClean) {
      written.bytes += growth;
      written.records += records;
      if (growth > 0 && (reading.shrinks || !last || last.gone)) written.doubts |= Doubt.BYTES_GUESSED;
      grown.bytes += growth;
      grown.offsets += records;
    } else estimate(written, records, fresh);

    // A start that was moved by hand leaves its segment on disk, which makes the log's records look large.
    const backlog = (from[0] > 0 && !reading.shrinks && recent) || bytesPerOffset(from) || fresh;
    for (const [group, offsets] of reading.commits) {
      const until = Math.min(offsets[partition] ?? 0, to[1]);
      // Where a new reader began is not known, so only what is new since the last reading counts.
      const since = Math.max(committed.get(group)?.[partition] ?? from[1], from[0]);
      if (until <= since) continue;
      const traffic = read.get(group) ?? noTraffic();
      estimate(traffic, Math.min(until, from[1]) - since, backlog);
      estimate(traffic, until - Math.max(since, from[1]), fresh);
      read.set(group, traffic);
    }
  }

  const [bytes, offsets] = before?.growth ?? [0, 0];
  mark.growth =
    grown.bytes > 0 && grown.offsets > 0
      ? [bytes * MEMORY + grown.bytes, offsets * MEMORY + grown.offsets]
      : before?.growth;
  // A partition that did not answer stays where it was, and so do the commits on it.
  mark.logs = reading.logs.map((log, at) => log ?? before?.logs[at] ?? null);
  const commits = reading.commits.map(([group, now]): Mark['commits'][number] => {
    const held = Object.entries(committed.get(group) ?? {}).filter(([at]) => !reading.logs[Number(at)]);
    return [group, { ...now, ...Object.fromEntries(held) }];
  });
  mark.commits = allGroups ? commits : withUnanswered(commits, before?.commits ?? []);
  return { mark, stored, written, read };
}
