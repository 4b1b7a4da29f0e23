import type { LogEvent, Skip } from '../event.ts';
import { AUTHORIZER_MARK, authorizerEvent } from './authorizer.ts';
import { numberIn, objectAt, objectOf, textOf, type Json } from './json.ts';
import { rangerEvent } from './ranger.ts';
import { REQUEST_MARK, requestEvent } from './request.ts';

const STAMP = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?: ?(?:Z|UTC|[+-]\d\d:?\d\d)\b)?/g;
const RANGER_MARK = 'reqUser';
const OLD_REQUEST = /^Completed request: ?(RequestHeader\(|\{api_key=)/;

/** A collector's own time may stand before the broker's. One with a zone is the surer. */
function stampIn(prefix: string): string | null {
  const stamps = prefix.match(STAMP);
  return stamps?.find((each) => /(Z|C|[+-]\d\d:?\d\d)$/.test(each)) ?? stamps?.at(-1) ?? null;
}

/** log4j 2 gives seconds and nanoseconds, and journalctl microseconds. */
function epochMsOf({ instant, __REALTIME_TIMESTAMP: micros }: Json): number | null {
  const { epochSecond, nanoOfSecond = 0 } = objectOf(instant);
  const ms = instant ? numberIn(epochSecond) * 1000 + numberIn(nanoOfSecond) / 1e6 : numberIn(micros) / 1000;
  return Math.floor(ms) || null;
}

/** At TRACE the authorizer logs what nobody tried to do, such as each topic that it leaves out of a list. */
const atLevel = (event: LogEvent | Skip, level: string): LogEvent | Skip =>
  typeof event !== 'string' && event.kind === 'authorizer-log' && /\bTRACE\b/.test(level)
    ? { ...event, accesses: [] }
    : event;

/** Reads the lines of one log, whatever its layout puts around an event. */
export class LineParser {
  #namesRequests = false;

  parse(line: string, isWhole = true): LogEvent | Skip {
    const brace = line.indexOf('{"');
    const request = line.indexOf(REQUEST_MARK);
    const decision = line.indexOf(AUTHORIZER_MARK);
    // What comes first decides, since a client chooses its id and could put a mark in it.
    const isFirst = (at: number) => at >= 0 && (brace < 0 || at < brace);
    if (isFirst(decision) && !(request >= 0 && request < decision)) {
      const event = authorizerEvent(
        line.slice(decision),
        stampIn(line.slice(0, decision)),
        isWhole && !this.#namesRequests,
      );
      this.#namesRequests ||= line.includes(' for request = ');
      return atLevel(event, line.slice(0, decision));
    }
    if (request < 0 && decision < 0 && !line.includes(RANGER_MARK) && !line.includes('requestHeader'))
      return isWhole || brace < 0 ? 'foreign' : 'cut';
    if (isFirst(request) && OLD_REQUEST.test(line.slice(request, request + 60))) return 'tooOld';
    const start = brace < 0 ? line.indexOf('{') : brace;
    const json = start < 0 ? null : objectAt(line, start);
    return json ? this.#ofJson(json, stampIn(line.slice(0, start))) : 'cut';
  }

  #ofJson(json: Json, stamp: string | null, isInner = false): LogEvent | Skip {
    if (RANGER_MARK in json) return rangerEvent(json);
    // Elasticsearch keeps a document under `_source`.
    if ('_source' in json && !isInner) return this.#ofJson(objectOf(json._source), stamp, true);
    if ('requestHeader' in json) return requestEvent(json, stamp);
    // Docker, Filebeat, journalctl and log4j's JSON layouts wrap the line.
    const inner = textOf(json.message) || textOf(json.log) || textOf(json.msg) || textOf(json.MESSAGE);
    const event = inner ? this.parse(inner.trimEnd()) : 'foreign';
    const wrapped = json['@timestamp'] ?? json.timestamp ?? json.time ?? json.timeMillis ?? epochMsOf(json);
    if (typeof event !== 'string' && (typeof wrapped === 'string' || typeof wrapped === 'number'))
      event.stamp ??= wrapped;
    return atLevel(event, textOf(json.level ?? json['log.level']));
  }
}
