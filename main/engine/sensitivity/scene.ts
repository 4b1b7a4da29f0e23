// Every tag followed through the lineage. It is worked out once, and kept until something that it rests on changes.
import { tagKey } from '../../../shared/metadata/sensitive.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { keptWithLineage } from '../lineage/kept.ts';
import { loadLandscape, type Landscape } from '../lineage/landscape.ts';
import { withNeighbours } from '../lineage/neighbours.ts';
import type { Reading } from '../store/kept.ts';
import { loadMarks, type Marks, type Seed, type Tag } from './marks.ts';
import { networkOf } from './network.ts';
import { isInside, splitId } from './paths.ts';
import { loadPlaces, type Places } from './places.ts';
import { spread, type Carrier, type Network, type Spread, type SpreadOptions } from './spread.ts';
import { loadStoreFacts, type StoreFacts } from './store-facts.ts';

export interface Followed extends Tag, Spread {
  /** By dataset. */
  own: Map<string, Seed[]>;
  /** Follows the tag from these carriers alone. */
  onwardFrom(carriers: Carrier[], most: SpreadOptions['most']): Spread;
}

export interface Scene extends Places {
  context: Context;
  /** What is read later and remembered with the scene must be included in it. */
  reading: Reading;
  connections: Connection[];
  landscape: Landscape;
  network: Network;
  stores: StoreFacts;
  tags: Followed[];
  rulings: Marks['rulings'];
  /** The name of the connection that a dataset is shown through. */
  homeOf(dataset: string): string;
}

const NO_NETWORK: Network = { links: new Map(), relays: new Map() };
const NO_LANDSCAPE: Landscape = {
  apps: new Map(),
  uses: [],
  claimed: [],
  appOf: new Map(),
  feeds: new Map(),
  decided: new Map(),
};

function stopsFor({ key }: Tag, rulings: Marks['rulings']): SpreadOptions['stopAt'] {
  const stops = Map.groupBy(
    rulings
      .filter(({ kind, tag }) => kind === 'stops' && tagKey(tag) === key)
      .map(({ subject, reason }) => ({ ...splitId(subject), reason })),
    ({ dataset }) => dataset,
  );
  return ({ dataset, path }, via) =>
    (stops.get(dataset)?.find((stop) => isInside(path, stop.path)) ?? stops.get(via ?? '')?.[0])?.reason ??
    null;
}

function buildScene(context: Context, connections: Connection[], reading: Reading): Scene {
  const { store } = context;
  const { tags, rulings } = loadMarks(store, connections);
  const places = loadPlaces(store, connections);
  const stores = loadStoreFacts(store, tags.size > 0 ? connections : []);
  const landscape = tags.size > 0 ? loadLandscape(context, connections) : NO_LANDSCAPE;
  const network = networkOf(landscape, stores);
  const kinOf = (dataset: string) => `${places.ownerOf(dataset)}\n${places.environmentOf(dataset)}`;
  const homes = new Map<string, string>();
  const homeOf = (dataset: string) =>
    places.connectionOf(dataset)?.name ?? homes.get(dataset) ?? connections[0]?.name ?? '';

  function follow(tag: Tag): Followed {
    const own = Map.groupBy(tag.seeds, ({ dataset }) => dataset);
    // Where fields have the tag, they say what the tag on the whole is about.
    const seeds = tag.seeds.filter(
      ({ dataset, path }) => path || own.get(dataset)?.every((each) => !each.path),
    );
    const [through, options] = [
      tag.spreads ? network : NO_NETWORK,
      { kinOf, stopAt: stopsFor(tag, rulings) },
    ];
    const found = spread(through, seeds, options);
    for (const [dataset, [first]] of found.carriers) {
      const home = first?.step ? homeOf(first.step.from.dataset) : own.get(dataset)?.[0]?.cluster;
      if (home && !homes.has(dataset)) homes.set(dataset, home);
    }
    return {
      ...tag,
      ...found,
      own,
      onwardFrom: (carriers, most) => spread(through, carriers, { ...options, most }),
    };
  }
  const followed = [...tags.values()].sort((a, b) => a.key.localeCompare(b.key)).map(follow);
  return {
    ...places,
    context,
    reading,
    connections,
    landscape,
    network,
    stores,
    rulings,
    homeOf,
    tags: followed,
  };
}

const kept = keptWithLineage<Scene>();

/** Of these connections and those that their lineage runs on into. Callers share it, and must not alter it. */
export function loadScene(context: Context, chosen: Connection[]): Scene {
  const read = (reading: Reading) => buildScene(context, withNeighbours(context, chosen), reading);
  return kept(context.store, chosen, read);
}

/** Works something out once for each scene. */
export function perScene<Value>(work: (scene: Scene) => Value): (scene: Scene) => Value {
  const known = new WeakMap<Scene, Value>();
  return (scene) => {
    if (!known.has(scene))
      known.set(
        scene,
        scene.reading.include(() => work(scene)),
      );
    return known.get(scene) as Value;
  };
}

export const sensitiveTags = ({ tags }: Scene, only?: string): Followed[] =>
  tags.filter(({ key, sensitive }) => sensitive && (only === undefined || key === tagKey(only)));
