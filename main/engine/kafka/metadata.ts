import type { MetadataResponse } from '@kafka-codecs/apis/metadata/metadata-v12.js';
import { fail } from '../../../shared/problem.ts';
import type { Address } from './address.ts';

export interface BrokerMetadata extends Address {
  id: number;
  rack: string | null;
}

export interface PartitionMetadata {
  partition: number;
  leader: number | null;
  replicas: number[];
  inSync: number[];
}

export interface TopicMetadata {
  name: string;
  /** Changes when a topic is deleted and created again. Brokers before 2.8 have none. */
  uuid: string | null;
  internal: boolean;
  errorCode: number;
  partitions: PartitionMetadata[];
}

export interface ClusterMetadata {
  clusterId: string;
  controller: number | null;
  brokers: BrokerMetadata[];
  topics: TopicMetadata[];
}

/** Kafka's tools print a topic's id in base64url. */
function topicUuid(hex: string | undefined): string | null {
  const bytes = Buffer.from(hex?.replaceAll('-', '') ?? '', 'hex');
  return bytes.some((byte) => byte !== 0) ? bytes.toString('base64url') : null;
}

export const clusterIdOf = ({ clusterId }: MetadataResponse): string =>
  clusterId ||
  fail(
    'no-cluster-id',
    'The broker reports no cluster id, which Headwater needs to name its topics.',
    'Connect to Kafka 2.1 or later, or to a service that reports one.',
  );

export function toClusterMetadata(response: MetadataResponse): ClusterMetadata {
  return {
    clusterId: clusterIdOf(response),
    controller: response.controllerId < 0 ? null : response.controllerId,
    brokers: response.brokers.map(({ nodeId, host, port, rack }) => ({
      id: nodeId,
      host,
      port,
      rack: rack ?? null,
    })),
    topics: response.topics.map((topic) => ({
      name: topic.name ?? '',
      uuid: topicUuid(topic.topicId),
      internal: topic.isInternal,
      errorCode: topic.errorCode,
      partitions: topic.partitions
        .map((partition) => ({
          partition: partition.partitionIndex,
          leader: partition.leaderId < 0 ? null : partition.leaderId,
          replicas: partition.replicaNodes,
          inSync: partition.isrNodes,
        }))
        .sort((a, b) => a.partition - b.partition),
    })),
  };
}
