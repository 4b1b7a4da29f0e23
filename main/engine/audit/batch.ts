import type { LogKind } from '../../../shared/contract/audit.ts';
import type { Moment } from './clock.ts';
import type { Access, Append, LogEvent } from './event.ts';

/** Equal events, folded: the latest stands for all. */
export interface Span {
  event: LogEvent;
  firstMs: number;
  lastMs: number;
  zoneKnown: boolean;
}
export type AccessSpan = Span & { access: Access };
export type DenialSpan = AccessSpan & { checks: [mark: string, count: number][] };
export type LoggedAppend = Append & { event: LogEvent; topic: string; ms: number };

/** One is enough to tie a connection to a producer id. A few outlast a batch that was aborted or compacted. */
const APPENDS_PER_CONNECTION = 4;

function widen<Kept extends Span>(
  spans: Map<string, Kept>,
  key: string,
  event: LogEvent,
  { ms, zoneKnown }: Moment,
  make: (span: Span) => Kept,
): Kept {
  let span = spans.get(key);
  if (!span) spans.set(key, (span = make({ event, firstMs: ms, lastMs: ms, zoneKnown })));
  if (ms < span.firstMs) span.firstMs = ms;
  if (ms >= span.lastMs) [span.lastMs, span.event] = [ms, event];
  return span;
}

/** What a run of events adds up to. It grows with what is distinct in them, and not with their number. */
export class Batch {
  readonly principals = new Map<string, Span>();
  readonly uses = new Map<string, AccessSpan>();
  readonly denials = new Map<string, DenialSpan>();
  readonly producerIds = new Map<string, Span>();
  readonly appends = new Map<string, LoggedAppend[]>();
  readonly kinds = new Set<LogKind>();
  events = 0;
  skipped = 0;

  /** `markOf` tells a denial from an equal one. */
  add(event: LogEvent, moment: Moment, markOf: (key: string) => string): void {
    const { kind, principal, clientId = '', transactionalId = '', producerId, accesses } = event;
    const who = `${kind}\n${principal}`;
    this.events++;
    this.kinds.add(kind);
    if (producerId)
      widen(this.producerIds, `${who}\n${clientId}\n${producerId}`, event, moment, (span) => span);
    if (accesses.some(({ outcome }) => outcome !== 'denied'))
      widen(this.principals, who, event, moment, (span) => span);
    for (const access of accesses) {
      const { operation, resourceType, resource, outcome } = access;
      const key = `${who}\n${operation}\n${resourceType}\n${resource}`;
      if (outcome === 'denied') {
        const denial = widen(this.denials, key, event, moment, (span) => ({ ...span, access, checks: [] }));
        denial.checks.push([markOf(key), event.count ?? 1]);
      } else if (resourceType === 'TOPIC' && outcome !== 'checked' && !operation.startsWith('DESCRIBE')) {
        widen(this.uses, `${key}\n${outcome}\n${clientId}\n${transactionalId}`, event, moment, (span) => ({
          ...span,
          access,
        }));
        if (access.appends) this.#keep(event, resource, access.appends, moment.ms);
      }
    }
  }

  #keep(event: LogEvent, topic: string, appends: Append[], ms: number): void {
    const key = `${event.connectionId}\n${event.clientId}\n${topic}`;
    const latest = appends.map((append) => ({ ...append, event, topic, ms }));
    this.appends.set(key, [...(this.appends.get(key) ?? []), ...latest].slice(-APPENDS_PER_CONNECTION));
  }
}
