// Where an incident shows. It is worked out when asked, so lineage and catalogs that arrive later count too.
import type { Bearing, DataIncident } from '../../../../shared/contract/inbound.ts';
import type { Connection } from '../../clusters/connections.ts';
import type { Context } from '../../context.ts';
import { directFeeds, walk, type Reach } from '../../lineage/flow.ts';
import { keptWithLineage } from '../../lineage/kept.ts';
import { isCurrent, loadLandscape, type Landscape } from '../../lineage/landscape.ts';
import { reachable } from '../../lineage/reach.ts';
import type { Store } from '../../store/store.ts';
import { readReports, type Report } from './reports.ts';
import { tableMatcher } from './tables.ts';

export interface Spread {
  incident: DataIncident;
  /** Its tables, and all that is downstream of them while it is open. */
  reached: Map<string, Bearing>;
}

const catalogued = (store: Store, members: Connection[]): string[] =>
  store
    .all<{ subject: string }>(
      `SELECT d.subject FROM cache_datasets d JOIN stores s ON s.id = d.store
         WHERE s.connection IN (SELECT value FROM json_each(@keys))
       UNION ALL SELECT subject FROM annotations WHERE workspace = @workspace AND cluster_id IS NULL`,
      { keys: JSON.stringify(members.map(({ key }) => key)), workspace: members[0]?.workspace ?? null },
    )
    .map(({ subject }) => subject);

/** A sure route before a possible one, and then the shorter. */
export const nearestFirst = (a: Reach, b: Reach): number =>
  Number(a.possible) - Number(b.possible) || a.distance - b.distance;

function spreader(store: Store, members: Connection[], landscape: Landscape): (report: Report) => Spread {
  const { uses, claimed } = landscape;
  const edges = [...uses, ...claimed, ...directFeeds(landscape, uses)].filter(isCurrent);
  const outgoing = Map.groupBy(edges, ({ from }) => from);
  const match = tableMatcher([...catalogued(store, members), ...edges.flatMap(({ from, to }) => [from, to])]);
  const walked = new Map<string, Map<string, Reach>>();
  function downstreamOf(table: string): Map<string, Reach> {
    const known = walked.get(table);
    if (known) return known;
    // A walk indexes the edges that it is given, so it gets only those that it could take.
    const near = reachable([table], (id) => outgoing.get(id)?.map(({ to }) => to) ?? []);
    const onward = [...near].flatMap((id) => outgoing.get(id) ?? []);
    const found = walk(landscape, onward, table, 'downstream');
    walked.set(table, found);
    return found;
  }
  return (report) => {
    const tables = report.tables.map(match);
    const own = new Set(tables.flatMap(({ entity }) => entity ?? []));
    const reached = new Map([...own].map((table) => [table, { table, distance: 0, possible: false }]));
    for (const table of report.state === 'open' ? own : [])
      for (const [id, reach] of downstreamOf(table)) {
        const before = reached.get(id);
        if (!before || nearestFirst(reach, before) < 0) reached.set(id, { table, ...reach });
      }
    // A claimed group is counted as its application.
    const downstream = [...reached.keys()].filter((id) => !own.has(id) && !landscape.appOf.has(id)).length;
    const cluster = members[0]?.name ?? '';
    return {
      incident: {
        ...report,
        cluster,
        tables,
        downstream: report.state === 'open' && own.size > 0 ? downstream : null,
        bearing: null,
      },
      reached,
    };
  };
}

/** Each entity's page asks, so the walks last as long as the lineage that they were made in. */
const keptSpreader = keptWithLineage<(report: Report) => Spread>();

/** The incidents of these connections' workspaces. With none, no lineage is loaded. */
export function spreadIncidents(
  context: Context,
  connections: Connection[],
  { all, landscape }: { all?: boolean; landscape?: Landscape } = {},
): Spread[] {
  return [...Map.groupBy(connections, ({ workspace }) => workspace)].flatMap(([workspace, chosen]) => {
    const reports = readReports(context.store, workspace, { all });
    if (reports.length === 0) return [];
    const others = context.connections
      .select(undefined)
      .filter((each) => each.workspace === workspace && !chosen.some(({ key }) => key === each.key));
    const members = [...chosen, ...others];
    const isOwnLandscape = landscape && others.length === 0 && chosen.length === connections.length;
    if (isOwnLandscape) return reports.map(spreader(context.store, members, landscape));
    const read = () => spreader(context.store, members, loadLandscape(context, members));
    return reports.map(keptSpreader(context.store, members, read));
  });
}

/** For each entity that an open incident reaches, how near the nearest is. */
export function incidentMarks(context: Context, connections: Connection[], landscape: Landscape) {
  const marks = new Map<string, Reach>();
  for (const { reached } of spreadIncidents(context, connections, { landscape }))
    for (const [id, reach] of reached)
      if (nearestFirst(reach, marks.get(id) ?? reach) <= 0) marks.set(id, reach);
  return (id: string) => {
    const mark = marks.get(id);
    return mark ? (mark.distance === 0 ? 'here' : mark.possible ? 'possible' : 'upstream') : null;
  };
}
