import type { LogKind } from '../../../shared/contract/audit.ts';

export interface Append {
  partition: number;
  offset: number;
  bytes: number | null;
}

export interface Access {
  /** As in an ACL: READ, WRITE, DESCRIBE_CONFIGS. */
  operation: string;
  resourceType: string;
  /** A topic that the log gives only by its id has TOPIC_ID before that. */
  resource: string;
  /** `sent` had no answer, so it may have been refused. `checked` was allowed, and moved no records. */
  outcome: 'allowed' | 'denied' | 'sent' | 'checked';
  appends?: Append[];
}

/** No topic's name holds a colon. */
export const TOPIC_ID = 'id:';
export const isTopicName = (name: string): boolean => /^[\w.-]{1,249}$/.test(name);

export interface LogEvent {
  kind: LogKind;
  /** As the log writes it. */
  stamp: string | number | null;
  principal: string;
  host: string | null;
  accesses: Access[];
  /** Ranger's own id, service and number of merged checks. */
  id?: string;
  service?: string;
  count?: number;
  clientId?: string;
  transactionalId?: string;
  software?: string;
  connectionId?: string;
  throttleMs?: number;
  producerId?: string;
  clusterId?: string;
  topicNames?: [id: string, name: string][];
}

export const SKIPS = {
  foreign: 'not a log event that Headwater reads',
  cut: 'cut off or damaged',
  tooOld: 'from a request log of Kafka before 2.8, which is not JSON',
  otherService: 'about another Ranger service',
  long: 'too long to be an event',
} as const;
export type Skip = keyof typeof SKIPS;
