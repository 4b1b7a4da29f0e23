// Who may SELECT, by PostgreSQL's rules.
import type { StoreReader } from '../../../../shared/contract/stores.ts';

export const PUBLIC = 'public';
const READ_ALL = 'pg_read_all_data';

export interface Role {
  name: string;
  canLogin: boolean;
  superuser: boolean;
  bypassesRowSecurity: boolean;
  /** The database's ACL names it. */
  connect: boolean;
  memberOf: { role: string; inherit: boolean; set: boolean }[];
}

/** The lists name the grantees, among which may be `public`. */
export interface Grants {
  owner: string;
  select: string[];
  /** Of the schema. */
  usage: string[];
  /** Each column that has a grant of its own, by its path. */
  columns: [path: string, grantees: string[]][];
  rowSecurity: 'off' | 'on' | 'forced';
}

/** A role as which a session can act, with all whose privileges it then has. */
interface Identity {
  role: Role;
  holds: Set<string>;
}

type Right = Pick<StoreReader, 'via' | 'columns' | 'rowsFiltered' | 'lacks'> & { holder: string };

function rightOf({ role, holds }: Identity, grants: Grants): Right | null {
  if (role.superuser)
    return { via: 'superuser', holder: role.name, columns: null, rowsFiltered: false, lacks: null };
  const held = (grantees: string[]) => [...holds].find((each) => grantees.includes(each));
  const columns = grants.columns.filter(([, grantees]) => held(grantees));
  const whole = held([...grants.select, READ_ALL]);
  // An owner who has revoked its own right can grant it again.
  const holder = holds.has(grants.owner)
    ? grants.owner
    : (whole ?? held(columns.flatMap(([, each]) => each)));
  if (holder === undefined) return null;
  const isOwner = holder === grants.owner;
  const broad = holder === PUBLIC ? 'public' : holder === READ_ALL ? 'read-all' : 'grant';
  const isExempt = role.bypassesRowSecurity || (isOwner && grants.rowSecurity === 'on');
  return {
    via: isOwner ? 'owner' : whole ? broad : 'column-grant',
    holder,
    columns: isOwner || whole ? null : columns.map(([path]) => path),
    rowsFiltered: grants.rowSecurity !== 'off' && !isExempt,
    lacks: held([...grants.usage, READ_ALL, 'pg_write_all_data']) ? null : 'USAGE',
  };
}

const breadthOf = ({ lacks, columns, rowsFiltered }: Right) =>
  (lacks ? 0 : 4) + (columns ? 0 : 2) + (rowsFiltered ? 0 : 1);

/** Works out the memberships once, and then answers for any table. `roles` includes `public`. */
export function readerFinder(roles: Role[]): (grants: Grants, path?: string | null) => StoreReader[] {
  const byName = new Map(roles.map((role) => [role.name, role]));
  function closure(name: string, by: 'inherit' | 'set'): Set<string> {
    const reached = new Set([name]);
    for (const each of reached)
      for (const link of byName.get(each)?.memberOf ?? []) if (link[by]) reached.add(link.role);
    return reached;
  }
  const identities = new Map(
    roles.map((role): [string, Identity] => [
      role.name,
      { role, holds: closure(role.name, 'inherit').add(PUBLIC) },
    ]),
  );
  const people = [...identities.values()]
    .filter(({ role }) => !role.name.startsWith('pg_'))
    .map(({ role, holds }) => ({
      role,
      mayConnect: !role.canLogin || role.superuser || [...holds].some((each) => byName.get(each)?.connect),
      actsAs: [...closure(role.name, 'set')].flatMap((each) => identities.get(each) ?? []),
    }));

  return (all, path = null) => {
    const grants = path === null ? all : { ...all, columns: all.columns.filter(([each]) => each === path) };
    return people.flatMap(({ role, mayConnect, actsAs }): StoreReader[] => {
      const rights = actsAs.flatMap((identity) => {
        const right = rightOf(identity, grants);
        return right ? [{ ...right, needsSetRole: identity.role !== role }] : [];
      });
      const [best] = rights.toSorted((a, b) => breadthOf(b) - breadthOf(a));
      if (!best) return [];
      const { holder, columns, lacks, ...right } = best;
      const usable = rights.filter((each) => each.lacks === lacks);
      return [
        {
          role: role.name,
          canLogin: role.canLogin,
          ...right,
          through: holder === role.name ? null : holder,
          columns: columns && [...new Set(usable.flatMap((each) => each.columns ?? []))],
          lacks: lacks ?? (mayConnect ? null : 'CONNECT'),
        },
      ];
    });
  };
}
