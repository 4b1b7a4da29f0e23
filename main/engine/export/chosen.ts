import type { z } from 'zod';
import type { Position, Presentation, TopicRef } from '../../../shared/contract/messages.ts';
import { problem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import type { ScanUpdate } from '../messages/job.ts';
import { scanTopic } from '../messages/scanner.ts';

/** Reading on through a gap of this many offsets costs less than starting another read. */
const MAX_GAP = 2000n;

type Run = { partition: number; offsets: bigint[] };

function runsOf(positions: Position[]): Run[] {
  const runs: Run[] = [];
  for (const [partition, some] of [...Map.groupBy(positions, (each) => each.partition)].sort(
    ([a], [b]) => a - b,
  )) {
    let run: Run | undefined;
    for (const offset of [...new Set(some.map((each) => BigInt(each.offset)))].sort((a, b) =>
      Number(a - b),
    )) {
      if (!run || offset - (run.offsets.at(-1) as bigint) > MAX_GAP)
        runs.push((run = { partition, offsets: [] }));
      run.offsets.push(offset);
    }
  }
  return runs;
}

/** Each chosen record once, by partition and offset. One that is not there is a gap. */
export async function* scanChosen(
  context: Context,
  { positions, ...rest }: z.input<typeof TopicRef> & Partial<Presentation> & { positions: Position[] },
  { product, purpose }: { product: 'messages' | 'records'; purpose: string },
  signal: AbortSignal,
): AsyncGenerator<ScanUpdate> {
  const runs = runsOf(positions);
  for (const [done, { partition, offsets }] of runs.entries()) {
    const [first, last] = [offsets[0] as bigint, offsets.at(-1) as bigint];
    const wanted = new Set(offsets);
    const take = <Item extends { offset: string | bigint }>(items: Item[]) =>
      items.filter(({ offset }) => wanted.delete(BigInt(offset)));
    const start = { kind: 'offset', offset: String(first) } as const;
    const query = { ...rest, start, partitions: [partition], aborted: true, limit: Number(last - first) + 1 };
    const options = { product, purpose: `${purpose} from partition ${partition}` };
    for await (const update of scanTopic(context, query, options, signal)) {
      const [messages, records] = [take(update.messages), take(update.records)];
      const missing = (update.status.phase === 'done' ? [...wanted] : []).map((offset) =>
        problem(
          'no-record',
          `Partition ${partition} holds no record at offset ${offset}.`,
          "Retention or compaction may have removed it, or the offset is a transaction's marker.",
        ),
      );
      const status = { ...update.status, fraction: done / runs.length };
      yield { ...update, messages, records, status, gaps: [...update.gaps, ...missing] };
    }
  }
}
