import { fail, ProblemError } from '../../../shared/problem.ts';
import type { KafkaClient } from './client.ts';
import { ErrorCode, kafkaProblem } from './codes.ts';
import { DescribeConfigs, IncrementalAlterConfigs } from './requests.ts';

const BROKER_LOGGER = 8;
const SET = 0;
const INVALID_REQUEST = 42;

/** Only the broker itself answers for its loggers. */
const loggersOf = (broker: number) =>
  ({ resourceType: BROKER_LOGGER, resourceName: String(broker) }) as const;

export async function readLoggerLevel(client: KafkaClient, broker: number, logger: string): Promise<string> {
  const resource = { ...loggersOf(broker), configurationKeys: [logger] };
  const [result] = (await client.send(broker, DescribeConfigs, [resource], false, false)).results;
  if (result && result.errorCode !== ErrorCode.NONE && result.errorCode !== INVALID_REQUEST) {
    const action = `read the log levels of broker ${broker}`;
    throw new ProblemError(
      kafkaProblem(result.errorCode, { action, right: 'DESCRIBE_CONFIGS on the cluster' }),
    );
  }
  const level = result?.configs.find(({ name }) => name === logger)?.value;
  // The level ends up in a command for the user to paste.
  if (level && /^[A-Z]+$/.test(level)) return level;
  fail(
    'unsupported',
    `Broker ${broker} does not show the level of ${logger}.`,
    "That needs Kafka 2.4 or later, and hosted services often leave it out. Ask the cluster's operator for a request or audit log.",
  );
}

/** The level holds until it is set again or the broker restarts. */
export async function setLoggerLevel(client: KafkaClient, broker: number, logger: string, level: string) {
  const resource = {
    ...loggersOf(broker),
    configs: [{ name: logger, configOperation: SET, value: level } as const],
  };
  const [result] = (await client.send(broker, IncrementalAlterConfigs, [resource], false)).responses;
  if (!result || result.errorCode === ErrorCode.NONE) return;
  const action = `set ${logger} to ${level} on broker ${broker}`;
  throw new ProblemError(kafkaProblem(result.errorCode, { action, right: 'ALTER_CONFIGS on the cluster' }));
}
