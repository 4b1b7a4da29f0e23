import type { ExportFormat, ExportSource } from '../../../shared/contract/export.ts';
import type { Message, ReadStatus } from '../../../shared/contract/messages.ts';
import { csvRow } from '../../../shared/csv.ts';
import { jsonLine } from '../../../shared/payloads/message-json.ts';
import { fail, problem, type Problem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { Topic } from '../kafka/records/topic.ts';
import { withLateMasks } from '../masking/follow.ts';
import { guardRaw } from '../masking/raw-guard.ts';
import type { ScanUpdate } from '../messages/job.ts';
import { locate } from '../messages/locate.ts';
import { scanTopic } from '../messages/scanner.ts';
import { searchTopics } from '../messages/search.ts';
import { scanChosen } from './chosen.ts';
import { csvColumns } from './csv-columns.ts';
import type { Part } from './part.ts';
import { rawLine } from './raw-line.ts';
import { sqlParts } from './sql-source.ts';

type Source<Kind> = Extract<ExportSource, { kind: Kind }>;
type Row = Message & { topic?: string };

const PURPOSE = 'export';
const WHOLE = { previewBytes: undefined, countOnly: false, early: false };

const CUT_SHORT = problem(
  'truncated',
  'A key or a value is too large to decode, and was cut short.',
  'The byte-exact form holds it whole.',
);

const UNSEARCHED = problem(
  'undecoded',
  'Some records could not be decoded, so SQL finds no fields there, and a text search only bytes.',
  'Read one to see why.',
);

const NO_CELLS = problem(
  'undecoded',
  'Some records could not be decoded, so the cells of their fields are empty.',
  'Read one to see why, or export the whole value.',
);

function openRows(format: ExportFormat, columns: string[] | undefined, withTopic: boolean) {
  const csv = format === 'csv' && csvColumns(columns, withTopic);
  return (rows: Row[]) => {
    const payloads = rows.flatMap(({ key, value, headers }) => [
      key,
      value,
      ...headers.map((each) => each.value),
    ]);
    return {
      heading: csv ? csvRow(csv.names) : undefined,
      lines: rows.map((row) => (csv ? csvRow(csv.cellsOf(row)) : `${jsonLine(row)}\n`)),
      masked: payloads.flatMap(({ masked = [] }) => masked),
      problems: [
        ...(payloads.some(({ truncated }) => truncated) ? [CUT_SHORT] : []),
        ...(csv && rows.some(csv.isBlind) ? [NO_CELLS] : []),
      ],
    };
  };
}

function shortfalls({ phase, unavailable, heldBack, undecoded }: ReadStatus, searching: boolean): Problem[] {
  if (phase !== 'done') return [];
  return [
    ...unavailable.map(({ partition, problem: cause }) => ({
      ...cause,
      message: `Partition ${partition} is missing. ${cause.message}`,
    })),
    ...heldBack.map(({ partition, offset }) =>
      problem(
        'open-transaction',
        `An open transaction holds back partition ${partition} from offset ${offset} on.`,
        'Export again when it has ended, or include aborted records.',
      ),
    ),
    ...(searching && undecoded > 0 ? [UNSEARCHED] : []),
  ];
}

async function* topicParts(
  context: Context,
  source: Source<'messages' | 'records'>,
  format: ExportFormat,
  signal: AbortSignal,
): AsyncGenerator<Part> {
  const ref = source.kind === 'messages' ? source.query : source;
  const { connection, name } = locate(context, ref);
  const options = { product: format === 'raw' ? 'records' : 'messages', purpose: PURPOSE } as const;
  const searching = source.kind === 'messages' && Boolean(source.query.contains || source.query.where);
  const updates: AsyncIterable<ScanUpdate> =
    source.kind === 'messages'
      ? withLateMasks(
          context,
          source.query,
          scanTopic(context, { ...source.query, ...WHOLE }, options, signal),
        )
      : scanChosen(context, source, options, signal);
  const toRows = openRows(format, source.columns, false);
  const guard = format === 'raw' && !ref.reveal && (await guardRaw(context, connection, name, signal));
  const partitionCount =
    format === 'raw' ? (await Topic.open(context.connections.client(connection), name)).partitions.length : 0;
  for await (const { messages, records, gaps, status } of updates) {
    if (guard) await guard(records, status.masked);
    const rows = toRows(messages);
    yield {
      ...rows,
      lines:
        format === 'raw' ? records.map((record) => `${rawLine(name, partitionCount, record)}\n`) : rows.lines,
      fraction: status.fraction,
      // A condition on a masked field matches nothing, and then no row would name the mask.
      masked: searching ? [...rows.masked, ...status.masked] : rows.masked,
      problems: [...rows.problems, ...gaps, ...shortfalls(status, searching)],
    };
  }
}

async function* searchParts(
  context: Context,
  { query, columns }: Source<'search'>,
  format: ExportFormat,
  signal: AbortSignal,
): AsyncGenerator<Part> {
  const toRows = openRows(format, columns, true);
  const searching = Boolean(query.contains || query.where);
  for await (const { messages, topics, status } of searchTopics(
    context,
    { ...query, ...WHOLE },
    signal,
    PURPOSE,
  )) {
    const rows = toRows(messages);
    const failures = topics.flatMap(({ topic, problem: cause }) =>
      cause ? { ...cause, message: `${topic} was not searched whole. ${cause.message}` } : [],
    );
    if (searching && topics.some(({ undecoded }) => undecoded > 0)) failures.push(UNSEARCHED);
    yield {
      ...rows,
      fraction: status.fraction,
      masked: searching ? [...rows.masked, ...topics.flatMap(({ masked }) => masked)] : rows.masked,
      problems: [...rows.problems, ...failures],
    };
  }
}

export function partsOf(
  context: Context,
  source: ExportSource,
  format: ExportFormat,
  signal: AbortSignal,
): AsyncGenerator<Part> {
  if (source.kind === 'messages' || source.kind === 'records')
    return topicParts(context, source, format, signal);
  if (format === 'raw')
    fail(
      'bad-input',
      'The byte-exact form is for the records of one topic.',
      'Name one topic, or choose JSON lines or CSV.',
    );
  return source.kind === 'search'
    ? searchParts(context, source, format, signal)
    : sqlParts(context, source, format, signal);
}
