// Why a dataset or a reader may have what reaches it. Each answer is a reason, or null if nothing clears it.
import { isProduction } from '../../../shared/metadata/environments.ts';
import { namedId, parseId } from '../../../shared/ids.ts';
import { tagKey } from '../../../shared/metadata/sensitive.ts';
import { isCurrent, pairKey } from '../lineage/landscape.ts';
import { isInside, joinId } from './paths.ts';
import { isWithinStore, storeOf } from './places.ts';
import { perScene, type Followed } from './scene.ts';
import type { Carrier, Step } from './spread.ts';
import type { Reading } from './store-facts.ts';

export const teamId = (owner: string): string => namedId('team', owner);
export const environmentId = (name: string): string => namedId('environment', name);

/** People spell a team or an environment in any letter case. */
const foldedId = (id: string) => (/^(team|environment):/.test(id) ? id.toLowerCase() : id);

export const clearanceOf = perScene((scene) => {
  const { ownerOf, environmentOf, landscape, network } = scene;
  const cleared = new Set(
    scene.rulings.flatMap(({ kind, subject, tag }) =>
      kind === 'cleared' ? `${tagKey(tag)} ${foldedId(subject)}` : [],
    ),
  );
  const has = ({ key }: Followed, id: string | null) =>
    id !== null &&
    (cleared.has(`${key} ${foldedId(id)}`) ||
      (key === 'confidential' && cleared.has(`restricted ${foldedId(id)}`)));
  const writers = new Set(
    landscape.uses.flatMap((edge) =>
      edge.relation === 'writes' && isCurrent(edge) ? pairKey(edge.from, edge.to) : [],
    ),
  );

  function byOwner(tag: Followed, id: string, source: string): string | null {
    const owner = ownerOf(id);
    if (owner === null) return null;
    if (owner.toLowerCase() === ownerOf(source)?.toLowerCase()) return `${owner} owns both`;
    return has(tag, teamId(owner)) ? `${owner} is cleared` : null;
  }

  /** The environment that data is in, or was last known to be in. */
  const origins = new Map<Carrier, string | null>();
  function environmentAt(carrier: Carrier): string | null {
    const way: Carrier[] = [];
    let found: string | null | undefined;
    for (let at: Carrier | undefined = carrier; at && found === undefined; at = at.step?.from) {
      way.push(at);
      found = origins.has(at) ? origins.get(at) : (environmentOf(at.dataset) ?? undefined);
    }
    for (const each of way) origins.set(each, found ?? null);
    return found ?? null;
  }

  /** Whether a step takes production data to an environment that is not, and is not cleared. */
  function leavesProduction(tag: Followed, from: Carrier, to: string): boolean {
    const environment = environmentOf(to);
    if (environment === null || isProduction(environment) || has(tag, environmentId(environment)))
      return false;
    return isProduction(environmentAt(from) ?? '');
  }

  function carriesItself({ own }: Followed, { dataset, path }: Carrier): boolean {
    return own.get(dataset)?.some((seed) => path === '' || isInside(path, seed.path)) ?? false;
  }

  /** The kind of leak that a step into a dataset is, if any. */
  function ofArrival(tag: Followed, carrier: Carrier, step: Step): 'environment' | 'dataset' | null {
    const [{ dataset }, { from }] = [carrier, step];
    if ([joinId(carrier), dataset, storeOf(dataset)].some((id) => has(tag, id))) return null;
    if (leavesProduction(tag, from, dataset)) return 'environment';
    const type = scene.stores.catalogued.get(dataset)?.type;
    // A view, an alias, a partition or a parent is no copy of the data, so only who reads it matters.
    if (type === 'view' || type === 'alias' || (isWithinStore(step) && type !== 'materialized-view'))
      return null;
    return carriesItself(tag, carrier) || byOwner(tag, dataset, from.dataset) ? null : 'dataset';
  }

  /** A connector or a copy only carries the data, so the question is where it puts it. */
  const onlyCarries = (id: string, dataset: string) =>
    network.links
      .get(dataset)
      ?.some(
        ({ via, others }) =>
          via === id && (others === 'same' || landscape.apps.get(id)?.type?.startsWith('Kafka Connect')),
      );

  function ofReader(tag: Followed, carrier: Carrier, { id, grants, inherent, use }: Reading) {
    const { dataset } = carrier;
    const areLoginsCleared = !use && grants.every((login) => has(tag, login.id));
    if (has(tag, id) || areLoginsCleared) return { leak: null, why: 'cleared' };
    if (inherent) return { leak: null, why: 'owns the table or the server' };
    if (parseId(id)?.kind === 'app' && leavesProduction(tag, carrier, id))
      return { leak: 'environment' as const, why: null };
    const why =
      byOwner(tag, id, dataset) ??
      (writers.has(pairKey(id, dataset))
        ? 'writes it too'
        : onlyCarries(id, dataset)
          ? 'only carries it on'
          : null);
    return { leak: why ? null : ('reader' as const), why };
  }

  return { ofArrival, ofReader };
});
