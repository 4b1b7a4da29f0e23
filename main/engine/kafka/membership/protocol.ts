// The requests of a classic group, and the standard consumer protocol inside them, which Kafka's tools can read.
import { api as heartbeatV2 } from '@kafka-codecs/apis/consumer/heartbeat-v2.js';
import { api as heartbeatV4 } from '@kafka-codecs/apis/consumer/heartbeat-v4.js';
import { api as joinGroupV3 } from '@kafka-codecs/apis/consumer/join-group-v3.js';
import { api as joinGroupV5 } from '@kafka-codecs/apis/consumer/join-group-v5.js';
import { api as joinGroupV9 } from '@kafka-codecs/apis/consumer/join-group-v9.js';
import { api as leaveGroupV2 } from '@kafka-codecs/apis/consumer/leave-group-v2.js';
import { api as leaveGroupV4 } from '@kafka-codecs/apis/consumer/leave-group-v4.js';
import { api as syncGroupV2 } from '@kafka-codecs/apis/consumer/sync-group-v2.js';
import { api as syncGroupV5 } from '@kafka-codecs/apis/consumer/sync-group-v5.js';
import { Writer } from '@kafka-codecs/protocol/writer.js';
import { defineRequest } from '../bridge.ts';
import { readAssignment, readSubscription, type TopicPartitions } from './consumer-bytes.ts';

export const JoinGroup = defineRequest('JoinGroup', 'writes', joinGroupV9, joinGroupV5, joinGroupV3);
export const SyncGroup = defineRequest('SyncGroup', 'writes', syncGroupV5, syncGroupV2);
export const Heartbeat = defineRequest('Heartbeat', 'writes', heartbeatV4, heartbeatV2);
export const LeaveGroup = defineRequest('LeaveGroup', 'writes', leaveGroupV4, leaveGroupV2);

export const PROTOCOL_TYPE = 'consumer';
/** No other client knows it, so none can join by accident. */
export const ASSIGNOR = 'headwater-spread';
/** The first with owned partitions. */
const VERSION = 1;

export interface Place {
  topic: string;
  partition: number;
}

export interface Subscription {
  instance: string;
  topics: string[];
  owned: Place[];
}

export const placeKey = ({ topic, partition }: Place): string => `${topic}/${partition}`;

const writePlaces = (writer: Writer, places: Place[]) =>
  writer.appendArray(
    [...Map.groupBy(places, ({ topic }) => topic)],
    (entry, [topic, own]) =>
      entry
        .appendString(topic, false)
        .appendArray(own, (item, { partition }) => item.appendInt32(partition), false, false),
    false,
    false,
  );

const placesOf = (topics: TopicPartitions[]): Place[] =>
  topics.flatMap(({ topic, partitions }) => partitions.map((partition) => ({ topic, partition })));

export function encodeSubscription({ instance, topics, owned }: Subscription): Buffer {
  const writer = Writer.create()
    .appendInt16(VERSION)
    .appendArray(topics, (item, topic) => item.appendString(topic, false), false, false)
    .appendBytes(Buffer.from(instance), false);
  return writePlaces(writer, owned).buffer;
}

/** A member that cannot be understood is given nothing. */
export function decodeSubscription(bytes: Buffer): Subscription {
  const { topics = [], userData, owned = [] } = readSubscription(bytes) ?? {};
  return { topics, instance: userData?.toString() ?? '', owned: placesOf(owned) };
}

export const encodeAssignment = (places: Place[]): Buffer =>
  writePlaces(Writer.create().appendInt16(VERSION), places).appendBytes(Buffer.alloc(0), false).buffer;

export const decodeAssignment = (bytes: Buffer): Place[] => placesOf(readAssignment(bytes));
