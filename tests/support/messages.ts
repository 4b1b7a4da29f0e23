import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Input } from '../../shared/contract/index.ts';
import { ReadUpdate, type Message } from '../../shared/contract/messages.ts';
import { toProblem, type Problem } from '../../shared/problem.ts';
import { runJava } from './broker.ts';
import type { Laptop } from './laptop.ts';

type Query = Partial<Input<'messages.read'>> & { topic: string };

export const javaSource = (name: string) => join(import.meta.dirname, 'java', `${name}.java`);

export const valuesOf = (messages: Message[]) => messages.map(({ value }) => value.text);

/** Starts a read, from the earliest record unless told otherwise, and gathers what it gives. */
export function startRead({ engine }: Laptop, query: Query) {
  const stopping = new AbortController();
  onTestFinished(() => stopping.abort());
  const seen = {
    messages: [] as Message[],
    gaps: [] as Problem[],
    settled: [] as ReadUpdate['settled'],
    status: undefined as ReadUpdate['status'] | undefined,
    failure: undefined as Problem | undefined,
  };
  async function gather() {
    const input = { start: { kind: 'earliest' } as const, ...query };
    for await (const update of engine.stream('messages.read', input, stopping.signal)) {
      const { messages, gaps, settled, status } = ReadUpdate.parse(update);
      seen.messages.push(...messages);
      seen.gaps.push(...gaps);
      seen.settled.push(...settled);
      seen.status = status;
    }
  }
  return { seen, ended: gather().catch((error) => void (seen.failure = toProblem(error))) };
}

/** A read that must reach its end. */
export async function readAll(laptop: Laptop, query: Query) {
  const { seen, ended } = startRead(laptop, query);
  await ended;
  expect(seen.failure).toBeUndefined();
  expect(seen.status?.phase).toBe('done');
  return { ...seen, status: seen.status!, values: valuesOf(seen.messages) };
}

/** Partition 0 as Kafka's Java consumer and as Headwater read it, in the same notation. */
export async function readByBoth(laptop: Laptop, bootstrap: string, topic: string) {
  const { stdout } = await runJava(javaSource('Records'), ['read', bootstrap, topic]);
  const { messages } = await readAll(laptop, {
    topic,
    partitions: [0],
    keyFormat: 'hex',
    valueFormat: 'hex',
  });
  const hex = ({ format, text }: Message['key']) =>
    format === 'absent' ? 'null' : format === 'hex' ? text : Buffer.from(text).toString('hex');
  const ours = messages.map(({ offset, timestampMs, key, value, headers }) =>
    [
      offset,
      timestampMs ?? -1,
      hex(key),
      hex(value),
      ...headers.map((each) => `${hex(each.key)}=${hex(each.value)}`),
    ].join(' '),
  );
  return { java: stdout.split('\n').slice(0, -1), ours };
}
