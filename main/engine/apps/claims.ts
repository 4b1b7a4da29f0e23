import type { App, Claim, Collision } from '../../../shared/contract/apps.ts';
import type { ClaimKind } from '../../../shared/metadata/evidence-fields.ts';

export interface Claimant {
  app: App;
  claim: Claim;
}

type Index = (kind: ClaimKind, name: string) => Claimant[];

/** Finds the claims that cover a name, the closest first, without going through every application. */
function coveringIndex(apps: App[]): Index {
  const all = apps.flatMap((app) => app.claims.map((claim) => ({ app, claim })));
  const byName = Map.groupBy(all, ({ claim }) => `${claim.kind}:${claim.name}`);
  const prefixLengths = [
    ...new Set(all.flatMap(({ claim: { name } }) => (name.endsWith('*') ? name.length - 1 : []))),
  ].sort((a, b) => b - a);
  return (kind, name) => {
    const prefixes = prefixLengths.flatMap((length) =>
      length <= name.length ? `${name.slice(0, length)}*` : [],
    );
    const covering = [name, ...prefixes].flatMap((each) => byName.get(`${kind}:${each}`) ?? []);
    // An application's most exact claim speaks for it.
    return [...Map.groupBy(covering, ({ app }) => app).values()].map(([first]) => first as Claimant);
  };
}

/** Those whose claim no closer one beats. A guess beats none, and neither does a principal, which is often shared. */
export function claimIndex(apps: App[]): Index {
  const covering = coveringIndex(apps);
  return (kind, name) => {
    const all = covering(kind, name);
    const best = kind !== 'principal' && all.find(({ claim }) => claim.grade !== 'inferred');
    return best ? all.slice(0, all.findLastIndex(({ claim }) => claim.name === best.claim.name) + 1) : all;
  };
}

/** Undefined if nobody claims it, or more than one does. */
export const soleApp = ([only, rival]: Claimant[]): App | undefined => (rival ? undefined : only?.app);

/** Where the claims of the named applications overlap another's. A pair of two named ones is given once. */
export function collisionsOf(apps: App[], names: Set<string>): Collision[] {
  const claimants = coveringIndex(apps);
  const found = new Map<string, Collision>();
  for (const app of apps) {
    for (const { kind, name } of app.claims) {
      for (const { app: other, claim } of claimants(kind, name)) {
        if (other === app) continue;
        const sides = [[app.name, name] as const, [other.name, claim.name] as const];
        const [own, rival] = names.has(app.name) ? sides : sides.toReversed();
        const key = JSON.stringify([kind, sides.toSorted()]);
        if (own && rival && names.has(own[0]) && !found.has(key))
          found.set(key, { app: own[0], kind, name: own[1], rival: rival[0], rivalName: rival[1] });
      }
    }
  }
  return [...found.values()];
}
