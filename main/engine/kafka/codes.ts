import { protocolErrors, protocolErrorsCodesById } from '@kafka-codecs/protocol/errors.js';
import type { Problem } from '../../../shared/problem.ts';

export const ErrorCode = {
  NONE: 0,
  OFFSET_OUT_OF_RANGE: 1,
  UNKNOWN_TOPIC_OR_PARTITION: 3,
  LEADER_NOT_AVAILABLE: 5,
  NOT_LEADER_OR_FOLLOWER: 6,
  MESSAGE_TOO_LARGE: 10,
  TOPIC_AUTHORIZATION_FAILED: 29,
  GROUP_AUTHORIZATION_FAILED: 30,
  CLUSTER_AUTHORIZATION_FAILED: 31,
  UNSUPPORTED_VERSION: 35,
  TOPIC_ALREADY_EXISTS: 36,
  TRANSACTIONAL_ID_AUTHORIZATION_FAILED: 53,
  SECURITY_DISABLED: 54,
  GROUP_ID_NOT_FOUND: 69,
} as const;

const DENIED: number[] = [
  ErrorCode.TOPIC_AUTHORIZATION_FAILED,
  ErrorCode.GROUP_AUTHORIZATION_FAILED,
  ErrorCode.CLUSTER_AUTHORIZATION_FAILED,
  ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED,
];

/** What was tried ("read topic orders") and the right it takes ("READ on topic orders"). */
export interface Attempted {
  action: string;
  right: string;
}

export function kafkaProblem(errorCode: number, { action, right }: Attempted): Problem {
  if (DENIED.includes(errorCode)) {
    return {
      code: 'denied',
      message: `This connection is not allowed to ${action}.`,
      remedy: `Ask a Kafka administrator to grant its principal ${right}.`,
      retriable: false,
    };
  }
  if (errorCode === ErrorCode.MESSAGE_TOO_LARGE) {
    return {
      code: 'too-large',
      message: `Could not ${action}: the record is larger than the topic allows.`,
      remedy: "Raise the topic's max.message.bytes, or make the record smaller.",
      retriable: false,
    };
  }
  const known = protocolErrors[protocolErrorsCodesById[errorCode] ?? ''];
  const retriable = known?.canRetry ?? false;
  return {
    code: errorCode === ErrorCode.UNSUPPORTED_VERSION ? 'unsupported' : 'broker-error',
    message: `Could not ${action}: ${known ? `${known.message} (${known.id})` : `Kafka error ${errorCode}.`}`,
    remedy: retriable
      ? 'This usually passes. Try again in a moment.'
      : "Look for the cause in the broker's log.",
    retriable,
  };
}
