import { TOPIC_ID, type Access, type LogEvent, type Skip } from '../event.ts';
import { numberIn, numberOf, objectOf, objectsOf, textOf, type Json } from './json.ts';

export const REQUEST_MARK = 'Completed request:';
const [TOPIC_REFUSED, GROUP_REFUSED, TRANSACTION_REFUSED] = [29, 30, 53];
/** Older brokers log only the number. */
const API_NAMES: Record<number, string> = {
  0: 'PRODUCE',
  1: 'FETCH',
  3: 'METADATA',
  11: 'JOIN_GROUP',
  20: 'DELETE_TOPICS',
  22: 'INIT_PRODUCER_ID',
};

const topicOf = (entry: Json) =>
  textOf(entry.name) || textOf(entry.topic) || TOPIC_ID + textOf(entry.topicId);
const onTopic = (operation: string, entry: Json, outcome: Access['outcome']): Access => ({
  operation,
  resourceType: 'TOPIC',
  resource: topicOf(entry),
  outcome,
});
const refused = (operation: string, resourceType: string, name: unknown): Access[] =>
  textOf(name) ? [{ operation, resourceType, resource: textOf(name), outcome: 'denied' }] : [];

function outcomeOf(answers: Json[]): Access['outcome'] {
  if (answers.some(({ errorCode }) => !errorCode)) return 'allowed';
  return answers.some(({ errorCode }) => errorCode === TOPIC_REFUSED) ? 'denied' : 'checked';
}

function produced(request: Json, response: Json): Access[] {
  const answered = objectsOf(response.responses);
  return objectsOf(request.topicData).flatMap((topic) => {
    const answers = objectsOf(answered.find((each) => topicOf(each) === topicOf(topic))?.partitionResponses);
    if (answers.length === 0) return onTopic('WRITE', topic, request.acks === 0 ? 'sent' : 'allowed');
    if (answers[0]?.errorCode === TRANSACTION_REFUSED)
      return refused('WRITE', 'TRANSACTIONAL_ID', request.transactionalId);
    const sent = objectsOf(topic.partitionData);
    const appends = answers.flatMap(({ index, errorCode, baseOffset }) =>
      !errorCode && Number.isSafeInteger(index) && Number.isSafeInteger(baseOffset) && Number(baseOffset) >= 0
        ? {
            partition: Number(index),
            offset: Number(baseOffset),
            bytes: numberOf(sent.find((each) => each.index === index)?.recordsSizeInBytes),
          }
        : [],
    );
    return { ...onTopic('WRITE', topic, outcomeOf(answers)), appends };
  });
}

function fetched(request: Json, response: Json): Access[] {
  const replica = numberOf(request.replicaId) ?? numberOf(objectOf(request.replicaState).replicaId) ?? -1;
  if (replica >= 0 || response.errorCode) return [];
  // Within a fetch session only the answer names the topics.
  const answered = objectsOf(response.responses);
  // Kafka 2.8 has another name for the partitions.
  return answered.length > 0
    ? answered.map((topic) =>
        onTopic('READ', topic, outcomeOf(objectsOf(topic.partitions ?? topic.partitionResponses))),
      )
    : objectsOf(request.topics).map((topic) => onTopic('READ', topic, 'allowed'));
}

function accessesOf(api: string, request: Json, response: Json): Access[] {
  switch (api) {
    case 'PRODUCE':
      return produced(request, response);
    case 'FETCH':
    case 'SHARE_FETCH':
      return fetched(request, response);
    case 'DELETE_TOPICS':
      return objectsOf(response.responses).map((topic) => onTopic('DELETE', topic, outcomeOf([topic])));
    case 'METADATA':
      return objectsOf(response.topics).flatMap((topic) =>
        topic.errorCode === TOPIC_REFUSED ? onTopic('DESCRIBE', topic, 'denied') : [],
      );
    case 'FIND_COORDINATOR':
      return [
        { key: request.key, errorCode: response.errorCode },
        ...objectsOf(response.coordinators),
      ].flatMap(({ key, errorCode }) =>
        errorCode === GROUP_REFUSED || errorCode === TRANSACTION_REFUSED
          ? refused('DESCRIBE', errorCode === GROUP_REFUSED ? 'GROUP' : 'TRANSACTIONAL_ID', key)
          : [],
      );
    default:
      if (response.errorCode === GROUP_REFUSED) return refused('READ', 'GROUP', request.groupId);
      return response.errorCode === TRANSACTION_REFUSED
        ? refused('WRITE', 'TRANSACTIONAL_ID', request.transactionalId)
        : [];
  }
}

export function requestEvent(json: Json, stamp: string | null): LogEvent | Skip {
  const [header, request, response] = [
    objectOf(json.requestHeader),
    objectOf(json.request),
    objectOf(json.response),
  ];
  const [principal, clientId, connectionId] = [
    textOf(json.principal),
    textOf(header.clientId),
    textOf(json.connection),
  ];
  if (!principal) return 'cut';
  const api = textOf(header.requestApiKeyName) || (API_NAMES[numberIn(header.requestApiKey)] ?? '');
  const { softwareName, softwareVersion } = objectOf(json.clientInformation);
  // Headwater looks at every topic, which is no flow of data.
  const isOwnRead = api === 'FETCH' && /^headwater\b/.test(clientId);
  const event: LogEvent = {
    kind: 'request-log',
    stamp,
    principal,
    clientId,
    connectionId,
    host: /^.{1,300}?:\d{1,5}-(.{1,300}?):\d{1,5}-/.exec(connectionId)?.[1] ?? null,
    transactionalId: textOf(request.transactionalId),
    software: softwareName === 'unknown' ? '' : `${textOf(softwareName)} ${textOf(softwareVersion)}`.trim(),
    accesses: isOwnRead ? [] : accessesOf(api, request, response),
  };
  if (typeof json.throttleTimeMs === 'number') event.throttleMs = json.throttleTimeMs;
  if (api === 'INIT_PRODUCER_ID' && !response.errorCode && (numberOf(response.producerId) ?? -1) >= 0)
    event.producerId = String(response.producerId);
  if (api === 'METADATA') {
    event.clusterId = textOf(response.clusterId);
    event.topicNames = objectsOf(response.topics).flatMap(({ topicId, name, errorCode }) =>
      !errorCode && textOf(topicId) && textOf(name)
        ? [[textOf(topicId), textOf(name)] as [string, string]]
        : [],
    );
  }
  return event;
}
