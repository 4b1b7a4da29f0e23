import type { WriteStatus } from '../../../shared/contract/produce.ts';
import { fail, toProblem } from '../../../shared/problem.ts';
import { describeOffsets, describeWrite } from '../../../shared/wording/write-report.ts';
import { recordWrite } from '../activity/writes.ts';
import type { Context } from '../context.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { openWriter, type Delivery } from '../kafka/produce-writer.ts';
import { Topic } from '../kafka/records/topic.ts';
import type { Draft, Parcel } from './draft.ts';
import { rememberRedriven } from './redriven.ts';

const MAX_LOGGED_PARTITIONS = 12;

async function reopenTargets(client: KafkaClient, { rounds }: Draft): Promise<Map<string, Topic>> {
  const topics = new Map<string, Topic>();
  for (const { name, uuid, partitionCount } of new Set(rounds.flat().map(({ target }) => target))) {
    const topic = await Topic.open(client, name);
    if (topic.uuid !== uuid || topic.partitions.length !== partitionCount)
      fail(
        'plan-outdated',
        `${name} was made again, or given more partitions, since the preview.`,
        'Start again.',
      );
    topics.set(name, topic);
  }
  return topics;
}

class Tally {
  readonly status: WriteStatus;
  readonly #partitions = new Map<string, WriteStatus['partitions'][number]>();

  constructor(total: number) {
    this.status = {
      state: 'writing',
      total,
      written: 0,
      complete: total,
      unsure: 0,
      partitions: [],
      problem: null,
    };
  }

  add({ target: { name: topic }, partition, batch: { count }, first }: Parcel, delivery: Delivery): void {
    const { status } = this;
    if (!delivery.written) {
      status.problem ??= delivery.problem;
      status.complete = Math.min(status.complete, first);
      if (!delivery.unsure) return;
    }
    const place = `${topic} ${partition}`;
    const row = this.#partitions.get(place) ?? {
      topic,
      partition,
      written: 0,
      unsure: 0,
      firstOffset: null,
      lastOffset: null,
    };
    this.#partitions.set(place, row);
    const column = delivery.written ? 'written' : 'unsure';
    row[column] += count;
    status[column] += count;
    if (!delivery.written || delivery.firstOffset === null) return;
    row.firstOffset ??= String(delivery.firstOffset);
    row.lastOffset = String(delivery.firstOffset + BigInt(count - 1));
  }

  get progress(): WriteStatus {
    return { ...this.status, complete: Math.min(this.status.complete, this.status.written) };
  }

  get result(): WriteStatus {
    const { written, total, problem } = this.status;
    return {
      ...this.progress,
      state: written === total ? 'done' : problem ? 'failed' : 'stopped',
      partitions: [...this.#partitions.values()].sort(
        (a, b) => a.topic.localeCompare(b.topic) || a.partition - b.partition,
      ),
    };
  }
}

function forTheLog(result: WriteStatus): string {
  const rows = result.partitions.filter(({ firstOffset }) => firstOffset !== null);
  const places = [...Map.groupBy(rows.slice(0, MAX_LOGGED_PARTITIONS), ({ topic }) => topic)].map(
    ([topic, some]) => `${topic} ${some.map((row) => `${row.partition}:${describeOffsets(row)}`).join(', ')}`,
  );
  const where =
    places.length > 0 && `At ${places.join('; ')}${rows.length > MAX_LOGGED_PARTITIONS ? ' and more' : ''}.`;
  return [describeWrite(result), where, result.problem?.message].filter(Boolean).join(' ');
}

/** Once it has begun it does not throw: the last update says how far it got, and why. */
export async function* applyDraft(
  context: Context,
  draft: Draft,
  stop: AbortSignal,
): AsyncGenerator<WriteStatus> {
  const connection = context.connections.byKey(draft.connection.key) ?? draft.connection;
  const client = context.connections.openClient(connection);
  const close = () => client.close();
  context.closing.addEventListener('abort', close);
  const tally = new Tally(draft.records);
  let finish: ReturnType<typeof recordWrite> | undefined;
  try {
    const topics = await reopenTargets(client, draft);
    const write = await openWriter(client, stop);
    finish = recordWrite(context, connection, { ...draft.entry, outcome: 'started' });
    for (const round of draft.rounds) {
      if (stop.aborted || tally.status.problem) break;
      const delivered = await Promise.all(
        round.map(async (parcel) => {
          const delivery = await write(
            topics.get(parcel.target.name) as Topic,
            parcel.partition,
            parcel.batch,
          );
          tally.add(parcel, delivery);
          return delivery.written || delivery.unsure ? parcel.origins : [];
        }),
      );
      if (draft.redriveOf) rememberRedriven(context, draft.redriveOf, delivered.flat());
      yield tally.progress;
    }
  } catch (error) {
    if (!finish) throw error;
    tally.status.problem = toProblem(error);
  } finally {
    context.closing.removeEventListener('abort', close);
    close();
    const { result } = tally;
    finish?.({
      outcome: result.state === 'writing' ? 'stopped' : result.state,
      detail: `${draft.entry.detail} ${forTheLog(result)}`.trim(),
    });
  }
  yield tally.result;
}
