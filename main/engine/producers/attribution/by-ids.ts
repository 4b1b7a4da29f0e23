// From a producer's own transactional id, client id and principal to the applications that they point at.
import type { Claim } from '../../../../shared/contract/apps.ts';
import { claimCovers, type ClaimKind } from '../../../../shared/metadata/evidence-fields.ts';
import {
  isAnonymous,
  isConnectorTransaction,
  isDefaultClientId,
  looksAlike,
  mentions,
  readId,
  startsWithName,
  userOf,
} from './naming.ts';
import {
  cite,
  clue,
  distinct,
  includes,
  outputOf,
  type Client,
  type KnownApp,
  type Scene,
  type Suspect,
  type Verdict,
} from './scene.ts';

export interface Ids extends Client {
  transactionalId: string | null;
}

export interface Id {
  kind: 'transactionalId' | 'clientId';
  name: string;
}

export const KIND_WORDS: Record<ClaimKind, string> = {
  transactionalId: 'transactional id',
  clientId: 'client id',
  principal: 'principal',
  group: 'group',
};

/** The ids that somebody chose for this program. */
export function chosenIds({ transactionalId, clientId }: Ids): Id[] {
  const ids: Id[] = transactionalId === null ? [] : [{ kind: 'transactionalId', name: transactionalId }];
  const isChosen = clientId !== null && !isDefaultClientId(clientId, transactionalId);
  return isChosen ? [...ids, { kind: 'clientId', name: clientId }] : ids;
}

export const loginOf = ({ principal }: Client): string | null =>
  principal === null || isAnonymous(principal) ? null : principal;

/** A claim on everything says nothing. */
export const claimsOf = ({ claims }: KnownApp, kind: ClaimKind): Claim[] =>
  claims.filter((each) => each.kind === kind && each.name !== '*' && each.name !== 'User:*');

const precisionOf = ({ name }: Claim) => (name.endsWith('*') ? name.length - 1 : Number.MAX_SAFE_INTEGER);

const claimOn = (app: KnownApp, kind: ClaimKind, name: string): Claim | undefined =>
  claimsOf(app, kind)
    .filter((each) => claimCovers(each.name, name))
    .sort((a, b) => precisionOf(b) - precisionOf(a))[0];

/** The application lists its ids of this kind, and this one is not among them. */
export const disowns = (app: KnownApp, kind: ClaimKind, name: string | null): boolean =>
  name !== null && claimsOf(app, kind).length > 0 && !claimOn(app, kind, name);

export function claimants(apps: KnownApp[], kind: ClaimKind, name: string): (Suspect & { claim: Claim })[] {
  return apps.flatMap((app) => {
    const claim = claimOn(app, kind, name);
    if (!claim) return [];
    const text = `${app.name} claims the ${KIND_WORDS[kind]} ${claim.name}.`;
    return { app, claim, evidence: [cite(claim, text)] };
  });
}

const byName = (app: KnownApp, text: string): Suspect => ({
  app,
  evidence: [clue('naming', 'inferred', text)],
});

const resembling = (app: KnownApp, { kind, name }: Id) =>
  byName(app, `The ${KIND_WORDS[kind]} ${name} resembles the name ${app.name}.`);

/** An application that was only inferred from names is the registered one that has the same ids. */
function preferRegistered<Found extends Suspect>(found: Found[]): Found[] {
  if (!found.some(({ app }) => app.registered)) return found;
  return found.filter(({ app }) => app.registered || app.grade !== 'inferred');
}

/** The most precise claims. A prefix such as `billing*` does not settle an id that starts with `billing-v2`. */
function claiming(apps: KnownApp[], id: Id): Suspect[] {
  const all = preferRegistered(claimants(apps, id.kind, id.name));
  const best = Math.max(...all.map(({ claim }) => precisionOf(claim)));
  const closest = all.filter(({ claim }) => precisionOf(claim) === best);
  if (closest.length === 0) return [];
  const { framework, names } = readId(id.name);
  const isGuessed = closest.every(({ app }) => !app.registered && app.grade === 'inferred');
  const registered = isGuessed && framework ? namesakes(apps, id).filter(({ app }) => app.registered) : [];
  if (registered.length > 0) return registered;
  const longer = apps.filter(
    (app) =>
      app.name.length > best &&
      startsWithName(names[0] ?? id.name, app.name) &&
      !disowns(app, id.kind, id.name) &&
      (app.registered || app.grade !== 'inferred'),
  );
  return distinct([...closest, ...longer.map((app) => resembling(app, id))]);
}

