import type { Hop } from '../../../shared/contract/sensitivity.ts';
import { toEntity } from '../catalog/entities.ts';
import { joinId } from './paths.ts';
import type { Scene } from './scene.ts';
import type { Place, Step } from './spread.ts';

const MAX_HOPS = 30;

export const entityAt = (scene: Scene, place: Place, cluster = scene.homeOf(place.dataset)) =>
  scene.entityOf(joinId(place), cluster);

export function hopOf(scene: Scene, { from, via, grade, source, doubt }: Step, to: Place): Hop {
  const origin = entityAt(scene, from);
  return {
    from: origin,
    to: entityAt(scene, to, origin.cluster),
    via: via === null ? null : toEntity(via, scene.landscape.apps.get(via)?.cluster ?? origin.cluster),
    grade,
    source,
    doubt,
  };
}

/** From where the tag was put, through `last`, to a place. */
export function trailTo(scene: Scene, to: Place, last: Step | null): Hop[] {
  const hops: Hop[] = [];
  for (
    let [place, step] = [to, last];
    step && hops.length < MAX_HOPS;
    [place, step] = [step.from, step.from.step]
  )
    hops.unshift(hopOf(scene, step, place));
  return hops;
}
