// What the window and the CLI both say about the request logger.
import type { RequestLogRun } from './contract/request-log.ts';
import { formatDuration } from './format.ts';
import { passingProblem, type Problem } from './problem.ts';

export const REQUEST_LOGGER = 'kafka.request.logger';
/** It gives who asked and at which offset each batch landed, and no record. */
export const LOGGING_LEVEL = 'DEBUG';

export const costOfLogging = (seconds: number): string =>
  `For ${formatDuration(seconds * 1000)}, each of these brokers logs every request of every client, on all topics: about 1 KiB a request, so 10 MiB a second at 10,000 requests a second. That takes CPU and disk, and can slow a busy broker.`;

export const NEVER_EXPIRES =
  'Kafka never turns it off by itself. Keep this laptop awake and connected until Headwater has restored the level.';

export const WHERE_THE_LOG_IS =
  "The file stays on each broker: kafka-request.log, beside server.log, usually in Kafka's logs folder or /var/log/kafka. In a container it is often in the standard output.";

export const nameBrokers = (brokers: { broker: number }[]): string =>
  `${brokers.length === 1 ? 'broker' : 'brokers'} ${brokers.map(({ broker }) => broker).join(', ')}`;

export const owedBrokers = ({ brokers }: Pick<RequestLogRun, 'brokers'>) =>
  brokers.filter(({ finalLevel }) => finalLevel === null);

/** For when Headwater cannot restore it. */
export const restoreCommands = (run: RequestLogRun): string[] =>
  owedBrokers(run).map(
    ({ broker, earlier }) =>
      `kafka-configs.sh --bootstrap-server HOST:PORT --alter --entity-type broker-loggers --entity-name ${broker} --add-config ${REQUEST_LOGGER}=${earlier}`,
  );

export const stillLogging = (run: RequestLogRun): string =>
  `The request logger may still be on for ${nameBrokers(owedBrokers(run))} of ${run.cluster}.`;

export function owedProblem(run: RequestLogRun): Problem {
  const cause = owedBrokers(run).find(({ problem }) => problem)?.problem;
  return passingProblem(
    'request-log-owed',
    [stillLogging(run), cause?.message].filter(Boolean).join(' '),
    `${cause ? `${cause.remedy} ` : ''}Every command tries again. To restore it by hand: ${restoreCommands(run).join('; ')}`,
  );
}

export const describeRestored = ({ cluster, brokers }: RequestLogRun): string =>
  `The request logger of ${cluster} is ${[...Map.groupBy(brokers, ({ finalLevel }) => finalLevel)]
    .map(([level, some]) => {
      const restored = some.every(({ earlier }) => earlier === level);
      return `${restored ? `back at ${level}` : `at ${level}, as someone else set it,`} on ${nameBrokers(some)}`;
    })
    .join(' and ')}.`;
