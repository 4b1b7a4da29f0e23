import { hash } from 'node:crypto';
import type { IngestProgress } from '../../../shared/contract/audit.ts';
import { fail } from '../../../shared/problem.ts';
import type { Auditor } from './auditor.ts';
import type { TextSource } from './text-source.ts';

export const BATCH_LINES = 50_000;
const MAX_LINE_LENGTH = 32 << 20;

/** Blank lines are not counted, so that line endings make no difference. */
interface Position {
  lines: number;
  lastLine: string;
}

const digest = (line: string) => hash('sha256', line, 'base64url');

/** The lines of each chunk. The last item holds what follows the last line end. Null stands for too long a line. */
async function* linesOf(chunks: AsyncIterable<string>) {
  let rest: string | null = '';
  let wasCr = false;
  for await (const chunk of chunks) {
    const lines: (string | null)[] = (wasCr ? chunk.replace(/^\n/, '') : chunk).split(
      chunk.includes('\r') ? /\r\n?|\n/ : '\n',
    );
    wasCr = chunk.endsWith('\r');
    lines[0] = rest === null ? null : rest + lines[0];
    rest = lines.pop() ?? null;
    if (rest !== null && rest.length > MAX_LINE_LENGTH) rest = null;
    yield { lines, isWhole: true };
  }
  yield { lines: [rest], isWhole: false };
}

/** Reads a log on from where an earlier ingest of it, under any name, left off. */
export async function* readLog(
  auditor: Auditor,
  source: TextSource,
  chunks: AsyncIterable<string>,
  signal: AbortSignal,
  resumes = source.canReopen,
): AsyncGenerator<IngestProgress> {
  const { report } = auditor;
  let [mark, last, number, count] = ['', '', 0, 0];
  let earlier: Position | null = null;
  const save = () => auditor.save(mark, { lines: count, lastLine: digest(last) } satisfies Position);

  reading: for await (const { lines, isWhole } of linesOf(chunks)) {
    signal.throwIfAborted();
    for (const raw of lines) {
      number++;
      const line = raw?.trim();
      if (line === undefined) auditor.skip('long', number);
      if (!line) continue;
      if (!mark) {
        mark = digest(line);
        earlier = resumes ? auditor.positionOf<Position>(mark) : null;
      }
      if (earlier) {
        if (++count < earlier.lines) continue;
        if (digest(line) !== earlier.lastLine) break reading;
        [earlier, last, report.alreadyRead] = [null, line, count];
      } else if (auditor.read(line, number, source.timeMs, isWhole) || isWhole) {
        // A line that is cut off stays ahead of the position, to be read once it is whole.
        [last, count] = [line, count + 1];
      }
    }
    if (auditor.unsaved < BATCH_LINES || report.events + report.alreadyRead === 0) continue;
    await save();
    yield { report, share: source.share(), done: false };
  }
  // It starts like a known log, and then goes another way.
  if (earlier) return yield* readLog(auditor, source, source.open(), signal, false);
  if (report.events + report.alreadyRead === 0 && mark) {
    const [reason] = report.skips.toSorted((a, b) => b.count - a.count);
    fail(
      'unknown-file',
      `${source.name} holds nothing to ingest: its lines are ${reason?.reason}.`,
      "Give Kafka's request or authorizer log, Ranger audit events, OpenLineage events, an AsyncAPI or Backstage document, or a Streams topology.",
    );
  }
  if (report.events > 0) await save();
  yield { report: await auditor.finish(), share: 1, done: true };
}
