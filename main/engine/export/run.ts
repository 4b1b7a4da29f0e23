import {
  EXPORT_LABELS,
  type ExportFormat,
  type ExportSource,
  type ExportUpdate,
} from '../../../shared/contract/export.ts';
import { plural } from '../../../shared/format.ts';
import { fail, toProblem, type Problem } from '../../../shared/problem.ts';
import { recordActivity } from '../activity/log.ts';
import type { Context } from '../context.ts';
import { locate } from '../messages/locate.ts';
import { openExportFile } from './file.ts';
import { partsOf } from './sources.ts';

const MAX_PROBLEMS = 50;

function subjectOf(context: Context, source: ExportSource) {
  if (source.kind === 'messages' || source.kind === 'records') {
    const { connection, name } = locate(context, source.kind === 'messages' ? source.query : source);
    return { connection, topic: name, of: '' };
  }
  const connection = context.connections.choose(
    source.kind === 'sql' ? source.cluster : source.query.cluster,
  );
  return { connection, topic: null, of: source.kind === 'sql' ? ' of a SQL query' : ' of a search' };
}

/** With no path, the updates carry the text. */
export async function* runExport(
  context: Context,
  { source, format, path }: { source: ExportSource; format: ExportFormat; path: string | null },
  signal: AbortSignal,
): AsyncGenerator<ExportUpdate> {
  const endless = source.kind === 'messages' && source.query.follow;
  if (endless && path !== null)
    fail(
      'bad-input',
      'A live read never ends, so its file would never be whole.',
      'Export without following, or redirect standard output.',
    );
  const { connection, topic, of } = subjectOf(context, source);
  const parts = partsOf(context, source, format, signal);
  const file = path === null ? null : await openExportFile(path);
  const what = `${EXPORT_LABELS[format]}${of} to ${file?.path ?? 'standard output'}`;
  const masked = new Set<string>();
  const problems = new Map<string, Problem>();
  let [records, bytes] = [0, 0];
  const update = (text: string, fraction: number | null, done: boolean): ExportUpdate => ({
    text,
    records,
    bytes,
    fraction,
    done,
    masked: [...masked],
    problems: [...problems.values()],
  });
  let finish: ReturnType<typeof recordActivity> | undefined;
  let outcome: 'done' | 'incomplete' | 'stopped' | 'failed' = 'stopped';
  try {
    finish = recordActivity(context, connection, {
      action: 'export',
      topic,
      detail: `${what}.`,
      outcome: 'started',
    });
    for await (const part of parts) {
      const text = (bytes === 0 ? (part.heading ?? '') : '') + part.lines.join('');
      if (text) await file?.write(text);
      records += part.lines.length;
      bytes += Buffer.byteLength(text);
      for (const each of part.masked) masked.add(each);
      for (const each of part.problems) if (problems.size < MAX_PROBLEMS) problems.set(each.message, each);
      yield update(file ? '' : text, part.fraction, false);
    }
    // A read that was stopped just ends.
    signal.throwIfAborted();
    await file?.keep();
    outcome = problems.size > 0 ? 'incomplete' : 'done';
  } catch (error) {
    if (!signal.aborted && toProblem(error).code !== 'stopped') outcome = 'failed';
    throw error;
  } finally {
    await file?.discard();
    const lost = file && (outcome === 'stopped' || outcome === 'failed');
    finish?.({ outcome, detail: `${what}: ${lost ? 'nothing was saved' : plural(records, 'record')}.` });
  }
  yield update('', 1, true);
}
