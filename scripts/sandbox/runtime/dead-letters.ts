// The headers that Kafka Connect and Spring Kafka put on a record that they give up on.
import type { Reader } from '../shop/types.ts';
import type { ShopRecord } from './shop-record.ts';

type Describe = (reader: Reader, input: ShopRecord, reason: string) => ShopRecord['headers'];

const prefixed = (prefix: string, headers: ShopRecord['headers']) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [prefix + name, value]));

const thrown = (heading: string, ...frames: string[]) => [heading, ...frames].join('\n\tat ') + '\n';

const bigEndian = (value: number | bigint, bytes: number) =>
  Buffer.from(
    BigInt.asUintN(8 * bytes, BigInt(value))
      .toString(16)
      .padStart(2 * bytes, '0'),
    'hex',
  );

const spring: Describe = ({ group }, { topic, partition = -1, offset = -1n, timeMs }, reason) => {
  const listener = 'org.springframework.kafka.listener';
  const exception = `${listener}.ListenerExecutionFailedException`;
  const cause = 'java.lang.IllegalArgumentException';
  return prefixed('kafka_dlt-', {
    'exception-fqcn': exception,
    'exception-cause-fqcn': cause,
    'exception-message': `Listener failed; ${reason}`,
    'exception-stacktrace':
      thrown(
        `${exception}: Listener failed`,
        `${listener}.KafkaMessageListenerContainer$ListenerConsumer.invokeOnMessage(KafkaMessageListenerContainer.java:2701)`,
        `${listener}.KafkaMessageListenerContainer$ListenerConsumer.pollAndInvoke(KafkaMessageListenerContainer.java:1458)`,
        'java.base/java.lang.Thread.run(Thread.java:1583)',
      ) +
      thrown(
        `Caused by: ${cause}: ${reason}`,
        'com.example.payments.Gateway.charge(Gateway.java:88)',
        'com.example.payments.OrderListener.onOrder(OrderListener.java:41)',
      ),
    'original-topic': topic,
    'original-partition': bigEndian(partition, 4),
    'original-offset': bigEndian(offset, 8),
    'original-timestamp': bigEndian(timeMs, 8),
    'original-timestamp-type': 'CreateTime',
    'original-consumer-group': group,
  });
};

const connect: Describe = ({ group }, { topic, partition = -1, offset = -1n }, reason) => {
  const runtime = 'org.apache.kafka.connect.runtime';
  return prefixed('__connect.errors.', {
    topic,
    partition: `${partition}`,
    offset: `${offset}`,
    'connector.name': group.replace(/^connect-/, ''),
    'task.id': '0',
    stage: 'TASK_PUT',
    'class.name': `${runtime}.errors.WorkerErrantRecordReporter`,
    'exception.class.name': 'java.sql.SQLException',
    'exception.message': reason,
    'exception.stacktrace': thrown(
      `java.sql.SQLException: ${reason}`,
      'com.example.ledger.LedgerSinkTask.put(LedgerSinkTask.java:112)',
      `${runtime}.WorkerSinkTask.deliverMessages(WorkerSinkTask.java:601)`,
      `${runtime}.WorkerSinkTask.poll(WorkerSinkTask.java:350)`,
      'java.base/java.lang.Thread.run(Thread.java:1583)',
    ),
  });
};

export const DEAD_LETTER_HEADERS = { spring, connect };
