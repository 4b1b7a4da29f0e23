import type { Disk } from '../../../shared/contract/housekeeping.ts';
import { ProblemError } from '../../../shared/problem.ts';
import type { KafkaClient } from './client.ts';
import { ErrorCode, kafkaProblem } from './codes.ts';
import { DescribeLogDirs } from './requests.ts';

export interface ReplicaSize {
  topic: string;
  partition: number;
  bytes: number;
}

async function describeLogDirs(client: KafkaClient, broker: number, topics: [] | null) {
  const { errorCode, results } = await client.send(broker, DescribeLogDirs, topics);
  // Before version 3 a denial is an answer with no log folder at all, which no real broker has.
  const failure = errorCode || (results.length === 0 ? ErrorCode.CLUSTER_AUTHORIZATION_FAILED : 0);
  if (failure !== 0) {
    throw new ProblemError(
      kafkaProblem(failure, { action: 'read sizes on disk', right: 'DESCRIBE on the cluster' }),
    );
  }
  return results;
}

export async function readDisks(client: KafkaClient, broker: number): Promise<Disk[]> {
  const known = (bytes = -1n) => (bytes < 0n ? null : Number(bytes));
  return (await describeLogDirs(client, broker, [])).map(
    ({ errorCode, logDir, totalBytes, usableBytes }) => ({
      broker,
      path: logDir,
      offline: errorCode !== 0,
      totalBytes: known(totalBytes),
      usableBytes: known(usableBytes),
    }),
  );
}

/** The size of every replica on one broker's local disks. */
export async function readReplicaSizes(client: KafkaClient, broker: number): Promise<ReplicaSize[]> {
  return (await describeLogDirs(client, broker, null))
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
