// The datasets that hold sensitive data, for lists, the graph and Home.
import { isGuess, type SensitiveDataset } from '../../../shared/contract/sensitivity.ts';
import { openLeaksByDataset } from './leaks.ts';
import { sensitiveTags, type Followed, type Scene } from './scene.ts';
import type { Carrier } from './spread.ts';
import { entityAt } from './trails.ts';

export interface Holding {
  tag: Followed;
  carriers: Carrier[];
}

export function holdingsByDataset(tags: Followed[]): Map<string, Holding[]> {
  const all = tags.flatMap((tag) =>
    [...tag.carriers].map(([dataset, carriers]) => ({ dataset, tag, carriers })),
  );
  return Map.groupBy(all, ({ dataset }) => dataset);
}

export const isCertain = ({ carriers }: Holding): boolean => carriers.some(({ certain }) => certain);

/** On a connection are its topics, and the stores that are shown through it. */
export function sensitiveDatasets(
  scene: Scene,
  cluster: string | undefined,
  only?: string,
): SensitiveDataset[] {
  const tags = sensitiveTags(scene, only);
  const leaks = openLeaksByDataset(scene);
  const rows = [...holdingsByDataset(tags)]
    .filter(([dataset]) => cluster === undefined || scene.homeOf(dataset) === cluster)
    .map(([dataset, holdings]): SensitiveDataset => {
      const carriers = holdings.flatMap((each) => each.carriers);
      const isOwn = holdings.some(({ tag }) => tag.own.has(dataset));
      return {
        ...entityAt(scene, { dataset, path: '' }),
        owner: scene.ownerOf(dataset),
        environment: scene.environmentOf(dataset),
        tags: holdings.map(({ tag }) => tag.name),
        possibleTags: holdings.filter((each) => !isCertain(each)).map(({ tag }) => tag.name),
        fields: [...new Set(carriers.flatMap(({ path }) => path || []))],
        origin: !isOwn ? 'inherited' : carriers.some(({ step, certain }) => step && certain) ? 'both' : 'own',
        leaks: (leaks.get(dataset) ?? []).filter(
          ({ tag, certainty }) => certainty !== 'possible' && tags.includes(tag),
        ).length,
      };
    });
  return rows.sort((a, b) => Number(isGuess(a)) - Number(isGuess(b)) || (a.name < b.name ? -1 : 1));
}
