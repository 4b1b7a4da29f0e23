import { askKafka } from './kafka-tools.ts';

const loggers = (broker: number) => `--entity-type broker-loggers --entity-name ${broker}`;

/** A broker's request logger, as kafka-configs sees it. */
export async function requestLoggerLevel(bootstrap: string, broker: number) {
  const described = await askKafka(bootstrap, 'configs', `--describe ${loggers(broker)}`);
  return /\skafka\.request\.logger=(\w+)/.exec(described)?.[1];
}

export const setRequestLogger = (bootstrap: string, broker: number, level: string) =>
  askKafka(bootstrap, 'configs', `--alter ${loggers(broker)} --add-config kafka.request.logger=${level}`);
