import { createAPI } from '@kafka-codecs/apis/definitions.js';
import type { Reader } from '@kafka-codecs/protocol/reader.js';
import { Writer } from '@kafka-codecs/protocol/writer.js';
import { defineRequest } from '../bridge.ts';
import type { KafkaClient } from '../client.ts';
import { ADMIN_TIMEOUT_MS, assertAccepted, controllerOf } from './answers.ts';

type Place = { topic: string; partition: number };
type Answer = { errorCode: number; errorMessage?: string | null };

/** Never 1, the unclean election, which can lose records. */
const PREFERRED = 0;
const ELECTION_NOT_NEEDED = 84;

const encode = (places: Place[]) =>
  Writer.create()
    .appendInt8(PREFERRED)
    .appendArray([...Map.groupBy(places, ({ topic }) => topic)], (writer, [topic, own]) =>
      writer
        .appendString(topic)
        .appendArray(own, (inner, { partition }) => inner.appendInt32(partition), true, false),
    )
    .appendInt32(ADMIN_TIMEOUT_MS)
    .appendTaggedFields();

function decode(_correlationId: number, _key: number, _version: number, reader: Reader): Answer[] {
  const errorCode = reader.skip(4).readInt16();
  const topics = reader.readArray(() => {
    reader.readString();
    return reader.readArray(() => ({
      errorCode: reader.skip(4).readInt16(),
      errorMessage: reader.readNullableString(),
    }));
  });
  return [{ errorCode }, ...topics.flat()];
}

// The library has no codec for it.
const ElectLeaders = defineRequest(
  'ElectLeaders',
  'writes',
  createAPI<[Place[]], Answer[]>(43, 2, encode, decode),
);

export async function electPreferredLeaders(client: KafkaClient, places: Place[]): Promise<void> {
  const answers = await client.send(await controllerOf(client), ElectLeaders, places);
  assertAccepted(answers, { action: 'elect leaders', right: 'ALTER on the cluster' }, [ELECTION_NOT_NEEDED]);
}
