// Follows one tag downstream, as a pure function of the links.
import type { Grade } from '../../../shared/contract/lineage.ts';
import type { StopKind } from '../../../shared/contract/sensitivity.ts';
import { weaker } from '../lineage/landscape.ts';
import { cross, type Link } from './cross.ts';
import { bare } from './paths.ts';
import { isWithinStore } from './places.ts';

export interface Place {
  dataset: string;
  path: string;
}

/** The outputs of an application that does not say which input feeds them. */
export interface Relay {
  via: string;
  outputs: { to: string; grade: Grade; source: string }[];
}

export interface Network {
  links: Map<string, Link[]>;
  /** By input. `joins` is false for an output that a link or a person has settled. */
  relays: Map<string, { relay: Relay; grade: Grade; joins(to: string): boolean }[]>;
}

export interface Step {
  from: Carrier;
  via: string | null;
  grade: Grade;
  source: string;
  /** Why this step is only possible. */
  doubt: string | null;
}

/** A field, or a dataset as a whole, that holds the tag. */
export interface Carrier extends Place {
  certain: boolean;
  /** Null where the tag was put. Otherwise the last step of the surest, and then shortest, way here. */
  step: Step | null;
  /** Every step that brings it here. */
  arrivals: Step[];
}

export interface Halt extends Place {
  step: Step;
  kind: StopKind;
  reason: string | null;
}

export interface Spread {
  /** By dataset. */
  carriers: Map<string, Carrier[]>;
  halts: Halt[];
  /** It ended at `most`, with more to follow. */
  cut: boolean;
}

export interface SpreadOptions {
  /** Why a person said that the tag ends at a place, or in the application before it. */
  stopAt?: (place: Place, via: string | null) => string | null;
  /** A relay is crossed once for each kin, so that a thousand inputs and outputs do not make a million steps. */
  kinOf?: (dataset: string) => string;
  /** How many carriers to find beyond the seeds, the nearest first. */
  most?: { certain: number; possible: number };
}

/** Links come from the governance topic, and could make up paths without end. */
const MAX_FIELDS = 2000;
const RELAYED = 'It only reads the one and writes the other.';
const NESTING = 'The data comes round again, nested deeper each time.';

/** Whether the way has been at this dataset twice before, with shorter paths. */
function isNesting({ dataset, path }: Place, from: Carrier): boolean {
  let rounds = 0;
  for (let at: Carrier | undefined = from; at; at = at.step?.from)
    if (at.dataset === dataset && at.path.length < path.length) rounds += 1;
  return rounds >= 2;
}

export const isSure = ({ from, doubt }: Step): boolean => from.certain && doubt === null;

export function spread(
  { links, relays }: Network,
  seeds: (Place & { certain?: boolean })[],
  { stopAt = () => null, kinOf = () => '', most }: SpreadOptions = {},
): Spread {
  const carriers = new Map<string, Carrier[]>();
  const byPlace = new Map<string, Carrier>();
  const keyOf = ({ dataset, path }: Place) => `${dataset}#${bare(path)}`;
  const halts: Halt[] = [];
  const queue: Carrier[] = [];
  const generating = new Set<Carrier>();
  const doubtful: [Place, Step][] = [];
  const unreached = new Map<Relay, Map<string, Relay['outputs']>>();

  function add({ dataset, path }: Place, certain: boolean, step: Step | null): void {
    const known = byPlace.get(keyOf({ dataset, path }));
    const carrier = known ?? { dataset, path, certain, step, arrivals: [] };
    if (step) carrier.arrivals.push(step);
    if (step?.from.dataset === dataset) generating.add(step.from);
    if (known) return;
    byPlace.set(keyOf(carrier), carrier);
    if (!carriers.get(dataset)?.push(carrier)) carriers.set(dataset, [carrier]);
    queue.push(carrier);
  }

  function arrive(place: Place, step: Step): void {
    const reason = stopAt(place, step.via);
    const beside = carriers.get(place.dataset);
    if (reason !== null) halts.push({ ...place, step, kind: 'decided', reason });
    else if (
      place.path &&
      beside &&
      !byPlace.has(keyOf(place)) &&
      (beside.length >= MAX_FIELDS || isNesting(place, step.from))
    )
      doubtful.push([
        { ...place, path: '' },
        { ...step, doubt: NESTING },
      ]);
    else if (isSure(step)) add(place, true, step);
    else doubtful.push([place, step]);
  }

  function leave(from: Carrier): void {
    for (const link of links.get(from.dataset) ?? []) {
      // Between a table and its partition, the way back says nothing new.
      if (
        link.to === from.step?.from.dataset &&
        link.to !== link.from &&
        isWithinStore(link) &&
        isWithinStore(from.step)
      )
        continue;
      for (const { path, grade, stop, doubt } of cross(link, from.path)) {
        const [place, step] = [
          { dataset: link.to, path },
          { from, via: link.via, grade, source: link.source, doubt },
        ];
        if (stop) halts.push({ ...place, step, kind: stop, reason: null });
        else arrive(place, step);
      }
    }
    for (const { relay, grade: reading, joins } of relays.get(from.dataset) ?? []) {
      const byKin = unreached.get(relay) ?? new Map<string, Relay['outputs']>();
      const kin = kinOf(from.dataset);
      const left = (byKin.get(kin) ?? relay.outputs).filter(({ to, grade, source }) => {
        if (to === from.dataset || !joins(to)) return true;
        arrive(
          { dataset: to, path: '' },
          { from, via: relay.via, grade: weaker(reading, grade), source, doubt: RELAYED },
        );
        return false;
      });
      unreached.set(relay, byKin.set(kin, left));
    }
  }

  /** A column is not dropped where one that is generated from it arrives. */
  const goesOnAnyway = ({ kind, dataset, step }: Halt) =>
    kind === 'dropped' &&
    generating.has(step.from) &&
    carriers
      .get(dataset)
      ?.some(({ arrivals }) =>
        arrivals.some(
          ({ from }) =>
            from.dataset === step.from.dataset && from.arrivals.some((before) => before.from === step.from),
        ),
      );
  const result = (cut: boolean): Spread => ({
    carriers,
    halts: halts.filter((halt) => !goesOnAnyway(halt)),
    cut,
  });

  for (const seed of seeds) add(seed, seed.certain ?? true, null);
  // All that is certain is found before anything possible is taken up, so a guess never hides a fact.
  let [left, possible] = [0, 0];
  const leaveAll = (limit = Infinity) => {
    for (; left < queue.length && queue.length - seeds.length < limit; left += 1)
      leave(queue[left] as Carrier);
    return left === queue.length;
  };
  if (!leaveAll(most?.certain)) return result(true);
  // The loop also visits what is added on the way.
  for (const [place, step] of doubtful) {
    if (!byPlace.has(keyOf(place)) && (possible += 1) > (most?.possible ?? Infinity)) return result(true);
    add(place, false, step);
    leaveAll();
  }
  return result(false);
}
