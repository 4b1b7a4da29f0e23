// One dataset or field: what it holds, where that came from, and where it goes.
import type { Onward, Reader, Ruling, SensitivityDetail } from '../../../shared/contract/sensitivity.ts';
import { tagKey } from '../../../shared/metadata/sensitive.ts';
import { clearanceOf } from './clearance.ts';
import { describeLeak } from './describe-leak.ts';
import { canSee, leaksOf, openLeaksByDataset } from './leaks.ts';
import type { Said } from './marks.ts';
import { bare, overlap, splitId } from './paths.ts';
import { readingsOf, unlistedReaders } from './readers.ts';
import type { Followed, Scene } from './scene.ts';
import { isSure, type Carrier, type Place, type Step } from './spread.ts';
import { entityAt, hopOf, trailTo } from './trails.ts';

/** Of all the fields of one entity. */
const MAX_ONWARD = 600;
const MIN_ONWARD_EACH = 10;
const MAX_POSSIBLE_EACH = 20;

type Branch = Place & Pick<Onward, 'stop' | 'reason'> & { step: Step; carrier?: Carrier };

function onwardOf(scene: Scene, tag: Followed, start: Carrier, most: number) {
  const { carriers, halts, cut } = tag.onwardFrom([start], {
    certain: most,
    possible: Math.min(most, MAX_POSSIBLE_EACH),
  });
  const reached = [...carriers.values()].flat();
  const branches: Branch[] = [
    ...reached.flatMap((carrier) =>
      carrier.step ? { ...carrier, step: carrier.step, carrier, stop: null, reason: null } : [],
    ),
    ...halts.map((halt) => ({ ...halt, stop: halt.kind })),
  ];
  // A parent is at least as sure as its child and comes before it, so what is kept stays a tree.
  const kept = branches.toSorted((a, b) => Number(isSure(b.step)) - Number(isSure(a.step))).slice(0, most);
  const below = Map.groupBy(kept, ({ step }) => step.from);
  const isLeak = ({ dataset, path }: Place) =>
    openLeaksByDataset(scene)
      .get(dataset)
      ?.some(
        (leak) =>
          leak.tag === tag &&
          leak.destination === dataset &&
          leak.exposures.some(({ carrier }) => bare(carrier.path) === bare(path)),
      ) ?? false;
  const rowsBelow = (parent: Carrier | undefined, depth: number): Onward[] =>
    ((parent && below.get(parent)) ?? []).flatMap(({ step, stop, reason, carrier, ...place }) => [
      {
        ...hopOf(scene, step, place),
        depth,
        certain: isSure(step),
        stop,
        reason,
        leaks: !stop && isLeak(place),
      },
      ...rowsBelow(carrier, depth + 1),
    ]);
  const onward = rowsBelow(reached[0], 0);
  return { onward, cut: cut || branches.length > onward.length };
}

/** Of what is sensitive in a dataset: who reads it or may, and whether they are cleared. */
export function readersOf(
  scene: Scene,
  dataset: string,
  held: { tag: Followed; carrier: Carrier }[],
): Reader[] {
  const { ofReader } = clearanceOf(scene);
  const readers = readingsOf(scene)(dataset).flatMap((reading): Reader | [] => {
    const verdicts = held
      .filter(({ tag, carrier }) => tag.sensitive && canSee(reading, carrier))
      .map(({ tag, carrier }) => ofReader(tag, carrier, reading));
    if (verdicts.length === 0) return [];
    return {
      entity: scene.entityOf(reading.id, scene.homeOf(dataset)),
      owner: scene.ownerOf(reading.id),
      reads: reading.use?.grade ?? null,
      grantedTo: reading.grants.map(({ name }) => name),
      cleared: verdicts.some(({ leak }) => leak) ? null : (verdicts[0]?.why ?? null),
    };
  });
  const rank = ({ cleared, reads }: Reader) => 2 * Number(cleared !== null) + Number(reads === null);
  return readers.sort((a, b) => rank(a) - rank(b) || a.entity.name.localeCompare(b.entity.name));
}

export const toRuling = (scene: Scene, { kind, subject, tag, reason, cluster }: Said): Ruling => ({
  kind,
  entity: scene.entityOf(subject, cluster),
  tag,
  reason,
});

export function detailOf(scene: Scene, id: string, only?: string): SensitivityDetail {
  const { dataset, path } = splitId(id);
  const isHere = (place: Place) => place.dataset === dataset && overlap(place.path, path);
  const tags = scene.tags.filter(({ key }) => only === undefined || key === tagKey(only));
  const held = tags.flatMap((tag) =>
    (tag.carriers.get(dataset) ?? []).filter(isHere).map((carrier) => ({ tag, carrier })),
  );
  const most = Math.max(MIN_ONWARD_EACH, Math.floor(MAX_ONWARD / held.length));
  return {
    held: held.map(({ tag, carrier }) => {
      const seeds = (tag.own.get(dataset) ?? []).filter((seed) => bare(seed.path) === bare(carrier.path));
      return {
        tag: tag.name,
        sensitive: tag.sensitive,
        entity: entityAt(scene, carrier),
        path: carrier.path,
        certain: carrier.certain,
        own: [...new Set(seeds.map(({ how }) => how))],
        trail: trailTo(scene, carrier, carrier.step ?? carrier.arrivals.find(isSure) ?? null),
        ...onwardOf(scene, tag, carrier, most),
      };
    }),
    stopped: tags.flatMap(({ name, halts }) =>
      halts
        .filter((halt) => isHere(halt) && (path === '' || halt.path !== '' || halt.kind === 'decided'))
        .slice(0, MAX_ONWARD)
        .map((halt) => ({
          ...hopOf(scene, halt.step, halt),
          tag: name,
          stop: halt.kind,
          reason: halt.reason,
        })),
    ),
    readers: readersOf(scene, dataset, held),
    readersUnknown: unlistedReaders(scene, dataset)?.text ?? null,
    leaks: leaksOf(scene)
      .filter(
        ({ tag, datasets, exposures }) =>
          tags.includes(tag) &&
          datasets.has(dataset) &&
          exposures.some(({ carrier, step }) => isHere(carrier) || (step && isHere(step.from))),
      )
      .map((leak) => describeLeak(scene, leak)),
    rulings: scene.rulings
      .filter(({ subject }) => isHere(splitId(subject)))
      .map((each) => toRuling(scene, each)),
  };
}
