// One read of a topic's newest records serves all the checks that look inside them.
import { setImmediate as breathe } from 'node:timers/promises';
import type { Outcome } from '../../../shared/contract/quality.ts';
import { formatBytes } from '../../../shared/format.ts';
import { attempt, fail, unwrap } from '../../../shared/problem.ts';
import type { PayloadCheck } from '../../../shared/metadata/quality-checks.ts';
import type { Context } from '../context.ts';
import { scanTopic } from '../messages/scanner.ts';
import { schemaJudge } from './conformance.ts';
import { expectedSchemas } from './expected-schemas.ts';
import { fieldJudge, type Judge } from './field-rules.ts';
import { lossOf, unknownFor, type CheckedTopic } from './outcome.ts';
import { tally, type Marked } from './tally.ts';

const MAX_BYTES = 256 * 2 ** 20;
const MAX_RECORD_BYTES = 4 * 2 ** 20;
/** The longest that judging keeps the engine from other calls. */
const SLICE_MS = 20;

interface Request {
  checks: PayloadCheck[];
  unmasked: boolean;
}

async function markRecords(
  context: Context,
  topic: CheckedTopic,
  { checks, unmasked }: Request,
  judges: Judge[],
  signal: AbortSignal,
) {
  const query = {
    cluster: topic.connection.name,
    topic: topic.id,
    start: { kind: 'last', count: Math.max(...checks.map(({ records }) => records)) },
    previewBytes: MAX_RECORD_BYTES,
  } as const;
  const marked = new Map(judges.map((judge) => [judge, [] as Marked[]]));
  let loss: string | null = null;
  let restedAtMs = performance.now();
  for await (const update of scanTopic(context, query, { unmasked }, signal)) {
    loss ??= lossOf(update);
    if (update.status.scannedBytes > MAX_BYTES)
      fail('too-large', `Its newest records take over ${formatBytes(MAX_BYTES)}.`, 'Examine fewer records.');
    for (const message of update.messages)
      for (const [judge, marks] of marked) {
        const { partition, offset, value } = message;
        marks.push({ partition, offset, mark: value.format === 'absent' ? 'tombstone' : judge(message) });
        if (performance.now() - restedAtMs < SLICE_MS) continue;
        await breathe(undefined, { signal });
        restedAtMs = performance.now();
      }
  }
  signal.throwIfAborted();
  return { marked, loss };
}

/** One outcome for each check, in their order. A read that fails throws. */
export async function examine(
  context: Context,
  topic: CheckedTopic,
  request: Request,
  signal: AbortSignal,
): Promise<Outcome[]> {
  const prepared = await Promise.all(
    request.checks.map(async (check) => ({
      check,
      judge: await attempt(async () =>
        check.kind === 'schema'
          ? schemaJudge(await expectedSchemas(context, topic, check.side, signal), check.side)
          : fieldJudge(check),
      ),
    })),
  );
  signal.throwIfAborted();
  const ready = prepared.filter(({ judge }) => judge.ok);
  const wanted = { ...request, checks: ready.map(({ check }) => check) };
  const judges = ready.map(({ judge }) => unwrap(judge));
  const read = ready.length > 0 ? await markRecords(context, topic, wanted, judges, signal) : null;
  return prepared.map(({ check, judge }) =>
    judge.ok
      ? tally(read?.marked.get(judge.value)?.slice(-check.records) ?? [], {
          tolerate: check.tolerate,
          subject: check.kind === 'schema' ? `a ${check.side}` : check.field,
          loss: read?.loss ?? null,
        })
      : unknownFor(judge.problem),
  );
}
