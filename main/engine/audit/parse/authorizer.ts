import { isTopicName, type LogEvent, type Skip } from '../event.ts';

export const AUTHORIZER_MARK = 'Principal = ';
const DECISION =
  /^Principal = (.{1,1000}?) is (Allowed|Denied) [Oo]peration = (\w+) from host = (\S+) on resource = (\w+):(?:LITERAL:|PREFIXED:)?(.*)$/s;
const REQUEST = / for request = (\w+) with /;
const LOGGER = / \([\w.]+\)\s*$/;

/** Other requests need READ or WRITE too, as DescribeProducers does, but move no records. */
const MOVES_RECORDS = new Set(['PRODUCE', 'FETCH', 'SHAREFETCH', 'OFFSETCOMMIT', 'TXNOFFSETCOMMIT']);

/** `DescribeConfigs` and `DESCRIBE_CONFIGS` are one. */
const constant = (word: string) => word.replace(/([a-z])([A-Z])/g, '$1_$2').toUpperCase();

/** Old brokers end a line with the resource. It is whole only if `mayEndBare`, since a cut name is another name. */
export function authorizerEvent(text: string, stamp: string | null, mayEndBare: boolean): LogEvent | Skip {
  const [, principal, verdict, operation, host, type, rest] = DECISION.exec(text) ?? [];
  if (!principal || !operation || !host || !type || !rest) return 'cut';
  const ending = REQUEST.exec(rest) ?? LOGGER.exec(rest);
  if (!ending && (!mayEndBare || rest.includes(' for '))) return 'cut';
  const resource = rest.slice(0, ending?.index).trimEnd();
  const resourceType = constant(type);
  const request = ending?.[1]?.replaceAll('_', '').toUpperCase();
  const isTopic = resourceType === 'TOPIC';
  if (isTopic && verdict === 'Allowed' && !isTopicName(resource)) return 'cut';
  const event: LogEvent = { kind: 'authorizer-log', stamp, principal, host, accesses: [] };
  // Whether a producer may write anywhere is checked against a made-up topic.
  if (isTopic && request === 'INITPRODUCERID') return event;
  const isMere = /^(read|write)$/i.test(operation) && request !== undefined && !MOVES_RECORDS.has(request);
  const outcome = verdict === 'Denied' ? 'denied' : isMere ? 'checked' : 'allowed';
  event.accesses.push({ operation: constant(operation), resourceType, resource, outcome });
  return event;
}
