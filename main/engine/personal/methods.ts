import type { personalMethods } from '../../../shared/contract/personal.ts';
import { fail } from '../../../shared/problem.ts';
import type { Capability } from '../capability.ts';
import { resolveEntity } from '../catalog/entities.ts';
import { loadView, ownEntities } from './view.ts';

export const personalCapability: Capability<typeof personalMethods> = (context) => {
  const { store } = context;
  const changing = (work: () => void) => store.transaction(() => (work(), loadView(store)));

  function choose(kind: string, names: string[] | undefined): void {
    if (!names) return;
    store.run('DELETE FROM own_choices WHERE kind = @kind', { kind });
    for (const name of new Map(names.map((each) => [each.toLowerCase(), each])).values())
      store.run('INSERT INTO own_choices VALUES (@kind, @name)', { kind, name });
  }

  return {
    methods: {
      'personal.get': () => loadView(store),
      'personal.entities': ({ cluster, favouritesOnly }) => ownEntities(context, cluster, favouritesOnly),
      'personal.choose': ({ teams, tags }) =>
        changing(() => {
          choose('team', teams);
          choose('tag', tags);
        }),
      'personal.star': ({ starred, ...ref }) =>
        changing(() => {
          const { id, connection } = resolveEntity(context, ref);
          if (starred)
            store.run('INSERT OR REPLACE INTO favourites VALUES (@id, @key)', { id, key: connection.key });
          else store.run('DELETE FROM favourites WHERE subject = @id', { id });
        }),
      'personal.saveSearch': ({ name, search, replace }) =>
        changing(() => {
          const saved = store.run(
            `INSERT INTO saved_searches VALUES (@name, @search)
             ON CONFLICT DO UPDATE SET search = @search WHERE @replace OR search = @search`,
            { name, search: JSON.stringify(search), replace: Number(replace) },
          );
          if (saved === 0)
            fail(
              'search-exists',
              `Another search is saved as "${name}".`,
              'Choose another name, or replace it.',
            );
        }),
      'personal.removeSearch': ({ name }) =>
        changing(() => {
          if (store.run('DELETE FROM saved_searches WHERE name = @name', { name }) === 0)
            fail('not-found', `There is no saved search "${name}".`, 'Home lists them.');
        }),
    },
  };
};
