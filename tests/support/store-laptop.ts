import type { Input } from '../../shared/contract/index.ts';
import { nameInStore } from '../../shared/store-ids.ts';
import { evidenceOf } from './evidence.ts';
import { openLaptop } from './laptop.ts';
import { recordCluster } from './recorded-cluster.ts';

/** A laptop with a recorded cluster and one real store beside it, whose catalog it has tried to read. */
export async function laptopWithStore(settings: Input<'stores.add'>) {
  const laptop = openLaptop();
  const { call } = laptop;
  await recordCluster(laptop, 'test', { topics: { customers: {} } });
  await call('stores.add', settings);
  const refresh = () => call('stores.test', { name: settings.name });
  return {
    ...laptop,
    refresh,
    first: await refresh(),
    detail: async (entity: string) => (await call('datasets.get', { entity }))!,
    set: (entity: string, field: string, value: string | boolean) =>
      call('metadata.edit', { targets: [{ entity }], changes: [{ field, value }] }),
    search: async (query: string) =>
      (await call('catalog.search', { query })).map(
        ({ id, name, visible }) => (nameInStore(id) ?? name) + (visible ? '' : ' (gone)'),
      ),
    /** The current `feeds` edges, by their names within the store. */
    feeds() {
      const short = (id: string) => nameInStore(id)!.replace(/^\w+\/(public\.)?/, '');
      return evidenceOf(laptop)
        .facts({ fieldPrefix: 'edge:feeds:' })
        .filter(({ value }) => value)
        .map(({ subject, field, evidence }) => ({
          from: short(subject),
          to: short(field.slice('edge:feeds:'.length)),
          detail: evidence[0]?.detail,
        }));
    },
  };
}
