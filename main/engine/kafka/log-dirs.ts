import { ProblemError } from '../../../shared/problem.ts';
import type { KafkaClient } from './client.ts';
import { ErrorCode, kafkaProblem } from './codes.ts';
import { DescribeLogDirs } from './requests.ts';

export interface ReplicaSize {
  topic: string;
  partition: number;
  bytes: number;
}

/** The size of every replica on one broker's local disks. */
export async function readReplicaSizes(client: KafkaClient, broker: number): Promise<ReplicaSize[]> {
  const { errorCode, results } = await client.send(broker, DescribeLogDirs, null);
  // Before version 3 a denial is an answer with no log folder at all, which no real broker has.
  const failure = errorCode || (results.length === 0 ? ErrorCode.CLUSTER_AUTHORIZATION_FAILED : 0);
  if (failure !== 0) {
    throw new ProblemError(
      kafkaProblem(failure, { action: 'read sizes on disk', right: 'DESCRIBE on the cluster' }),
    );
  }
  return results
    .flatMap(({ topics }) => topics)
    .flatMap(({ name, partitions }) =>
      partitions
        .filter(({ isFutureKey }) => !isFutureKey)
        .map(({ partitionIndex, partitionSize }) => ({
          topic: name,
          partition: partitionIndex,
          bytes: Number(partitionSize),
        })),
    );
}
