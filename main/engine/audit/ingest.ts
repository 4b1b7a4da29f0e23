import type { DocumentKind, IngestProgress } from '../../../shared/contract/audit.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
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
const RANGER_JSON = /^\s*(\[\s*\{|\{[^\S\n]*(\n|"(responseHeader|response|took)"))[^]*"reqUser"/;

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

/** An application's own log may print its OpenLineage events or its topology long after it starts. */
async function kindFurtherOn(source: TextSource, signal: AbortSignal): Promise<DocumentKind | null> {
  let before = '';
  for await (const chunk of source.open()) {
    signal.throwIfAborted();
    const kind = documentKindOf(before + chunk);
    if (kind) return kind;
    before = chunk.slice(-100);
  }
  return null;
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
  async function* readDocument(kind: DocumentKind, chunks: AsyncIterable<string>) {
    const text = await whole(source.name, chunks, signal);
    yield {
      report: ingestDocument(context, subject, { kind, name: source.name, text, app: options.app }),
      share: 1,
      done: true,
    };
  }
  if (kind) {
    yield* readDocument(kind, all);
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
  } else {
    try {
      yield* readLog(auditor, source, all, signal);
    } catch (error) {
      const isUnknown = error instanceof ProblemError && error.problem.code === 'unknown-file';
      const later = isUnknown && source.canReopen && (await kindFurtherOn(source, signal));
      if (!later) throw error;
      yield* readDocument(later, source.open());
    }
  }
}
