// Who asks, and which of a policy's users, groups and roles that is.
import type { Snapshot } from '../snapshot.ts';
import type { Item } from '../wire.ts';
import { CURRENT_USER } from './match.ts';
import { anyOf, type Truth } from './truth.ts';

export const PUBLIC = 'public';
/** The name of someone whom no policy names. */
export const STRANGER = '\0';

export interface Caller {
  user: string;
  /** Null if they are not known. */
  groups: string[] | null;
  /** Beyond those that it has as a user or through a group. */
  roles?: string[];
}

export type Named = Pick<Item, 'users' | 'groups' | 'roles'>;

export const namesEveryone = ({ users, groups }: Named): boolean =>
  groups.includes(PUBLIC) || users.includes(CURRENT_USER);

export class Memberships {
  readonly #roles: Map<string, Named> | null;
  readonly #flattened = new Map<string, Named>();

  constructor({ roles }: Pick<Snapshot, 'roles'>) {
    const names = (members: { name: string }[]) => members.map(({ name }) => name);
    this.#roles =
      roles &&
      new Map(
        roles.map((role) => [
          role.name,
          { users: names(role.users), groups: names(role.groups), roles: names(role.roles) },
        ]),
      );
  }

  /** Its own members and those of the roles within it, which may form a circle. */
  membersOf(role: string): Named {
    const known = this.#flattened.get(role);
    if (known) return known;
    const within = new Set([role]);
    for (const each of within) for (const inner of this.#roles?.get(each)?.roles ?? []) within.add(inner);
    const all = [...within].flatMap((each) => this.#roles?.get(each) ?? []);
    const members = {
      users: all.flatMap(({ users }) => users),
      groups: all.flatMap(({ groups }) => groups),
      roles: [...within],
    };
    this.#flattened.set(role, members);
    return members;
  }

  includes(named: Named, caller: Caller): Truth {
    if (namesEveryone(named) || named.users.includes(caller.user)) return true;
    return anyOf([
      ...named.groups.map((group) => isInGroup(caller, group)),
      ...named.roles.map((role) => this.#hasRole(caller, role)),
    ]);
  }

  #hasRole(caller: Caller, role: string): Truth {
    const { users, groups, roles } = this.membersOf(role);
    if (users.includes(caller.user) || caller.roles?.some((own) => roles.includes(own))) return true;
    if (!this.#roles) return [`The members of the role ${role} have not been read.`];
    return anyOf(groups.map((group) => group === PUBLIC || isInGroup(caller, group)));
  }
}

export const isInGroup = ({ user, groups }: Caller, group: string): Truth =>
  groups?.includes(group) ?? [`Only the brokers know whether ${user} is in the group ${group}.`];
