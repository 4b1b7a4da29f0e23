// The landscape's edges, as the links that a tag can follow.
import type { Edge, Evidence, EvidenceDetail } from '../../../shared/contract/lineage.ts';
import { flowOf, mappedBy } from '../lineage/flow.ts';
import { isCurrent, pairKey, type Landscape } from '../lineage/landscape.ts';
import type { FieldEdge, Link, RecordKey } from './cross.ts';
import { splitId } from './paths.ts';
import { isTopic, isWithinStore } from './places.ts';
import type { Network } from './spread.ts';
import type { StoreFacts } from './store-facts.ts';

const MAX_ROOTS = 4;

// A detail may come from the governance topic, and so be of any type.
const textOf = (detail: EvidenceDetail | undefined, key: string) => {
  const value = detail?.[key];
  return typeof value === 'string' ? value : null;
};
const listOf = (detail: EvidenceDetail | undefined, key: string) =>
  textOf(detail, key)?.split(',').filter(Boolean) ?? null;
const viaOf = ({ detail }: Evidence) => textOf(detail, 'via');
const othersOf = ({ detail }: Evidence) =>
  (['same', 'listed'] as const).find((each) => each === detail?.fields);
const datasetOf = (id: string) => splitId(id).dataset;

/** What names no application speaks for every one. */
const evidenceFor = (via: string | null, { evidence }: Edge) =>
  evidence.filter((each) => each.current && (viaOf(each) ?? via) === via);

function toFieldEdge(edge: Edge, evidence: Evidence[]): FieldEdge | [] {
  const has = (flag: string) => evidence.some(({ detail }) => detail?.[flag] === true);
  if (!evidence[0]) return [];
  return {
    from: splitId(edge.from).path,
    to: splitId(edge.to).path,
    grade: evidence[0].grade,
    stop: has('masked') ? 'masked' : evidence.every(({ detail }) => detail?.indirect) ? 'indirect' : null,
    conditional: has('conditional'),
  };
}

function keyOf(detail: EvidenceDetail | undefined, table: string, stores: StoreFacts): RecordKey | undefined {
  const [root, chosen] = [textOf(detail, 'keyRoot'), listOf(detail, 'keyFields')];
  if (root === null) return undefined;
  const primary = stores.catalogued
    .get(table)
    ?.fields.flatMap(({ path, primaryKey }) => (primaryKey ? path : []));
  // Without a primary key, a unique index may serve.
  const columns = chosen?.map((name) => stores.spellerOf(table)(name) ?? name) ?? primary;
  const isKnown = columns !== undefined && columns.length > 0 && !columns.includes('*');
  return { root, columns: isKnown ? columns : null, altered: detail?.keyAltered === true };
}

/** One link for each application that joins two datasets. */
function linksOf(pair: Edge[], stores: StoreFacts): Link[] {
  const { whole = [], fields = [] } = Object.groupBy(pair, ({ from }) =>
    from.includes('#') ? 'fields' : 'whole',
  );
  const vias = new Set(
    pair.flatMap(({ evidence }) => evidence.flatMap((each) => (each.current && viaOf(each)) || [])),
  );
  return (vias.size > 0 ? [...vias] : [null]).flatMap((via): Link | [] => {
    const said = whole.flatMap((edge) => evidenceFor(via, edge));
    const mapping = said.find(othersOf);
    const best = mapping ?? said[0] ?? fields.flatMap((edge) => evidenceFor(via, edge))[0];
    if (!best || !pair[0]) return [];
    const [from, to] = [datasetOf(pair[0].from), datasetOf(pair[0].to)];
    const detail = said.length > 0 ? best.detail : undefined;
    // Samples add nothing to a config that says what happens to every field.
    const counts = ({ grade }: Evidence) => !mapping || mapping.grade === 'inferred' || grade !== 'inferred';
    const [fromRoot, toRoots] = [textOf(detail, 'fromRoot'), listOf(detail, 'toRoot')?.slice(0, MAX_ROOTS)];
    const asItIs = isTopic(from) && isTopic(to) && fromRoot === null && !toRoots;
    const rootOf = (id: string) => (isTopic(id) && !asItIs ? 'value' : '');
    return {
      from,
      to,
      via,
      grade: best.grade,
      source: best.source,
      others: (mapping && othersOf(mapping)) ?? (said.length > 0 ? 'unknown' : 'unsaid'),
      edges: fields.flatMap((edge) => toFieldEdge(edge, evidenceFor(via, edge).filter(counts))),
      dropped: listOf(detail, 'dropped') ?? [],
      only: listOf(detail, 'only'),
      fromRoot: fromRoot ?? rootOf(from),
      toRoots: toRoots?.length ? toRoots : [rootOf(to)],
      flatten: textOf(detail, 'flatten'),
      unknown: textOf(detail, 'unknown'),
      key: keyOf(detail, from, stores),
      spell: stores.spellerOf(to),
    };
  });
}

function relaysOf(landscape: Landscape): Network['relays'] {
  const uses = landscape.uses.filter(isCurrent);
  const sourcesOf = (edge: Edge) => mappedBy(edge).map(({ source }) => source);
  const writes = Map.groupBy(
    uses.filter(({ relation }) => relation === 'writes'),
    ({ from }) => from,
  );
  // Outputs are grouped by the sources that list their inputs, so a mirror of 10,000 topics is ruled out at once.
  const relays = new Map(
    [...writes].map(([via, outputs]) => [
      via,
      [...Map.groupBy(outputs, (edge) => sourcesOf(edge).join()).values()].map((edges) => ({
        via,
        listedBy: edges[0] ? sourcesOf(edges[0]) : [],
        edges: new Map(edges.map((edge) => [edge.to, edge])),
        outputs: edges.map(({ to, grade, evidence }) => ({ to, grade, source: evidence[0]?.source ?? '' })),
      })),
    ]),
  );
  const entries = uses
    .filter(({ relation }) => relation === 'reads')
    .flatMap((input) =>
      (relays.get(input.to) ?? [])
        .filter(({ listedBy }) => !sourcesOf(input).some((source) => listedBy.includes(source)))
        .map((relay) => ({
          from: input.from,
          relay,
          grade: input.grade,
          joins(to: string) {
            const output = relay.edges.get(to);
            return output !== undefined && flowOf(landscape, input, output).state === 'possible';
          },
        })),
    );
  return Map.groupBy(entries, ({ from }) => from);
}

export function networkOf(landscape: Landscape, stores: StoreFacts): Network {
  const pairs = Map.groupBy([...landscape.feeds.values()].filter(isCurrent), ({ from, to }) =>
    pairKey(datasetOf(from), datasetOf(to)),
  );
  const links = [...pairs].flatMap(([key, pair]) =>
    landscape.decided.get(key) === false ? [] : linksOf(pair, stores),
  );
  // A table shows what is written straight into one of its partitions.
  const upwards = links
    .filter(
      ({ to, via, others }) => !via && others === 'same' && stores.catalogued.get(to)?.type === 'partition',
    )
    .filter(isWithinStore)
    .map((link) => ({ ...link, from: link.to, to: link.from, spell: stores.spellerOf(link.from) }));
  return { links: Map.groupBy([...links, ...upwards], ({ from }) => from), relays: relaysOf(landscape) };
}
