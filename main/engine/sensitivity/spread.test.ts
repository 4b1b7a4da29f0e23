import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { cross, type FieldEdge, type Link } from './cross.ts';
import { isInside, joinId } from './paths.ts';
import { spread, type Carrier, type Network, type Place, type Relay } from './spread.ts';

const SEEDED = { seed: 20261229, numRuns: 400 };
const DATASETS = ['p', 'q', 'r', 's', 't'];
const LEAVES = ['a.x', 'a.y', 'b.x', 'b.y'];
const PATHS = ['a', 'b', ...LEAVES];

const link = (from: string, to: string, more: Partial<Link> = {}): Link => ({
  from,
  to,
  via: null,
  grade: 'declared',
  source: 'test',
  others: 'same',
  edges: [],
  dropped: [],
  only: null,
  fromRoot: '',
  toRoots: [''],
  flatten: null,
  unknown: null,
  spell: (path) => path,
  ...more,
});
const edge = (from: string, to: string, more: Partial<FieldEdge> = {}): FieldEdge => ({
  from,
  to,
  grade: 'declared',
  stop: null,
  conditional: false,
  ...more,
});
const rowKey = (columns: string[] | null, altered = false) => ({ root: 'key', columns, altered });

type App = { inputs: string[]; outputs: string[] };

function networkOf(links: Link[], apps: App[] = []): Network {
  const entries = apps.flatMap(({ inputs, outputs }, at) => {
    const relay: Relay = {
      via: `app${at}`,
      outputs: outputs.map((to) => ({ to, grade: 'declared', source: 'test' })),
    };
    return inputs.map((from) => ({ from, relay, grade: 'observed' as const, joins: () => true }));
  });
  return { links: Map.groupBy(links, ({ from }) => from), relays: Map.groupBy(entries, ({ from }) => from) };
}

const all = ({ carriers }: ReturnType<typeof spread>): Carrier[] => [...carriers.values()].flat();

const anyDataset = fc.constantFrom(...DATASETS);
const anyPlace = (paths: string[]) => fc.record({ dataset: anyDataset, path: fc.constantFrom(...paths) });
const anyEdge = fc
  .tuple(
    fc.oneof(
      ...[LEAVES, ['a', 'b']].map((paths) => fc.tuple(fc.constantFrom(...paths), fc.constantFrom(...paths))),
    ),
    fc.constantFrom(null, null, 'masked' as const, 'indirect' as const),
    fc.constantFrom(false, false, false, true),
  )
  .map(([[from, to], stop, conditional]) => edge(from, to, { stop, conditional }));
const anyLink = fc
  .tuple(
    anyDataset,
    anyDataset,
    fc.record({
      others: fc.constantFrom('same' as const, 'same' as const, 'listed' as const, 'unknown' as const),
      edges: fc.array(anyEdge, { maxLength: 3 }),
      dropped: fc.subarray(PATHS, { maxLength: 2 }),
      only: fc.option(fc.subarray(PATHS), { freq: 2 }),
    }),
  )
  .map(([from, to, more]) => link(from, to, more));
const anyLinks = fc.array(anyLink, { maxLength: 10, size: 'max' });
const anyApps = fc.array(fc.record({ inputs: fc.subarray(DATASETS), outputs: fc.subarray(DATASETS) }), {
  maxLength: 2,
});

/** Applies every link to every place until nothing changes. A place's value is its certainty and then its distance. */
function naive(links: Link[], apps: App[], seeds: Place[], isStopped: (place: Place) => boolean) {
  const known = new Map(seeds.map((place) => [joinId(place), { ...place, certain: true, hops: 0 }]));
  for (let before = ''; before !== (before = JSON.stringify([...known]));) {
    for (const from of [...known.values()]) {
      const next = [
        ...links
          .filter((each) => each.from === from.dataset)
          .flatMap((each) =>
            cross(each, from.path).flatMap(({ path, stop, doubt }) =>
              stop ? [] : { dataset: each.to, path, certain: from.certain && !doubt },
            ),
          ),
        ...apps
          .flatMap(({ inputs, outputs }) => (inputs.includes(from.dataset) ? outputs : []))
          .flatMap((dataset) => (dataset === from.dataset ? [] : { dataset, path: '', certain: false })),
      ];
      for (const place of next.filter((each) => !isStopped(each))) {
        const old = known.get(joinId(place));
        if (!old || (place.certain && (!old.certain || old.hops > from.hops + 1)))
          known.set(joinId(place), { ...place, hops: from.hops + 1 });
      }
    }
  }
  return known;
}

