import type { ReplicaSize } from '../kafka/log-dirs.ts';
import type { Survey } from './survey.ts';

const indexes = new WeakMap<ReplicaSize[], Map<string, number[]>>();

/** One broker's sizes, by topic and partition. Several steps of a save ask for them. */
function indexOf(replicas: ReplicaSize[]): Map<string, number[]> {
  let index = indexes.get(replicas);
  if (index) return index;
  indexes.set(replicas, (index = new Map()));
  for (const { topic, partition, bytes } of replicas) {
    let sizes = index.get(topic);
    if (!sizes) index.set(topic, (sizes = []));
    sizes[partition] = bytes;
  }
  return index;
}

/** Undefined if the broker has no such replica, or did not say. */
export function sizeOn({ sizes }: Survey, broker: number | null, topic: string, partition: number) {
  const replicas = sizes.found.get(broker ?? -1);
  return replicas && indexOf(replicas).get(topic)?.[partition];
}
