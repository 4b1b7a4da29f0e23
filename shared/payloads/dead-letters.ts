import type { Message } from '../contract/messages.ts';
import type { Payload } from '../contract/payload.ts';
import { MASK } from './payload.ts';
import { integerOf, textOf } from './payload-bytes.ts';

type Headers = Message['headers'];

/** What the headers claim. Each part is null if its header is missing or makes no sense. */
export interface DeadLetter {
  framework: 'connect' | 'spring';
  origin: {
    topic: string | null;
    partition: number | null;
    offset: string | null;
    timestampMs: string | null;
  };
  cause: {
    /** The connector, or the consumer group. */
    consumer: string | null;
    task: string | null;
    /** Connect's stage, such as `VALUE_CONVERTER`. */
    stage: string | null;
    /** The class that ran the stage. */
    stageClass: string | null;
    exception: string | null;
    /** The exception that `exception` wraps. */
    wrapped: string | null;
    message: string | null;
    stackTrace: string | null;
  };
  /** How many times the headers name an origin. The rest describes the latest. */
  failures: number;
}

const CONNECT = '__connect.errors.';

/** Spring's retry topics use the same names without `dlt-`. */
const SOURCES = [
  { prefix: CONNECT, topicHeader: `${CONNECT}topic` },
  { prefix: 'kafka_dlt-', topicHeader: 'kafka_dlt-original-topic' },
  { prefix: 'kafka_', topicHeader: 'kafka_original-topic' },
];

/** Whether a header was added on the way to a dead-letter topic, and so is no part of the original record. */
export const isDeadLetterHeader = (name: string): boolean =>
  /^(__connect\.errors\.|kafka_(dlt|original|exception|key-exception)-|retry_topic-)/.test(name);

const isReadable = (value: Payload | undefined): value is Payload =>
  value !== undefined && value.bytes > 0 && value.text !== MASK;

/** Connect writes digits. Spring writes a big-endian int or long, which some tools copy as digits. */
function numberIn(value: Payload | undefined, binaryBytes: number | null, limit: bigint): bigint | null {
  if (!isReadable(value) || value.truncated) return null;
  const digits = value.format === 'text' && /^\d{1,19}$/.test(value.text);
  const number = digits ? BigInt(value.text) : value.bytes === binaryBytes ? integerOf(value) : null;
  return number !== null && number >= 0n && number < limit ? number : null;
}

/** Null for a record with no dead-letter headers. Give it all the headers: a preview may hold only the first. */
export function deadLetterOf(headers: Headers): DeadLetter | null {
  const latest = headers.findLast(({ key }) => SOURCES.some(({ topicHeader }) => key.text === topicHeader));
  const source =
    SOURCES.find(({ topicHeader }) => latest?.key.text === topicHeader) ??
    SOURCES.slice(0, 2).find(({ prefix }) => headers.some(({ key }) => key.text.startsWith(prefix)));
  if (!source) return null;

  const header = (name: string) => headers.findLast(({ key }) => key.text === source.prefix + name)?.value;
  function text(name: string): string | null {
    const value = header(name);
    return isReadable(value) ? textOf(value) + (value.truncated ? '…' : '') : null;
  }
  const connect = source.prefix === CONNECT;
  const original = connect ? '' : 'original-';
  const topic = text(`${original}topic`);
  const partition = numberIn(header(`${original}partition`), connect ? null : 4, 2n ** 31n);
  const long = (name: string) => numberIn(header(original + name), connect ? null : 8, 2n ** 63n);
  const keyFailed = !header('exception-fqcn') && header('key-exception-fqcn') !== undefined;
  const thrown = keyFailed ? 'key-exception' : 'exception';

  return {
    framework: connect ? 'connect' : 'spring',
    origin: {
      topic: topic !== null && /^[\w.-]{1,249}$/.test(topic) ? topic : null,
      partition: partition === null ? null : Number(partition),
      offset: long('offset')?.toString() ?? null,
      timestampMs: long('timestamp')?.toString() ?? null,
    },
    cause: {
      consumer: text(connect ? 'connector.name' : 'original-consumer-group'),
      task: text('task.id'),
      stage: connect ? text('stage') : keyFailed ? 'KEY_DESERIALIZER' : null,
      stageClass: text('class.name'),
      exception: text(connect ? 'exception.class.name' : `${thrown}-fqcn`),
      wrapped: text('exception-cause-fqcn'),
      message: text(connect ? 'exception.message' : `${thrown}-message`),
      stackTrace: text(connect ? 'exception.stacktrace' : `${thrown}-stacktrace`),
    },
    failures: Math.max(1, headers.filter(({ key }) => key.text === source.topicHeader).length),
  };
}