test('it finds what a naive fixed point finds, in any order and through cycles, by the shortest certain way', async () => {
  const anyPlaces = (most: number) => fc.array(anyPlace(['', ...PATHS]), { maxLength: most });
  await fc.assert(
    fc.property(anyLinks, anyApps, anyPlaces(3), anyPlaces(2), (links, apps, seeds, stops) => {
      const isStopped = ({ dataset, path }: Place) =>
        stops.some((stop) => stop.dataset === dataset && isInside(path, stop.path));
      const hopsTo = ({ step }: Carrier): number => (step ? hopsTo(step.from) + 1 : 0);
      const expected = [...naive(links, apps, seeds, isStopped)].map(
        ([id, { certain, hops }]) => `${id} ${certain ? hops : '?'}`,
      );
      for (const order of [links, links.toReversed()]) {
        const found = spread(networkOf(order, apps), seeds, {
          stopAt: (place) => (isStopped(place) ? 'said' : null),
        });
        expect(
          all(found)
            .map((each) => `${joinId(each)} ${each.certain ? hopsTo(each) : '?'}`)
            .sort(),
        ).toEqual(expected.toSorted());
      }
    }),
    SEEDED,
  );
});

/** Where a link may put one leaf's value, or surely does, worked out on records and not on paths. */
function carry({ others, edges, dropped, only }: Link, leaf: string, surely: boolean): string[] {
  const holds = (path: string) => leaf === path || leaf.startsWith(`${path}.`);
  const own = edges
    .filter(({ from }) => holds(from))
    .map((each) => ({ ...each, at: each.to + leaf.slice(each.from.length) }));
  if (own.length > 0) {
    const masked = own.filter(({ stop, conditional }) => stop === 'masked' && !conditional);
    return own
      .filter(({ stop, conditional }) => (conditional ? !surely : !stop))
      .filter((each) => !masked.some(({ at, from }) => at === each.at && from.length > each.from.length))
      .map(({ at }) => at);
  }
  if (others === 'listed' || dropped.some(holds) || only?.some(holds) === false) return [];
  return others === 'same' ? [leaf] : surely ? [] : LEAVES;
}

function simulate(links: Link[], seeds: Place[], surely: boolean): Place[] {
  const tainted = new Map(
    seeds.flatMap(({ dataset, path }) =>
      LEAVES.filter((leaf) => leaf.startsWith(path)).map(
        (leaf) => [`${dataset}#${leaf}`, { dataset, path: leaf }] as const,
      ),
    ),
  );
  for (const { dataset, path } of tainted.values())
    for (const each of links.filter(({ from }) => from === dataset))
      for (const leaf of carry(each, path, surely))
        tainted.set(`${each.to}#${leaf}`, { dataset: each.to, path: leaf });
  return [...tainted.values()];
}

