import { api as describeClusterV0 } from '@kafka-codecs/apis/admin/describe-cluster-v0.js';
import { problem, type Problem } from '../../../shared/problem.ts';
import { defineRequest } from './bridge.ts';
import type { KafkaClient } from './client.ts';
import { Metadata } from './requests.ts';

const DescribeCluster = defineRequest('DescribeCluster', 'reads', describeClusterV0);
const BROKER_ENDPOINTS = 1;

const OPERATION_BITS = {
  READ: 3,
  WRITE: 4,
  CREATE: 5,
  DELETE: 6,
  ALTER: 7,
  DESCRIBE: 8,
  CLUSTER_ACTION: 9,
  DESCRIBE_CONFIGS: 10,
} as const;
export type Operation = keyof typeof OPERATION_BITS;

/** Reads Kafka's bit field of authorized operations. Null where the broker does not tell, as before 2.3. */
export const allows = (operations: number, operation: Operation): boolean | null =>
  operations < 0 ? null : (operations & (1 << OPERATION_BITS[operation])) !== 0;

/** Kafka answers 0 to a principal without DESCRIBE on the cluster, whatever else it may do. */
export const clusterOperations = (client: KafkaClient): Promise<number> =>
  client.send('any', DescribeCluster, true, BROKER_ENDPOINTS).then(
    (response) => response.clusterAuthorizedOperations,
    () => -1,
  );

/** Those of the topics on which this principal lacks a right. None, where the broker does not tell. */
export const topicsLacking = (
  client: KafkaClient,
  topics: string[],
  operation: Operation,
): Promise<Set<string>> =>
  client.send('any', Metadata, topics, false, true).then(
    (response) =>
      new Set(
        response.topics
          .filter((topic) => allows(topic.topicAuthorizedOperations, operation) === false)
          .map(({ name }) => name ?? ''),
      ),
    () => new Set<string>(),
  );

/** For a topic that was found to lack READ before any Fetch. */
export const readDenied = (topic: string): Problem =>
  problem('denied', `This connection may not read ${topic}.`, `Ask its owner for a READ ACL on ${topic}.`);
