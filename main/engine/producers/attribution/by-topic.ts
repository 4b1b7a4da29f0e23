// Evidence about the topic, which fits each of its producers equally.
import { byIds, claimants, claimsOf, disowns, fitsQuietly } from './by-ids.ts';
import { loggedClue, loggedClients } from './clients.ts';
import { userOf } from './naming.ts';
import {
  cite,
  clue,
  distinct,
  includes,
  namedBy,
  outputOf,
  type KnownApp,
  type Scene,
  type Suspect,
  type Verdict,
} from './scene.ts';

/** The applications that the catalog gives as the topic's writers. */
export const saidWriters = (scene: Scene): Suspect[] =>
  scene.apps.flatMap((app) => {
    const output = outputOf(app, scene);
    if (!output || output.grade === 'permitted') return [];
    const verb = { observed: 'was seen to write', declared: 'is said to write', inferred: 'seems to write' };
    // That it wrote to the topic does not show that it wrote these records.
    const grade = output.grade === 'observed' ? 'inferred' : output.grade;
    return {
      app,
      evidence: [cite({ ...output, grade }, `${app.name} ${verb[output.grade]} to ${scene.topic}.`)],
    };
  });

export const onlyPermitted = ({ permitted }: Scene): string | null =>
  permitted && !permitted.everyone && permitted.principals.length === 1
    ? (permitted.principals[0]?.name ?? null)
    : null;

export function aclClue(scene: Scene, principal: string) {
  const by = scene.permitted?.by ?? 'ACLs';
  const [grade, text] =
    onlyPermitted(scene) === principal
      ? (['inferred', `${by} let only ${principal} write to ${scene.topic}, super users aside.`] as const)
      : (['permitted', `${by} let ${principal} write to ${scene.topic}.`] as const);
  return clue('acl', grade, text, null, scene.permitted?.readAt);
}

/** Those that claim the principal, or else the one that has its name. */
function usersOf(scene: Scene, principal: string): Suspect[] {
  const claiming = claimants(scene.apps, 'principal', principal);
  const namesakes = scene.apps
    .filter((app) => app.name === userOf(principal) && !disowns(app, 'principal', principal))
    .map((app) => ({
      app,
      evidence: [clue('naming', 'inferred', `${principal} has the name of ${app.name}.`)],
    }));
  return distinct([...claiming, ...namesakes]).map(({ app, evidence }) => ({
    app,
    evidence: [aclClue(scene, principal), ...evidence],
  }));
}

/** ACLs name the topic's writers, and none of the application's principals is among them. */
export function isBarred(app: KnownApp, { permitted }: Scene): boolean {
  if (!permitted || permitted.everyone || permitted.principals.length === 0) return false;
  return permitted.principals.every(({ name }) => disowns(app, 'principal', name));
}

/** Somebody was given the right to write to this very topic, and it is not this application. */
function aclsShowAnother(app: KnownApp, scene: Scene): boolean {
  const granted = scene.permitted?.principals.filter(({ everywhere }) => !everywhere) ?? [];
  const others = granted.map(({ name }) => usersOf(scene, name)).filter((users) => !includes(users, app));
  const isAccountedFor = granted.length > others.length;
  const unowned = others.filter((users) => users.length === 0).length;
  // An application that lists no principal has one all the same.
  const mayBeItsOwn = isAccountedFor || claimsOf(app, 'principal').length > 0 ? 0 : 1;
  const writesElsewhere = ({ app: other }: Suspect) => other.outputs.length > 0 && !outputOf(other, scene);
  return (
    unowned > mayBeItsOwn ||
    others.flat().some((other) => !writesElsewhere(other) || !(isAccountedFor || unowned > 0))
  );
}

/** `certain` if the topic has one known writer and no sign of another. */
export function byTopic(scene: Scene): Verdict {
  const said = saidWriters(scene);
  const logged = loggedClients(scene).map((writer) => {
    const { suspects, certain } = byIds(scene, writer);
    const first = loggedClue(scene, writer);
    return {
      writer,
      certain,
      suspects: suspects.map(({ app, evidence }) => ({ app, evidence: [first, ...evidence] })),
    };
  });
  const allowed = (scene.permitted?.principals ?? []).flatMap((principal) =>
    usersOf(scene, principal.name).map((user) => ({ ...user, ...principal })),
  );
  const writers = distinct([...said, ...logged.flatMap(({ suspects }) => suspects)]);
  const [chief] = said.length > 0 ? said : writers.length > 0 ? writers : allowed;
  if (!chief) return { suspects: [], certain: false };

  const { app } = chief;
  const logsAgree = logged.every(
    (each) =>
      namedBy(each)?.app === app ||
      (logged.length === 1 && said.length > 0 && fitsQuietly(each.suspects, app, each.writer)),
  );
  const hasGrounds = writers.length > 0 || (onlyPermitted(scene) !== null && allowed.length === 1);
  const declaresOthers = said.length === 0 && logged.length === 0 && app.outputs.length > 0;
  const isAlone = said.length <= 1 && logsAgree && hasGrounds && !declaresOthers;
  if (isAlone && !isBarred(app, scene) && !aclsShowAnother(app, scene))
    return { suspects: [chief], certain: true };
  const permitted = allowed.filter(({ everywhere }) => !everywhere || writers.length === 0);
  return { suspects: distinct([...writers, ...permitted]), certain: false };
}
