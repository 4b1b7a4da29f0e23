import { z } from 'zod';
import { Found } from './catalog.ts';
import { AnyCluster, EntityRef, type Method } from './common.ts';

const Names = z.array(z.string().trim().min(1, 'The name is empty').max(200)).max(200);
const Text = z.string().max(10_000);
const SearchName = z.string().trim().min(1, 'A saved search needs a name').max(100);

export const Search = z.discriminatedUnion('in', [
  z.object({ in: z.enum(['topics', 'groups', 'acls', 'quotas']), query: Text }),
  z.object({ in: z.literal('records'), text: Text, where: Text, topics: Text, since: Text }),
]);
export type Search = z.infer<typeof Search>;

export const SavedSearch = z.object({ name: SearchName, search: Search });
export type SavedSearch = z.infer<typeof SavedSearch>;

export const PersonalView = z.object({
  teams: z.array(z.string()),
  tags: z.array(z.string()),
  /** Their ids. */
  favourites: z.array(z.string()),
  searches: z.array(SavedSearch),
});
export type PersonalView = z.infer<typeof PersonalView>;

export const OwnEntity = Found.extend({ favourite: z.boolean() });
export type OwnEntity = z.infer<typeof OwnEntity>;

// None of this is shared: it says nothing about the cluster.
export const personalMethods = {
  'personal.get': { effect: 'read', input: z.object({}), output: PersonalView },
  /** What is left out stays as it is. */
  'personal.choose': {
    effect: 'local-write',
    input: z.object({ teams: Names.optional(), tags: Names.optional() }),
    output: PersonalView,
  },
  'personal.star': {
    effect: 'local-write',
    input: EntityRef.extend({ starred: z.boolean().default(true) }),
    output: PersonalView,
  },
  /** The favourites, and then what the chosen teams own or the chosen tags are on. */
  'personal.entities': {
    effect: 'read',
    input: AnyCluster.extend({ favouritesOnly: z.boolean().default(false) }),
    output: z.array(OwnEntity),
  },
  'personal.saveSearch': {
    effect: 'local-write',
    input: SavedSearch.extend({ replace: z.boolean().default(false) }),
    output: PersonalView,
  },
  'personal.removeSearch': {
    effect: 'local-write',
    input: z.object({ name: SearchName }),
    output: PersonalView,
  },
} as const satisfies Record<string, Method>;
