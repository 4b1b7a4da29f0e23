import { expect, test } from 'vitest';
import { guessApps } from './naming.ts';

const UUID = '0190b2a4-0000-7000-8000-000000000001';
const group = (name: string, clientIds: string[] = []) => ({ name, type: 'classic', clientIds, topics: [] });

test('Streams, Spark and Flink show in their names, and a plain group does not', () => {
  const guesses = guessApps({
    groups: [
      group('totals', [`totals-${UUID}-StreamThread-1-consumer`]),
      group('totals-eu'),
      group(`nightly-${UUID}--123-driver-0`),
      group(`spark-kafka-source-${UUID}-123-driver-0`),
      group('sessions'),
      group('mailer', ['mailer-1']),
    ],
    topics: ['totals-sums-changelog', 'totals-eu-sums-changelog', 'mailer-old-changelog'],
    transactionalIds: ['sessions-0-17'],
  });
  expect(guesses.map(({ app, type, internal }) => [app, type, ...internal])).toEqual([
    ['totals', 'Kafka Streams', 'totals-sums-changelog'],
    ['totals-eu', 'Kafka Streams', 'totals-eu-sums-changelog'],
    ['nightly', 'Spark'],
    ['sessions', 'Flink'],
  ]);
});