test('no value that could arrive is missed, and a tagged field that is called certain does arrive', async () => {
  const covers = (carrier: Place, place: Place) =>
    carrier.dataset === place.dataset && isInside(place.path, carrier.path);
  await fc.assert(
    fc.property(anyLinks, fc.array(anyPlace(PATHS), { minLength: 1, maxLength: 3 }), (links, seeds) => {
      const found = all(spread(networkOf(links), seeds));
      const sure = simulate(links, seeds, true);
      const certain = found.filter((each) => each.certain);
      expect(certain.filter((carrier) => !sure.some((place) => covers(carrier, place)))).toEqual([]);
      expect(
        simulate(links, seeds, false).filter((place) => !found.some((carrier) => covers(carrier, place))),
      ).toEqual([]);
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test.each<[string, Partial<Link>, string, string[]]>([
  ['a sink takes the value', { fromRoot: 'value' }, 'value.email', ['email']],
  [
    'a list stays a list',
    { edges: [edge('value.items', 'value.rows')] },
    'value.items[].sku',
    ['value.rows[].sku'],
  ],
  ['a key may end up anywhere in a row', { fromRoot: 'value' }, 'key.email', ['?']],
  ['unless only the value passes', { fromRoot: 'value', only: ['value'] }, 'key.email', ['dropped']],
  [
    'an envelope has it twice',
    { toRoots: ['value.before', 'value.after'] },
    'email',
    ['value.before.email', 'value.after.email'],
  ],
  ['flattening joins the names', { fromRoot: 'value', flatten: '_' }, 'value.address.city', ['address_city']],
  [
    'and leaves the side alone',
    { to: 'kafka://c/topic/t', flatten: '_' },
    'value.address.city',
    ['value.address_city'],
  ],
  ['a parent covers a renamed child', { edges: [edge('a.x', 'mail')] }, 'a', ['mail', 'a?']],
  ['a mask on a parent covers its child', { edges: [edge('a', 'a', { stop: 'masked' })] }, 'a.x', ['masked']],
  [
    'a column made from the whole value may have it',
    { others: 'listed', edges: [edge('value', 'total')] },
    'value.email',
    ['total?'],
  ],
  ['a longer name is another field', { dropped: ['mail'] }, 'mailbox', ['mailbox']],
  [
    'a mask under a predicate is no stop',
    { edges: [edge('a', 'a', { stop: 'masked', conditional: true })] },
    'a',
    ['a?'],
  ],
  [
    'a guess from samples is possible',
    { others: 'unknown', edges: [edge('a', 'b', { grade: 'inferred' })] },
    'a',
    ['b?'],
  ],
  [
    'a masked key column is in the key',
    { edges: [edge('a', 'a', { stop: 'masked' })], key: rowKey(['a']) },
    'a',
    ['key.a', 'masked'],
  ],
  ['and so is an excluded one', { dropped: ['a'], key: rowKey(['a']) }, 'a', ['key.a']],
  ['another column is not', { dropped: ['a'], key: rowKey(['id']) }, 'a', ['dropped']],
  ['but may be, if the key is not known', { dropped: ['a'], key: rowKey(null) }, 'a', ['key.a?']],
  ['or is transformed', { dropped: ['a'], key: rowKey(['a'], true) }, 'a', ['key?']],
  ['a column that the table lacks is possible', { spell: () => null }, 'a', ['?']],
  ['a tag on the whole survives a mirror', {}, '', ['']],
  ['but is only possible past a mask', { edges: [edge('a', 'a', { stop: 'masked' })] }, '', ['?']],
])('%s', (_name, more, path, expected) => {
  expect(
    cross(link('from', 'to', more), path).map((each) => each.stop ?? each.path + (each.doubt ? '?' : '')),
  ).toEqual(expected);
});

test('a cycle that nests the field deeper each time ends', () => {
  const links = [
    link('table', 'topic', { toRoots: ['value.before', 'value.after'] }),
    link('topic', 'table', { fromRoot: 'value' }),
  ];
  const found = all(spread(networkOf(links), [{ dataset: 'table', path: 'email' }]));
  expect(found.filter(({ certain }) => certain).map(joinId)).toContain('topic#value.after.email');
  expect(found.filter(({ certain }) => !certain).map(joinId)).toEqual(['table', 'topic']);
  expect(found.length).toBeLessThan(20);
});

test('10,000 topics in a chain, all read and written by one application, take a step each and not one a pair', () => {
  const names = Array.from({ length: 10_000 }, (_, at) => `t${at}`);
  const links = names.slice(1).map((name, at) => link(`t${at}`, name));
  const found = all(
    spread(networkOf(links, [{ inputs: names, outputs: names }]), [{ dataset: 't0', path: 'a' }]),
  );
  expect(found.filter(({ certain }) => certain)).toHaveLength(10_000);
  expect(found.flatMap(({ arrivals }) => arrivals).length).toBeLessThan(30_000);
});

test('a column is not dropped from a view that shows a column generated from it', () => {
  const links = [
    link('table', 'table', { others: 'unsaid', edges: [edge('email', 'lower')] }),
    link('table', 'view', { others: 'listed', edges: [edge('lower', 'x')] }),
  ];
  const found = spread(networkOf(links), [{ dataset: 'table', path: 'email' }]);
  expect([all(found).map(joinId), found.halts]).toEqual([['table#email', 'table#lower', 'view#x'], []]);
});

test('what a table gives its partition does not come back to it', () => {
  const links = [
    link('table', 'part', { source: 'store/db' }),
    link('part', 'table', { source: 'store/db' }),
  ];
  const found = all(spread(networkOf(links), [{ dataset: 'table', path: 'email' }]));
  expect(found.map((each) => [joinId(each), each.arrivals.length])).toEqual([
    ['table#email', 0],
    ['part#email', 1],
  ]);
});
