// What the ids that clients choose say about their applications.

const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}';

/** What client libraries and tools send when nobody chose a name. */
const DEFAULT_CLIENT_ID = new RegExp(
  `^(?:producer|rdkafka|kafkajs|sarama|kgo|kcat|kafkacat|(?:console|perf)-producer(?:-client)?|kafka-python(?:-producer)?|aiokafka(?:-producer)?|ruby-kafka|waterdrop|karafka|kafka-node-client|platformatic-kafka|nestjs-consumer(?:-client|-server)?|confluent-kafka-\\w+|kafka-producer|my-app|default|client|app)(?:[-#]?[\\d.]+|-${UUID})?$`,
  'i',
);

/** Java names a transactional producer after its transactional id, so that name adds nothing. */
export const isDefaultClientId = (clientId: string, transactionalId: string | null = null): boolean =>
  DEFAULT_CLIENT_ID.test(clientId) ||
  (transactionalId !== null && clientId === `producer-${transactionalId}`);

/** Without authentication, every client has this principal. */
export const isAnonymous = (principal: string): boolean => principal === 'User:ANONYMOUS';

export interface Reading {
  /** The framework that made the id, where its form leaves no doubt of the name in it. */
  framework: 'Kafka Streams' | 'Kafka Connect' | null;
  /** What the application may be called, longest first. */
  names: string[];
}

const FRAMEWORKS = [
  ['Kafka Streams', new RegExp(`^(.+?)(?:-${UUID})?-StreamThread-\\d+(?:-\\d+_\\d+)?-producer$`)],
  ['Kafka Streams', new RegExp(`^(.+)-(?:${UUID}-\\d+|\\d+_\\d+)$`)],
  ['Kafka Connect', /^connector-(?:dlq-)?producer-(.+)-\d+$/],
] as const;

/** What tells instances apart: a number (Flink adds two), a UUID, a pod's suffix, or a word for the role. */
const INSTANCE = new RegExp(
  `[-_.:](?:${UUID}|[b-z2-9]{8,10}(?<=\\d.{0,9})-[b-z2-9]{5}|\\d+|(?:tx|txn|transactions?|transactional|producer)\\d*)$`,
  'i',
);

/** No real id has as many. A client may send thousands, and each would take a pass over the whole id. */
const MAX_SUFFIXES = 20;

export function readId(id: string): Reading {
  for (const [framework, pattern] of FRAMEWORKS) {
    const name = pattern.exec(id)?.[1];
    if (name) return { framework, names: [name] };
  }
  const names = [id];
  for (let rest = id; names.length <= MAX_SUFFIXES && INSTANCE.test(rest);)
    names.push((rest = rest.replace(INSTANCE, '')));
  return { framework: null, names };
}

/** The part of a client id that all instances of one program share. */
export const stemOf = (id: string): string => readId(id).names.at(-1) ?? id;

/** Whether the text is the name, or the name and then further words. */
export const startsWithName = (text: string, name: string): boolean =>
  text.startsWith(name) && /^(?:$|[-_.:\d])/.test(text.slice(name.length));

/** Every name that the text starts with, in that sense. */
export const namesStarting = (text: string): string[] =>
  [...text.matchAll(/$|[-_.:\d]/g)].map(({ index }) => text.slice(0, index));

/** Whether the name is among the words of the text, as billing is in `svc-billing-prod`. */
export const mentions = (text: string, name: string): boolean =>
  `-${text.replace(/[_.:/@]/g, '-')}-`.includes(`-${name.replace(/[_.:/@]/g, '-')}-`);

export const looksAlike = (a: string, b: string): boolean => startsWithName(a, b) || startsWithName(b, a);

/** An exactly-once source connector's transactional id is `<worker group>-<connector>-<task>`. */
export const isConnectorTransaction = (id: string, connector: string): boolean =>
  /-\d+$/.test(id) && id.replace(/-\d+$/, '').endsWith(`-${connector}`);

/** `User:billing` and `User:CN=billing,O=Shop` are both called billing. */
export const userOf = (principal: string): string =>
  /(?:^User:|,\s*)CN=([^,]+)/.exec(principal)?.[1] ?? principal.replace(/^\w+:/, '');
