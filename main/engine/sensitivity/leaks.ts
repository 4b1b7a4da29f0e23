// Sensitive data that reaches what is not cleared for it: one finding for each destination and tag.
import { hash } from 'node:crypto';
import { CERTAINTIES, LEAK_KINDS, type Certainty, type Leak } from '../../../shared/contract/sensitivity.ts';
import { ACCEPTED_PREFIX } from '../../../shared/metadata/fields.ts';
import { clearanceOf } from './clearance.ts';
import { decisionFinder } from './decisions.ts';
import { joinId, overlap } from './paths.ts';
import { isTopic } from './places.ts';
import { readingsOf } from './readers.ts';
import { perScene, sensitiveTags, type Followed, type Scene } from './scene.ts';
import { isSure, type Carrier, type Step } from './spread.ts';
import type { Reading } from './store-facts.ts';

/** One field that leaks: by a step into its dataset, or to a reader. */
export interface Exposure {
  carrier: Carrier;
  step?: Step;
  reading?: Reading;
}

export interface Found extends Pick<Leak, 'id' | 'kind' | 'certainty' | 'cluster' | 'accepted'> {
  tag: Followed;
  destination: string;
  exposures: [Exposure, ...Exposure[]];
  /** The datasets that it ends in, is read from or comes straight from. */
  datasets: Set<string>;
}

type Draft = Omit<Found, 'id' | 'cluster' | 'accepted' | 'datasets'>;

/** A grant on some columns gives those, and may give a field that is not known. */
export const canSee = ({ columns }: Reading, { path }: Carrier): boolean =>
  columns?.some((column) => overlap(path, column)) ?? true;

function draftsOf(scene: Scene, tag: Followed): Draft[] {
  const { ofArrival, ofReader } = clearanceOf(scene);
  const drafts = new Map<string, Draft>();
  function note(kind: Leak['kind'], certainty: Certainty, destination: string, exposure: Exposure): void {
    const key = `${kind} ${certainty} ${destination}`;
    const { exposures } = drafts.get(key) ?? {};
    if (!exposures) drafts.set(key, { kind, certainty, tag, destination, exposures: [exposure] });
    else exposures.push(exposure);
  }
  for (const [dataset, carriers] of tag.carriers) {
    const readings = readingsOf(scene)(dataset);
    for (const carrier of carriers) {
      for (const step of carrier.arrivals) {
        const leak = ofArrival(tag, carrier, step);
        if (!leak) continue;
        const kind = leak === 'environment' ? leak : isTopic(dataset) ? 'topic' : 'store';
        note(kind, isSure(step) ? 'certain' : 'possible', dataset, { carrier, step });
      }
      for (const reading of readings) {
        const leak = canSee(reading, carrier) && ofReader(tag, carrier, reading).leak;
        if (!leak) continue;
        const isThere =
          carrier.certain && !scene.isGone(dataset) && (carrier.path !== '' || reading.columns === null);
        const certainty =
          !isThere || reading.use?.grade === 'inferred' ? 'possible' : reading.use ? 'certain' : 'permitted';
        note(leak, certainty, reading.id, { carrier, reading });
      }
    }
  }
  // That more may reach a dataset which certainly leaks is no second finding.
  return [...drafts.values()].filter(
    ({ kind, certainty, destination, exposures: [{ step }] }) =>
      !(step && certainty === 'possible' && drafts.has(`${kind} certain ${destination}`)),
  );
}

export const placesOf = ({ exposures }: Pick<Found, 'exposures'>): string[] => [
  ...new Set(exposures.map(({ carrier }) => joinId(carrier))),
];

const gravestFirst = (a: Found, b: Found) =>
  Number(a.accepted !== null) - Number(b.accepted !== null) ||
  CERTAINTIES.indexOf(a.certainty) - CERTAINTIES.indexOf(b.certainty) ||
  LEAK_KINDS.indexOf(a.kind) - LEAK_KINDS.indexOf(b.kind) ||
  b.exposures.length - a.exposures.length ||
  Number(a.destination > b.destination) - Number(a.destination < b.destination);

export const leaksOf = perScene((scene): Found[] => {
  const drafts = sensitiveTags(scene).flatMap((tag) => draftsOf(scene, tag));
  const acceptanceOf = decisionFinder(scene, [ACCEPTED_PREFIX]);
  return drafts
    .map((draft) => {
      const { kind, certainty, tag, destination, exposures } = draft;
      const about = JSON.stringify([kind, certainty, tag.key, destination, placesOf(draft).sort()]);
      const id = hash('sha256', about).slice(0, 12);
      return {
        ...draft,
        id,
        cluster: scene.homeOf(exposures[0].carrier.dataset),
        accepted: acceptanceOf(destination, ACCEPTED_PREFIX + id),
        datasets: new Set(
          exposures.flatMap(({ carrier, step }) => [carrier.dataset, ...(step ? [step.from.dataset] : [])]),
        ),
      };
    })
    .sort(gravestFirst);
});

export const openLeaksByDataset = perScene((scene) => {
  const byDataset = new Map<string, Found[]>();
  for (const leak of leaksOf(scene).filter(({ accepted }) => !accepted))
    for (const dataset of leak.datasets)
      if (!byDataset.get(dataset)?.push(leak)) byDataset.set(dataset, [leak]);
  return byDataset;
});

/** Those that start or end on a connection, or on any. */
export const leaksOn = (scene: Scene, cluster: string | undefined, tag?: string): Found[] => {
  const tags = sensitiveTags(scene, tag);
  return leaksOf(scene).filter(
    (leak) =>
      tags.includes(leak.tag) &&
      (cluster === undefined || [...leak.datasets].some((dataset) => scene.homeOf(dataset) === cluster)),
  );
};