function namesakes(apps: KnownApp[], { kind, name }: Id): Suspect[] {
  const { framework, names } = readId(name);
  const subject = `The ${KIND_WORDS[kind]} ${name}`;
  const found = apps.flatMap((app) => {
    // A Streams application's id is also its group.
    const isStreamsGroup =
      framework === 'Kafka Streams' && claimsOf(app, 'group').some((group) => names.includes(group.name));
    if (isStreamsGroup || (framework && names.includes(app.name)))
      return byName(app, `${subject} has the form that ${framework} gives to those of ${app.name}.`);
    if (names.includes(app.name)) return byName(app, `${subject} is named after ${app.name}.`);
    return kind === 'transactionalId' &&
      /connect/i.test(app.type ?? '') &&
      isConnectorTransaction(name, app.name)
      ? byName(app, `${subject} has the form that Kafka Connect gives to those of ${app.name}.`)
      : [];
  });
  return preferRegistered(found);
}

/** A fork often keeps its parent's ids, so a similar name is a rival unless its own registration rules it out. */
function lookAlikes(scene: Scene, id: Id, named: Suspect[]): Suspect[] {
  if (readId(id.name).framework) return [];
  return scene.apps
    .filter(
      (app) =>
        named.some((each) => each.app !== app && looksAlike(each.app.name, app.name)) &&
        !disowns(app, id.kind, id.name) &&
        (app.outputs.length === 0 || outputOf(app, scene)),
    )
    .map((app) => resembling(app, id));
}

/** The producer has a chosen id that the application neither claims nor is named in. */
export const isForeign = (app: KnownApp, ids: Ids): boolean =>
  chosenIds(ids).some((id) => !claimOn(app, id.kind, id.name) && namesakes([app], id).length === 0);

export const disownsAny = (app: KnownApp, ids: Ids): boolean =>
  disowns(app, 'principal', loginOf(ids)) ||
  disowns(app, 'transactionalId', ids.transactionalId) ||
  disowns(app, 'clientId', ids.clientId);

/** Those that both ids point at, or else all that either does. */
function agreeing([first = [], second = []]: Suspect[][]): Suspect[] {
  const both = first.filter(({ app }) => includes(second, app));
  return both.length > 0 ? both : [...first, ...second];
}

/** A principal is often shared, so alone it names an application only while nothing speaks of another. */
function byPrincipal(scene: Scene, ids: Ids, holders: Suspect[]): Verdict {
  const resembled = chosenIds(ids).flatMap((id) =>
    scene.apps.filter((app) => startsWithName(id.name, app.name)).map((app) => resembling(app, id)),
  );
  const isShared = scene.sharedPrincipals.has(ids.principal ?? '');
  return {
    suspects: holders.length > 0 ? distinct([...holders, ...resembled]) : [],
    certain: !isShared && holders.every(({ app }) => !disownsAny(app, ids)),
  };
}

/** The application that a principal is named after. Where an id is named after another, the names disagree. */
function loginNamesakes(apps: KnownApp[], login: string | null): Suspect[] {
  if (login === null) return [];
  const found = apps.filter((app) => mentions(userOf(login), app.name) && !disowns(app, 'principal', login));
  return found
    .filter((app) => !found.some((other) => other !== app && mentions(other.name, app.name)))
    .map((app) => byName(app, `The principal ${login} is named after ${app.name}.`));
}

export function byIds(scene: Scene, ids: Ids): Verdict {
  const chosen = chosenIds(ids);
  const login = loginOf(ids);
  const holders = login === null ? [] : claimants(scene.apps, 'principal', login);
  const claimed = agreeing(chosen.map((id) => claiming(scene.apps, id)));
  const named = claimed.length > 0 ? [] : agreeing(chosen.map((id) => namesakes(scene.apps, id)));
  const pointedAt = [...claimed, ...named];
  if (pointedAt.length === 0) return byPrincipal(scene, ids, holders);

  const possible = pointedAt.filter(({ app }) => !disowns(app, 'principal', login));
  if (possible.length === 0) return { suspects: distinct([...pointedAt, ...holders]), certain: false };
  const holds = possible.every(({ app }) => includes(holders, app));
  const similar = chosen
    .flatMap((id) => lookAlikes(scene, id, named))
    .filter(({ app }) => (holds ? includes(holders, app) : !disowns(app, 'principal', login)));
  const otherHolders = holders.filter(({ app }) => !holds && (named.length > 0 || !disownsAny(app, ids)));
  const isDoubtful = ({ app }: Suspect) =>
    named.length > 0
      ? !holds && chosen.some(({ kind, name }) => disowns(app, kind, name))
      : disowns(app, 'transactionalId', ids.transactionalId);
  return {
    suspects: distinct([
      ...possible,
      ...similar,
      ...otherHolders,
      ...(named.length > 0 && !holds ? loginNamesakes(scene.apps, login) : []),
    ]),
    certain: !possible.some(isDoubtful),
  };
}

/** The ids do not settle who it is, and say nothing against this application either. */
export const fitsQuietly = (suspects: Suspect[], app: KnownApp, ids: Ids): boolean =>
  (suspects.length === 0 || includes(suspects, app)) && !disownsAny(app, ids) && !isForeign(app, ids);
