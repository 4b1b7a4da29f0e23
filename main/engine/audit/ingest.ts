import type { IngestProgress } from '../../../shared/contract/audit.ts';
import { fail } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { documentKindOf, ingestDocument } from '../documents/ingest.ts';
import { valuesOf } from '../documents/values.ts';
import { Auditor, type LogOptions } from './auditor.ts';
import { objectOf } from './parse/json.ts';
import { readLog } from './read-file.ts';
import type { Subject } from './subject.ts';
import { pastedSource, peek, type TextSource } from './text-source.ts';

const HEAD_LENGTH = 1 << 16;
const MAX_DOCUMENT_LENGTH = 128 << 20;
/** Ranger's events as a JSON array, each over several lines, or in the answer of Solr or Elasticsearch. */
const RANGER_JSON = /^\s*(\[\s*\{|\{\s*(\n|"(responseHeader|response|took)"))[^]*"reqUser"/;

function eventsIn(value: unknown): unknown[] {
  const { response, hits } = objectOf(value);
  return [objectOf(response).docs ?? objectOf(hits).hits ?? value].flat();
}

async function whole(name: string, chunks: AsyncIterable<string>, signal: AbortSignal): Promise<string> {
  let text = '';
  for await (const chunk of chunks) {
    signal.throwIfAborted();
    if ((text += chunk).length > MAX_DOCUMENT_LENGTH)
      fail(
        'bad-file',
        `${name} is over 128 MB, too large to read as one document.`,
        'Split it, and ingest each part.',
      );
  }
  return text;
}

/** Tells a document from a log by how it starts, and reads it. */
export async function* ingest(
  context: Context,
  subject: Subject,
  source: TextSource,
  options: LogOptions & { app: string | null },
  signal: AbortSignal,
): AsyncGenerator<IngestProgress> {
  const auditor = new Auditor(context, subject, source.name, options);
  const { head, all } = await peek(source.open(), (got) => got.join('').length >= HEAD_LENGTH);
  const start = head.join('');
  const kind = documentKindOf(start);
  if (kind) {
    const text = await whole(source.name, all, signal);
    yield {
      report: ingestDocument(context, subject, { kind, name: source.name, text, app: options.app }),
      share: 1,
      done: true,
    };
  } else if (RANGER_JSON.test(start)) {
    const { values } = valuesOf(source.name, await whole(source.name, all, signal));
    const lines = pastedSource(
      source.name,
      values
        .flatMap(eventsIn)
        .map((each) => `${JSON.stringify(each)}\n`)
        .join(''),
    );
    yield* readLog(auditor, lines, lines.open(), signal);
  } else yield* readLog(auditor, source, all, signal);
}
