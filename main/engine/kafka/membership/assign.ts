import { hash } from 'node:crypto';
import { placeKey, type Place, type Subscription } from './protocol.ts';

/**
 * Gives each partition to the subscriber with the fewest. A hash of the group and the instance breaks ties, so that
 * groups of one partition spread over the instances. One that must move is nobody's until its owner has let it go.
 */
export function assign(
  group: string,
  members: Map<string, Subscription>,
  places: Place[],
): Map<string, Place[]> {
  const seats = [...members].map(([id, subscription]) => ({
    id,
    ...subscription,
    load: 0,
    given: [] as Place[],
  }));
  const owners = new Map(seats.flatMap((seat) => seat.owned.map((place) => [placeKey(place), seat])));
  const ordered = places.toSorted(
    (a, b) => a.topic.localeCompare(b.topic, 'en') || a.partition - b.partition,
  );
  for (const place of ordered) {
    const key = placeKey(place);
    const [chosen] = seats
      .filter(({ topics }) => topics.includes(place.topic))
      .map((seat) => ({ seat, rank: hash('sha256', JSON.stringify([group, key, seat.instance])) + seat.id }))
      .sort((a, b) => a.seat.load - b.seat.load || (a.rank < b.rank ? -1 : 1));
    if (!chosen) continue;
    chosen.seat.load++;
    if ((owners.get(key) ?? chosen.seat) === chosen.seat) chosen.seat.given.push(place);
  }
  return new Map(seats.map(({ id, given }) => [id, given]));
}
