import { api as offsetCommitV8 } from '@kafka-codecs/apis/consumer/offset-commit-v8.js';
import { defineRequest } from '../../main/engine/kafka/bridge.ts';
import { KafkaClient } from '../../main/engine/kafka/client.ts';
import { findCoordinators } from '../../main/engine/kafka/groups.ts';
import { until } from '../../scripts/kafka/until.ts';

const OffsetCommit = defineRequest('OffsetCommit', 'writes', offsetCommitV8);
const AT_ONCE = 200;

/** Commits on the first partitions for groups with no members, far faster than Kafka's tool. For a cluster of one broker. */
export async function commit(
  address: string,
  commits: [group: string, topic: string, offset: number][],
  partitionCount = 1,
) {
  const [host = '', port] = address.split(':');
  const client = new KafkaClient({
    bootstrap: [{ host, port: Number(port) }],
    credentials: async () => ({}),
    readOnly: false,
  });
  async function send([group, name, offset]: (typeof commits)[number]) {
    const partitions = Array.from({ length: partitionCount }, (_, partitionIndex) => ({
      partitionIndex,
      committedOffset: BigInt(offset),
      committedLeaderEpoch: -1,
      committedMetadata: null,
    }));
    const { topics } = await client.send('any', OffsetCommit, group, -1, '', null, [{ name, partitions }]);
    return topics[0]?.partitions.every(({ errorCode }) => errorCode === 0);
  }
  try {
    await until('a coordinator', async () => (await findCoordinators(client, ['any'])).size > 0);
    for (let at = 0; at < commits.length; at += AT_ONCE)
      await Promise.all(commits.slice(at, at + AT_ONCE).map((each) => until('a commit', () => send(each))));
  } finally {
    client.close();
  }
}
