import { isDeepStrictEqual } from 'node:util';
import { isMemberField } from '../../../shared/metadata/fields.ts';
import type { DecisionEvent } from './events.ts';

type Node = Pick<DecisionEvent, 'id' | 'supersedes'>;
type Candidate = Pick<DecisionEvent, 'id' | 'supersedes' | 'time' | 'value' | 'redacted'>;

/** Labels each event with its strongly connected component (Kosaraju). No recursion: histories can be long. */
function components(events: Node[]): Map<string, string> {
  const byId = new Map(events.map((event) => [event.id, event]));
  const finished: string[] = [];
  const seen = new Set<string>();
  const stack = events.map(({ id }) => ({ id, leaving: false }));
  for (let step; (step = stack.pop());) {
    if (step.leaving) finished.push(step.id);
    if (step.leaving || seen.has(step.id)) continue;
    seen.add(step.id);
    stack.push({ id: step.id, leaving: true });
    for (const id of byId.get(step.id)?.supersedes ?? []) stack.push({ id, leaving: false });
  }

  const links = events.flatMap(({ id, supersedes }) => supersedes.map((older) => ({ id, older })));
  const supersededBy = Map.groupBy(links, ({ older }) => older);
  const labels = new Map<string, string>();
  for (const root of finished.reverse()) {
    const pending = [root];
    for (let id; (id = pending.pop()) !== undefined;) {
      if (labels.has(id)) continue;
      labels.set(id, root);
      for (const link of supersededBy.get(id) ?? []) pending.push(link.id);
    }
  }
  return labels;
}

/** Ids compare as UTF-8 bytes, which every language can reproduce. */
export const newestFirst = (a: Pick<Candidate, 'time' | 'id'>, b: Pick<Candidate, 'time' | 'id'>): number =>
  a.time === b.time ? Buffer.compare(Buffer.from(b.id), Buffer.from(a.id)) : a.time < b.time ? 1 : -1;

/** For a member of a set, false and null both mean "not in it". */
export const sameValue = (field: string, a: unknown, b: unknown): boolean =>
  isMemberField(field) ? (a === true) === (b === true) : isDeepStrictEqual(a, b);

/**
 * Resolves all the decisions on one field. The result depends on the set of events alone, so order,
 * duplicates and a wrong clock cannot split two laptops.
 */
export function resolveField<Event extends Candidate>(field: string, events: Event[]) {
  const [only] = events;
  // Most fields have one event or none.
  if (events.length < 2)
    return { live: [...events], winner: only?.redacted ? undefined : only, conflict: false };
  const component = components(events);
  const superseded = new Set(
    events.flatMap(({ id, supersedes }) =>
      supersedes.filter((older) => component.get(older) !== component.get(id)),
    ),
  );
  return chooseAmong(
    field,
    events.filter(({ id }) => !superseded.has(id)),
  );
}

/** The value that a field's live decisions give it. */
export function chooseAmong<Event extends Omit<Candidate, 'supersedes'>>(field: string, unsorted: Event[]) {
  const live = unsorted.toSorted(newestFirst);
  // An erased decision still supersedes, but has no value to offer.
  const [winner, ...rivals] = live.filter(({ redacted }) => !redacted);
  return { live, winner, conflict: rivals.some(({ value }) => !sameValue(field, value, winner?.value)) };
}
