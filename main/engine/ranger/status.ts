import type { RangerStatus } from '../../../shared/contract/ranger.ts';
import { CUT_LIST, ZONES_UNREAD } from './policy/evaluator.ts';
import type { SavedRanger } from './saved.ts';
import type { Snapshot } from './snapshot.ts';
import type { Item } from './wire.ts';

export const countsOf = (snapshot: Snapshot): RangerStatus['read'] => ({
  service: snapshot.service,
  tagService: snapshot.tagService,
  policies: snapshot.policies.length,
  tagPolicies: snapshot.tagPolicies.length,
  tagged: snapshot.taggings?.length ?? null,
  zones: snapshot.zones?.length ?? null,
  users: snapshot.directory?.users.length ?? null,
  groups: snapshot.directory?.groups.length ?? null,
  roles: snapshot.roles?.length ?? null,
});

export const trustsGroups = ({ options, snapshot }: SavedRanger): boolean =>
  Boolean(snapshot?.directory) && (options.groupsFrom === 'ranger' || snapshot?.usesOwnGroups === true);

/** What was not read, as far as the policies rest on it. */
export function unreadParts({ snapshot, origin }: SavedRanger): string[] {
  if (!snapshot) return [];
  const cure = (file: string, login: string) =>
    origin === 'files' ? `Import the plugin's ${file} file too.` : `That takes ${login} login.`;
  return [
    snapshot.isCut && CUT_LIST,
    !snapshot.isCut && !snapshot.zones && ZONES_UNREAD,
    !snapshot.taggings &&
      snapshot.tagPolicies.length > 0 &&
      `Ranger's tags have not been read, so it is not known where its tag policies apply. ${cure('tag', "an admin's")}`,
    !snapshot.roles &&
      itemsOf(snapshot).some(({ roles }) => roles.length > 0) &&
      `The members of Ranger's roles have not been read. ${cure('roles', "an admin's")}`,
  ].filter((gap) => gap !== false);
}

const itemsOf = ({ policies, tagPolicies }: Snapshot): Item[] =>
  [...policies, ...tagPolicies].flatMap((policy) => [
    ...policy.policyItems,
    ...policy.denyPolicyItems,
    ...policy.allowExceptions,
    ...policy.denyExceptions,
  ]);

export function gapsOf(ranger: SavedRanger): string[] {
  const { snapshot } = ranger;
  const named = snapshot ? itemsOf(snapshot) : [];
  const needsGroups =
    !trustsGroups(ranger) &&
    (named.some(({ groups }) => groups.some((group) => group !== 'public')) ||
      (snapshot?.roles ?? []).some(({ groups }) => groups.length > 0));
  const ofGroups = snapshot?.directory
    ? "The brokers work out each user's groups themselves. Lists of readers go by Ranger's own groups, and a check that rests on a group is unknown."
    : "Ranger's users have not been read, so a group's members are unknown.";
  return [...unreadParts(ranger), ...(needsGroups ? [ofGroups] : [])];
}

export const statusOf = (cluster: string, ranger: SavedRanger, doubts: string[]): RangerStatus => ({
  cluster,
  name: ranger.name,
  origin: ranger.origin,
  options: ranger.options,
  readAt: ranger.readAt,
  problem: ranger.problem,
  read: ranger.snapshot && countsOf(ranger.snapshot),
  gaps: gapsOf(ranger),
  doubts,
});
