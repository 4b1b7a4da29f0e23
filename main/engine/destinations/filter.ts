import { tagOf } from '../../../shared/metadata/fields.ts';
import { parseId } from '../../../shared/ids.ts';
import type { EventFilter } from '../../../shared/service/destinations/common.ts';
import { fitsGlob } from '../glob.ts';
import { DECISION_TYPE } from '../governance/events.ts';
import type { Store } from '../store/store.ts';
import { barrier, idsIn, namedByField } from '../tokens/barrier.ts';
import type { Queued } from './outgoing.ts';

/** A field of a payload or a table belongs to its topic or table. */
export const entityOf = (subject: string): string => subject.split('#', 1)[0] ?? subject;

const fits = (patterns: string[] | undefined, ...texts: (string | null | undefined)[]) =>
  texts.some((text) => text != null && patterns?.some((pattern) => fitsGlob(pattern, text)));

/** Its own, and for a field those of its entity. */
const tagsOn = (store: Store, workspace: number, subject: string): string[] =>
  store
    .all<{ field: string }>(
      `SELECT field FROM fields WHERE workspace = @workspace AND subject IN (@subject, @entity)
       AND field > 'tag:' AND field < 'tag;' AND value = 'true'`,
      { workspace, subject, entity: entityOf(subject) },
    )
    .flatMap(({ field }) => tagOf(field) ?? []);

/** An erasure that says only which event to forget. */
function anonymous(event: Queued): Queued {
  const { id, source } = event;
  const erasure = { specversion: '1.0', id, source, type: DECISION_TYPE, data: { redacted: true } };
  return { ...event, subject: null, field: null, record: JSON.stringify(erasure) };
}

/** Applies a destination's filter. Tags count as they are now, not as they were at the event. */
export function eventFilter(store: Store, workspace: number, filter: EventFilter) {
  const { types, fields, kinds, tags, exceptTags } = filter;
  const isOfKind = (subject: string) => !kinds || fits(kinds, parseId(subject)?.kind);
  const isTagged = (subject: string) => !tags || fits(tags, ...tagsOn(store, workspace, subject));
  const isExcepted = (subject: string) => barrier(store, workspace, exceptTags ?? [])(subject);

  /** Whatever may have been delivered must be taken back, so what is not known of it passes. */
  function undoing(event: Queued): Queued | null {
    const { subject, field, type, retracts } = event;
    if (types && !fits(types, type, retracts) && (event.kind === 'erasure' || retracts)) return null;
    // Of an erased member only its set is left, such as `tag:`.
    const inSet =
      field?.endsWith(':') && fields?.some((each) => each.startsWith(field) || /^[*?]/.test(each));
    if (fields && field !== null && !inSet && !fits(fields, field)) return null;
    if (subject === null) return event;
    if (!isOfKind(subject)) return null;
    if (!namesExcepted(event)) return event;
    return event.kind === 'erasure' ? anonymous(event) : null;
  }

  const namesExcepted = ({ subject, field, record }: Queued) =>
    exceptTags !== undefined &&
    [
      ...(subject === null ? [] : [subject, ...namedByField(subject, field ?? '', [])]),
      ...idsIn(record),
    ].some(barrier(store, workspace, exceptTags));

  return {
    covers: (subject: string) => isOfKind(subject) && isTagged(subject) && !isExcepted(subject),

    /** The event as it may leave, or null. A mirror also hears of the tag that puts an entity out of its reach. */
    admit(event: Queued, isMirror: boolean): Queued | null {
      if (event.kind === 'erasure' || event.kind === 'retraction') return undoing(event);
      const { type, subject, field } = event;
      if ((types && !fits(types, type)) || (fields && !fits(fields, field))) return null;
      if (subject === null) return kinds || tags || namesExcepted(event) ? null : event;
      const changedTag = tagOf(field ?? '');
      if (!isOfKind(subject) || !(isTagged(subject) || fits(tags, changedTag))) return null;
      return !namesExcepted(event) || (isMirror && fits(exceptTags, changedTag)) ? event : null;
    },
  };
}
