// The answers of a broker that the project decodes itself.
import { electPreferredLeaders } from '../../main/engine/kafka/admin/leaders.ts';
import { writeAbortMarker } from '../../main/engine/kafka/admin/transactions.ts';
import { sendRequest, type Request } from '../../main/engine/kafka/bridge.ts';
import type { KafkaClient } from '../../main/engine/kafka/client.ts';
import { readFrames } from '../../main/engine/kafka/frames.ts';
import { greetingProblem } from '../../main/engine/kafka/link-problems.ts';
import type { BrokerLink } from '../../main/engine/kafka/link.ts';
import { fetchBatches } from '../../main/engine/kafka/records/fetch.ts';
import { Metadata } from '../../main/engine/kafka/requests.ts';
import { fail, ProblemError } from '../../shared/problem.ts';
import { hex } from '../formats/decoding.ts';
import { writeBatch } from '../support/batches.ts';
import type { Parser } from './harness.ts';

/** Its broker has one version of each request, and one answer. */
function answering(answer: Buffer, version: number): KafkaClient {
  const link = {
    address: 'kafka.invalid:9092',
    supports: (_key, wanted) => wanted === version,
    send: async ({ response }) => response.decode(answer),
  } as BrokerLink;
  return {
    send: (_target: unknown, request: Request<unknown[], unknown>, ...args: unknown[]) =>
      sendRequest(link, request, ...args),
    metadata: async () => ({ controller: 1 }),
  } as unknown as KafkaClient;
}

const BATCH = writeBatch([{ key: null, value: Buffer.from('a'), headers: [] }], {}).bytes.toString('hex');
const [ZERO, NINE] = ['0000000000000000', '0000000000000009'];
const size = (digits: number, more = 0) => (BATCH.length / 2 + more).toString(16).padStart(digits, '0');

const FETCH_ANSWERS = {
  4: `00000000 00000001 0001 61 00000001 00000000 0000 ${NINE} ${NINE} 00000001 ${NINE} ${ZERO} ${size(8)} ${BATCH}`,
  10: `00000000 0000 00000000 00000001 0001 61 00000001 00000000 0000 ${NINE} ${NINE} ${ZERO} 00000001 ${NINE} ${ZERO} ${size(8)} ${BATCH}`,
  13: `00 00000000 0000 00000000 02 ${NINE}${NINE} 02 00000000 0000 ${NINE} ${NINE} ${ZERO} 02 ${NINE} ${ZERO} 00 ffffffff ${size(2, 1)} ${BATCH} 01 05 02 abcd 00 00`,
};

export const fetchAnswer = (version: keyof typeof FETCH_ANSWERS) => hex(FETCH_ANSWERS[version]);
export const readFetch = (answer: Buffer, version: number) =>
  fetchBatches(answering(answer, version), 1, {
    topic: 'a',
    uuid: version === 13 ? 'A'.repeat(22) : null,
    partitions: [{ partition: 0, offset: 0n }],
    committed: true,
    maxWaitMs: 0,
    partitionBytes: 1000,
  });

export const readMetadata = (answer: Buffer, version: number) =>
  answering(answer, version).send(1, Metadata, null, false, false);

const PRODUCER = { partition: 0, producerId: 1n, producerEpoch: 0, coordinatorEpoch: 0 };

export const BROKER_PARSERS: Record<string, Parser> = {
  ...Object.fromEntries(
    ([4, 10, 13] as const).map((version): [string, Parser] => [
      `a Fetch answer of version ${version}`,
      { samples: [fetchAnswer(version)], parse: (answer) => readFetch(answer, version) },
    ]),
  ),
  'an ElectLeaders answer': {
    samples: [hex('00 00000000 0000 02 02 61 02 00000000 0054 03 6e6f 00 00 00')],
    parse: (answer) => electPreferredLeaders(answering(answer, 2), [{ topic: 'a', partition: 0 }]),
  },
  'a WriteTxnMarkers answer': {
    samples: [hex(`00 02 ${NINE} 02 02 61 02 00000000 0000 00 00 00 00`)],
    parse: (answer) => writeAbortMarker(answering(answer, 1), 1, 'a', PRODUCER as never),
  },
  'an answer that the library decodes': {
    samples: [
      hex(
        '00000000 00000001 00000001 0001 61 00002384 ffff 0001 63 00000001 00000001 0000 0001 61 00 00000000',
      ),
    ],
    parse: (answer) => readMetadata(answer, 5),
  },
  'the frames of a socket': {
    samples: [hex('00000006 00000000 0000 00000007 00000001 0000 61')],
    parse(bytes) {
      const problem = greetingProblem(bytes.subarray(0, 8), 'kafka.invalid:9092');
      if (problem) throw new ProblemError(problem);
      const { buffer, callback } = readFrames({
        inspect() {},
        onFrame() {},
        onError: (error) => fail('refused', (error as Error).message, 'The link ends.'),
      });
      for (let at = 0; at < bytes.length;) {
        const room = (buffer as () => Buffer)();
        const count = bytes.copy(room, 0, at, at + 7);
        callback(count, room);
        at += count;
      }
    },
  },
};
