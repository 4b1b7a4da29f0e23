// The lineage that may leave: current, observed or declared, and not learned from OpenLineage.
import type { App } from '../../../../../shared/contract/apps.ts';
import type { Edge, Evidence, Grade } from '../../../../../shared/contract/lineage.ts';
import { directFeeds } from '../../../lineage/flow.ts';
import type { Landscape } from '../../../lineage/landscape.ts';
import { entityOf } from '../../filter.ts';
import { columnOf, type Namer } from './names.ts';
import { isOpenLineageSource, type Name } from './spec.ts';

export interface Job {
  /** The entity that it stands for. */
  subject: string;
  name: Name;
  /** Datasets' ids. */
  inputs: string[];
  outputs: string[];
  type: string | null;
}

export interface Graph {
  jobs: Job[];
  /** The column lineage facet of each dataset that has one. */
  columns: Map<string, object>;
}

const isField = (id: string) => id.includes('#');
const isFirm = (grade: Grade) => grade === 'observed' || grade === 'declared';

const firmEvidence = ({ evidence }: Edge): Evidence | undefined =>
  evidence.find(({ current, grade, source }) => current && isFirm(grade) && !isOpenLineageSource(source));

const standsAlone = ({ registered, grade, sources }: App) =>
  registered || (isFirm(grade) && !sources.some(isOpenLineageSource));

function columnLineage(edges: Edge[], names: Namer): object {
  const inputOf = (edge: Edge) => {
    const { masked, indirect } = firmEvidence(edge)?.detail ?? {};
    const transformations = [{ type: indirect ? 'INDIRECT' : 'DIRECT', ...(masked && { masking: true }) }];
    return { ...names.dataset(entityOf(edge.from)), field: columnOf(edge.from), transformations };
  };
  const byColumn = Map.groupBy(edges, ({ to }) => columnOf(to));
  return {
    fields: Object.fromEntries([...byColumn].map(([name, own]) => [name, { inputFields: own.map(inputOf) }])),
  };
}

/** `leaves` tells whether an entity or a field may be named to the receiver. */
export function exportedGraph(landscape: Landscape, names: Namer, leaves: (id: string) => boolean): Graph {
  const isDataset = (id: string) => names.dataset(entityOf(id)) !== null && leaves(id);
  const inOrder = (edges: Edge[]) =>
    edges.filter(firmEvidence).sort((a, b) => (`${a.to} ${a.from}` < `${b.to} ${b.from}` ? -1 : 1));
  const uses = inOrder(landscape.uses).filter(({ relation, from, to }) =>
    relation === 'writes' ? isDataset(to) : relation === 'reads' && isDataset(from),
  );
  const byActor = Map.groupBy(uses, ({ relation, from, to }) => (relation === 'writes' ? from : to));
  const actors = new Set([
    ...byActor.keys(),
    ...[...landscape.apps.values()].filter(standsAlone).map(({ id }) => id),
  ]);
  const jobs = [...actors].filter(leaves).map((subject): Job => {
    const { reads = [], writes = [] } = Object.groupBy(byActor.get(subject) ?? [], (edge) => edge.relation);
    return {
      subject,
      name: names.job(subject),
      inputs: [...new Set(reads.map(({ from }) => entityOf(from)))],
      outputs: [...new Set(writes.map(({ to }) => entityOf(to)))],
      type: landscape.apps.get(subject)?.type ?? null,
    };
  });

  const between = (edges: Edge[]) =>
    inOrder(edges).filter(({ from, to }) => isDataset(from) && isDataset(to));
  // OpenLineage joins two datasets only through a job.
  const direct = between(directFeeds(landscape, uses)).filter(({ to }) => !isField(to));
  for (const [subject, edges] of Map.groupBy(direct, ({ to }) => to)) {
    const { namespace = '', name = '' } = names.dataset(subject) ?? {};
    const inputs = edges.map(({ from }) => from);
    jobs.push({
      subject,
      name: { namespace, name: `feeds:${name}` },
      inputs,
      outputs: [subject],
      type: null,
    });
  }
  const traced = between([...landscape.feeds.values()].filter(({ from, to }) => [from, to].every(isField)));
  const byDataset = Map.groupBy(traced, ({ to }) => entityOf(to));
  return { jobs, columns: new Map([...byDataset].map(([id, edges]) => [id, columnLineage(edges, names)])) };
}
