// Each copied record says where it came from, so the copy itself is the record of how far it has got.
import { hash } from 'node:crypto';
import { fail, ProblemError } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import type { RawHeader, RawRecord } from '../kafka/records/records.ts';
import type { Topic } from '../kafka/records/topic.ts';
import { scanTopic } from '../messages/scanner.ts';
import { OWN_HEADERS } from './pseudonymiser.ts';

const NAMES = ['topic', 'topic-id', 'offset', 'key', 'treated'] as const;
type Stamp = Record<(typeof NAMES)[number], string>;

/** Stands for the paths that every record so far was treated for. */
export const digestOf = (treated: string[]): string => hash('sha256', JSON.stringify(treated)).slice(0, 8);

export function stampOf(source: Topic, fingerprint: string, treated: string, offset: bigint): RawHeader[] {
  const stamp: Stamp = {
    topic: source.name,
    'topic-id': source.uuid ?? '',
    offset: String(offset),
    key: fingerprint,
    treated,
  };
  return NAMES.map((name) => ({ key: Buffer.from(OWN_HEADERS + name), value: Buffer.from(stamp[name]) }));
}

const readStamp = ({ headers }: RawRecord): Partial<Stamp> =>
  Object.fromEntries(
    NAMES.map((name) => [
      name,
      headers.findLast(({ key }) => key.toString() === OWN_HEADERS + name)?.value?.toString(),
    ]),
  );

export async function offsetsAt(
  topic: Topic,
  query: 'start' | 'end' | 'committed-end',
): Promise<(partition: number) => bigint> {
  const offsets = await topic.allOffsets(query);
  return (partition) => offsets.get(partition) ?? 0n;
}

async function lastRecord(
  context: Context,
  cluster: string,
  topic: string,
  partition: number,
  signal: AbortSignal,
): Promise<RawRecord | undefined> {
  const query = { cluster, topic, partitions: [partition], start: { kind: 'last' as const, count: 1 } };
  let last: RawRecord | undefined;
  for await (const { records, gaps, status } of scanTopic(context, query, { product: 'records' }, signal)) {
    const failure = gaps[0] ?? status.unavailable[0]?.problem;
    if (failure) throw new ProblemError(failure);
    if (status.heldBack.length > 0)
      throw new ProblemError({
        code: 'copy-busy',
        message: `Another producer has a transaction open on ${topic}.`,
        remedy: 'Let only the policy write to it.',
        retriable: true,
      });
    last = records.at(-1) ?? last;
  }
  signal.throwIfAborted();
  return last;
}

interface Position {
  next: bigint;
  treated: string | undefined;
}

/** The source's next offset by partition, as the copy's committed records show it. Refuses a topic that is not this copy. */
export async function readPositions(
  context: Context,
  cluster: string,
  { source, target, fingerprint }: { source: Topic; target: Topic; fingerprint: string },
  signal: AbortSignal,
): Promise<Map<number, Position>> {
  const positions = new Map<number, Position>();
  const end = await offsetsAt(target, 'end');
  for (const partition of target.partitions.filter((each) => end(each) > 0n)) {
    const last = await lastRecord(context, cluster, target.name, partition, signal);
    if (!last) continue;
    const { topic, offset = '', key, treated, 'topic-id': uuid } = readStamp(last);
    if (topic !== source.name || !/^\d{1,19}$/.test(offset))
      fail(
        'not-a-copy',
        `Offset ${last.offset} in partition ${partition} of ${target.name} is no copy of a record of ${source.name}.`,
        'Give the policy another topic name, or delete that topic. Nothing was written.',
      );
    if (key !== fingerprint)
      fail(
        'other-key',
        `${target.name} was made with another pseudonym key, so this laptop's tokens would not match.`,
        'Use the same key here, or delete the copy to make it afresh.',
      );
    if (uuid === (source.uuid ?? '')) positions.set(partition, { next: BigInt(offset) + 1n, treated });
  }
  return positions;
}
