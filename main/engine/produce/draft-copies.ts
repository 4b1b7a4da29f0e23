// Resends and redrives. The bytes go from one topic to another inside the engine, and nobody is shown them.
import type { Position, ReadStatus } from '../../../shared/contract/messages.ts';
import type { Move, Redrive, Resend } from '../../../shared/contract/produce.ts';
import { deadLetterOf, isDeadLetterHeader } from '../../../shared/payloads/dead-letters.ts';
import { formatCount, plural } from '../../../shared/format.ts';
import { attempt, fail, ProblemError, type Reply } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { scanChosen } from '../export/chosen.ts';
import { decodePayload } from '../formats/plain.ts';
import type { KafkaClient } from '../kafka/client.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import { Topic } from '../kafka/records/topic.ts';
import { exposedByCopy } from '../masking/plan.ts';
import { scanTopic } from '../messages/scanner.ts';
import { warnOfUncommitted } from './draft-input.ts';
import { failOnSize, type Draft } from './draft.ts';
import { isInternal } from './internal.ts';
import { redrivenAt } from './redriven.ts';
import { openTarget, type Target } from './target.ts';

const MAX_MOVES = 100_000;

interface Copying {
  context: Context;
  client: KafkaClient;
  draft: Draft;
  /** The topic that the records come from. */
  source: string;
  signal: AbortSignal;
}

const positionOf = ({ partition, offset }: RawRecord): Position => ({ partition, offset: String(offset) });

/** Dead letters often do not decode, and a condition on their fields then passes them over. */
function warnOfUntested(draft: Draft, { undecoded, masked }: ReadStatus): void {
  if (undecoded > 0)
    draft.warn(
      'undecoded',
      `${plural(undecoded, 'record')} could not be decoded, so the condition found no fields there.`,
      'Choose those by offset or by a header.',
    );
  if (masked.length > 0 && draft.moves.length === 0)
    draft.warn(
      'masked',
      `A condition cannot see these masked fields: ${masked.join(', ')}.`,
      'Find the records with the fields revealed, and choose them by offset.',
    );
}

/** A choice that cannot be read whole fails, so that nobody confirms less than they chose. */
async function* readChoice({ context, draft, source, signal }: Copying, choice: Redrive['choice']) {
  const ref = { cluster: draft.connection.name, topic: source };
  const options = { product: 'records', purpose: draft.entry.action } as const;
  const updates =
    'where' in choice
      ? scanTopic(context, { ...ref, ...choice, start: { kind: 'earliest' } }, options, signal)
      : scanChosen(context, { ...ref, ...choice }, options, signal);
  for await (const { records, gaps, status } of updates) {
    const failure = status.unavailable[0]?.problem ?? gaps[0];
    if (failure) throw new ProblemError(failure);
    if (draft.isOverfull) failOnSize();
    if (draft.moves.length + records.length > MAX_MOVES)
      fail(
        'too-many',
        `More than ${formatCount(MAX_MOVES)} records are chosen.`,
        'Narrow the choice, by offset or time.',
      );
    if (records.some(({ transaction }) => transaction === 'aborted' || transaction === 'open'))
      warnOfUncommitted(draft);
    yield records;
    if ('where' in choice && status.phase === 'done') warnOfUntested(draft, status);
  }
}

async function warnOfTarget({ context, draft, source }: Copying, { name, compacted }: Target): Promise<void> {
  if (compacted) {
    draft.warn(
      'compacted',
      `${name} is compacted, so each copy replaces the latest value of its key.`,
      'Make sure that the key has no newer value that should stay.',
    );
  }
  const exposed = await exposedByCopy(context, draft.connection, source, name);
  if (exposed.length === 0) return;
  draft.entry.fields = [...new Set([...draft.entry.fields, ...exposed])];
  draft.warn(
    'unmasks',
    `Masked in ${source}, but not in ${name}: ${exposed.join(', ')}.`,
    `Tag those fields in ${name} first. Otherwise the activity log records that they were laid open.`,
  );
}

