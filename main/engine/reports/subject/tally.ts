import type {
  Position,
  SearchedTopic,
  SearchUpdate,
  TopicMessage,
} from '../../../../shared/contract/messages.ts';
import { occurrencesIn, type Occurrence } from './occurrences.ts';

type Sighting = Position & { time: string | null };

export interface Place extends Occurrence {
  topic: string;
  records: number;
  first: Sighting;
  last: Sighting;
}

/** Beyond this many, a topic's further paths count as their side, so that odd payloads cannot fill the memory. */
const MAX_PLACES_IN_A_TOPIC = 200;

const isBefore = (a: Sighting, b: Sighting) =>
  a.time === b.time
    ? a.partition === b.partition && BigInt(a.offset) < BigInt(b.offset)
    : (a.time ?? '') < (b.time ?? '');

/** What a search has found so far: counts and positions, and nothing of the records. */
export class Tally {
  readonly topics = new Map<string, SearchedTopic>();
  /** By topic: the records that hold the id, and those that hold it only inside a longer word. */
  readonly holding = new Map<string, number>();
  readonly lookalikes = new Map<string, number>();
  readonly #places = new Map<string, Map<string, Place>>();
  readonly #id: string;
  readonly #maps: Map<string, Set<string>>;

  constructor(id: string, maps: Map<string, Set<string>>) {
    this.#id = id;
    this.#maps = maps;
  }

  get places(): Place[] {
    return [...this.#places.values()].flatMap((ofTopic) => [...ofTopic.values()]);
  }

  add({ topics, messages }: SearchUpdate): void {
    for (const state of topics) this.topics.set(state.topic, state);
    for (const message of messages) this.#addRecord(message);
  }

  #addRecord(message: TopicMessage): void {
    const { topic, partition, offset, timestamp: time } = message;
    const found = occurrencesIn(message, this.#id, this.#maps.get(topic) ?? new Set());
    const counts = found.length > 0 ? this.holding : this.lookalikes;
    counts.set(topic, (counts.get(topic) ?? 0) + 1);

    const places = this.#places.get(topic) ?? new Map<string, Place>();
    this.#places.set(topic, places);
    const here = { partition, offset, time };
    const counted = new Set<Place>();
    for (const { path: exact, match } of found) {
      const hasRoom = places.size < MAX_PLACES_IN_A_TOPIC || places.has(`${match} ${exact}`);
      const path = hasRoom ? exact : exact.replace(/[.[].*/s, '');
      const place = places.get(`${match} ${path}`) ?? {
        topic,
        path,
        match,
        records: 0,
        first: here,
        last: here,
      };
      places.set(`${match} ${path}`, place);
      if (!counted.has(place)) place.records++;
      counted.add(place);
      if (isBefore(here, place.first)) place.first = here;
      if (isBefore(place.last, here)) place.last = here;
    }
  }
}
