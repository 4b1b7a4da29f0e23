// A run tells of itself in several events: the schema at its start, say, and the column lineage at its end.
import type { LineageEvent } from '../../../../shared/contract/inbound-bodies.ts';

type Named = NonNullable<LineageEvent['job']>;

const READ_FACETS = ['jobType', 'documentation', 'ownership', 'schema', 'columnLineage'];
const MAX_KEPT_CHARACTERS = 16_000_000;

/** A facet replaces its namesake whole. Those that nothing reads, such as SQL and plans, are not kept. */
function mergeNamed(all: Named[]): Named[] {
  const merged = new Map<string, Named>();
  for (const { namespace, name, facets } of all) {
    const key = JSON.stringify([namespace, name]);
    const read = Object.entries(facets ?? {}).filter(([facet]) => READ_FACETS.includes(facet));
    merged.set(key, { namespace, name, facets: { ...merged.get(key)?.facets, ...Object.fromEntries(read) } });
  }
  return [...merged.values()];
}

/** Their times must be in UTC, so that they sort as text. */
export function mergeEvents(events: [LineageEvent, ...LineageEvent[]]): LineageEvent {
  const inOrder = events.toSorted((a, b) => a.eventTime.localeCompare(b.eventTime));
  return {
    eventTime: (inOrder.at(-1) ?? events[0]).eventTime,
    job: mergeNamed(inOrder.flatMap(({ job }) => job ?? []))[0],
    inputs: mergeNamed(inOrder.flatMap(({ inputs }) => inputs ?? [])),
    outputs: mergeNamed(inOrder.flatMap(({ outputs }) => outputs ?? [])),
  };
}

/** The latest runs. Each event's own facts are on the topic, so a run that is forgotten loses only what joins them. */
export class Runs {
  readonly #texts = new Map<string, string>();
  #characters = 0;

  /** The event, with all that its run has said. */
  add(key: string, event: LineageEvent): LineageEvent {
    const before = this.#texts.get(key);
    const merged = mergeEvents(before ? [JSON.parse(before) as LineageEvent, event] : [event]);
    const text = JSON.stringify(merged);
    this.forget(key);
    this.#texts.set(key, text);
    this.#characters += key.length + text.length;
    for (const oldest of this.#texts.keys()) {
      if (this.#characters <= MAX_KEPT_CHARACTERS) break;
      this.forget(oldest);
    }
    return merged;
  }

  forget(key: string): void {
    const text = this.#texts.get(key);
    if (text !== undefined) this.#characters -= key.length + text.length;
    this.#texts.delete(key);
  }
}