export async function* draftResend(copying: Copying, { positions, to }: Resend): AsyncGenerator<number> {
  const { client, draft, source } = copying;
  const target = await openTarget(client, to ?? source);
  const stays = target.name === source;
  await warnOfTarget(copying, target);
  draft.facts.push(
    ['Content', 'the same bytes, with new timestamps'],
    ['Partition', stays ? 'the one that each record is in' : 'by key, as the Java client does'],
  );
  for await (const records of readChoice(copying, { positions })) {
    for (const record of records) {
      const partition = target.place(record.key, stays ? record.partition : undefined);
      draft.add({ target, partition }, record);
      const to = { topic: target.name, partition };
      draft.moves.push({ from: positionOf(record), to, refusal: null, redrivenAt: null });
    }
    yield draft.moves.length;
  }
}

export async function* draftRedrive(copying: Copying, { choice }: Redrive): AsyncGenerator<number> {
  const { context, client, draft, source } = copying;
  const { clusterId } = await client.metadata([]);
  const remembered = (draft.redriveOf = `${clusterId} ${source} ${(await Topic.open(client, source)).uuid}`);
  const targets = new Map<string, Reply<Target>>();

  /** Anyone who may write to the dead-letter topic chooses this name. */
  async function admit(name: string): Promise<Target> {
    if (name === source) fail('refused', 'Its headers name this same topic.', '');
    if (isInternal(context, name)) fail('refused', `Its headers name ${name}, a system's own topic.`, '');
    return openTarget(client, name);
  }

  async function route(record: RawRecord): Promise<Pick<Move, 'to' | 'refusal'>> {
    const plain = (bytes: Buffer | null) => decodePayload(bytes, 'plain', 1024);
    const letter = deadLetterOf(
      record.headers.map(({ key, value }) => ({ key: plain(key), value: plain(value) })),
    );
    const { topic, partition: was } = letter?.origin ?? {};
    if (!topic)
      return {
        to: null,
        refusal: letter ? 'Its headers name no source topic.' : 'It has no dead-letter headers.',
      };
    const reply = targets.get(topic) ?? (await attempt(() => admit(topic)));
    targets.set(topic, reply);
    if (!reply.ok && reply.problem.retriable) throw new ProblemError(reply.problem);
    if (!reply.ok) return { to: null, refusal: reply.problem.message };
    const target = reply.value;
    const known = was != null && was < target.partitionCount ? was : undefined;
    const partition = target.place(record.key, record.key === null ? known : undefined);
    const headers = record.headers.filter(({ key }) => !isDeadLetterHeader(key.toString()));
    const added = await attempt(() =>
      draft.add({ target, partition }, { ...record, headers }, { origin: positionOf(record) }),
    );
    if (!added.ok) return { to: null, refusal: added.problem.message };
    if (known !== undefined && known !== partition) {
      draft.warn(
        'other-partition',
        `Some keys go to another partition of ${topic} than the one that they came from.`,
        'Its producer places keys unlike the Java client, or it has gained partitions. Order by key may not hold.',
      );
    }
    return { to: { topic, partition }, refusal: null };
  }

  for await (const records of readChoice(copying, choice)) {
    for (const record of records) {
      const from = positionOf(record);
      draft.moves.push({ from, ...(await route(record)), redrivenAt: redrivenAt(context, remembered, from) });
    }
    yield draft.moves.length;
  }
  for (const reply of targets.values()) if (reply.ok) await warnOfTarget(copying, reply.value);
  draft.facts.push(
    ['Content', 'the same bytes, without the dead-letter headers, with new timestamps'],
    ['Partition', 'by key, as the Java client does; without a key, the original one'],
  );
  const refused = draft.moves.filter(({ to }) => !to).length;
  const repeated = draft.moves.filter((move) => move.to && move.redrivenAt).length;
  if (refused > 0)
    draft.warn(
      'refused',
      `${plural(refused, 'record')} cannot be redriven.`,
      'Resend those to a topic of your choice.',
    );
  if (repeated > 0)
    draft.warn(
      'redriven-before',
      `This laptop has redriven ${plural(repeated, 'record')} before.`,
      'Consumers will get them again.',
    );
}
