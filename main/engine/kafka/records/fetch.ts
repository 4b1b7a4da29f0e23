import { problem, type Problem } from '../../../../shared/problem.ts';
import { chooseCodec, defineRequest } from '../bridge.ts';
import type { KafkaClient } from '../client.ts';
import { ErrorCode, kafkaProblem } from '../codes.ts';
import type { BrokerLink } from '../link.ts';
import { splitBatches, type Batch } from './batches.ts';
import { fetchCodec, type FetchRequest, type PartitionAnswer } from './fetch-codec.ts';
import { settleCommitted } from './transactions.ts';

export type FetchedPartition = Omit<PartitionAnswer, 'aborted' | 'bytes'> & { batches: Batch[] };

export const PARTITION_BYTES = 1024 * 1024;

const FetchByName = defineRequest('Fetch', 'reads', fetchCodec(10), fetchCodec(4));
const FetchById = defineRequest('Fetch', 'reads', fetchCodec(13), ...FetchByName.codecs);

export const canFetchById = (link: BrokerLink): boolean =>
  chooseCodec(link, FetchById) === FetchById.codecs[0];

/** One Fetch. A broker that is throttling this client answers with no partitions at all. */
export async function fetchBatches(
  client: KafkaClient,
  leader: number,
  request: FetchRequest,
): Promise<FetchedPartition[]> {
  const { errorCode, partitions } = await client.send(
    leader,
    request.uuid ? FetchById : FetchByName,
    request,
  );
  if (errorCode !== ErrorCode.NONE) {
    const failed = { errorCode, highWatermark: -1n, stableEnd: -1n, batches: [] };
    return request.partitions.map(({ partition }) => ({ partition, ...failed }));
  }
  return partitions.map(({ aborted, bytes, ...answer }) => {
    const batches = splitBatches(bytes);
    if (request.committed) settleCommitted(batches, aborted);
    return { ...answer, batches };
  });
}

export function readProblem(errorCode: number, topic: string): Problem {
  if (errorCode === ErrorCode.OFFSET_OUT_OF_RANGE) {
    return problem(
      'offset-out-of-range',
      `${topic} holds no such offset.`,
      'Retention may have removed it. Read from the earliest offset.',
    );
  }
  if (errorCode === ErrorCode.UNKNOWN_TOPIC_OR_PARTITION) {
    return problem(
      'unknown-topic',
      `There is no topic named ${topic}.`,
      'Check the name and the cluster. Names are case-sensitive.',
    );
  }
  return kafkaProblem(errorCode, { action: `read topic ${topic}`, right: `READ on topic ${topic}` });
}
