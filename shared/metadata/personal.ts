import type { PersonalView } from '../contract/personal.ts';

export interface Ownable {
  id?: string;
  owner: string | null;
  tags?: string[];
}

type Choices = Omit<PersonalView, 'searches'>;

/** Why something is the user's, or null. */
export type Closeness = 'favourite' | 'team' | 'tag' | null;

export const hasChoices = ({ teams, tags, favourites }: Choices): boolean =>
  teams.length + tags.length + favourites.length > 0;

export function closenessIn(view: Choices): (entity: Ownable) => Closeness {
  const folded = (names: string[]) => new Set(names.map((name) => name.toLowerCase()));
  const [teams, tags, favourites] = [folded(view.teams), folded(view.tags), new Set(view.favourites)];
  return ({ id, owner, tags: own = [] }) => {
    if (id !== undefined && favourites.has(id)) return 'favourite';
    if (owner !== null && teams.has(owner.toLowerCase())) return 'team';
    return own.some((tag) => tags.has(tag.toLowerCase())) ? 'tag' : null;
  };
}

/** Favourites, then the rest of the user's, then all others, each in the order given. */
export function mineFirst<Row extends Ownable>(view: Choices, rows: Row[]): Row[] {
  const closeness = closenessIn(view);
  const {
    favourite = [],
    mine = [],
    other = [],
  } = Object.groupBy(rows, (row) => {
    const why = closeness(row);
    return why === 'favourite' ? why : why ? 'mine' : 'other';
  });
  return [...favourite, ...mine, ...other];
}
