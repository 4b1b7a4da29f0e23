import type { App } from '../../../shared/contract/apps.ts';
import { parseId } from '../../../shared/ids.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { isCurrent, loadLandscape } from '../lineage/landscape.ts';

/** The application with what its groups and principals were seen to read and write, as the graph shows it. */
export function withAllDatasets(context: Context, members: Connection[], app: App): App {
  const uses = loadLandscape(context, members).uses.filter(isCurrent);
  const datasets = (own: 'from' | 'to', other: 'from' | 'to') =>
    uses
      .flatMap((edge) => {
        const { kind, name } = (edge[own] === app.id && parseId(edge[other])) || {};
        return kind && name
          ? { id: edge[other], kind, name, grade: edge.grade, evidence: edge.evidence }
          : [];
      })
      .sort((a, b) => a.name.localeCompare(b.name));
  return { ...app, inputs: datasets('to', 'from'), outputs: datasets('from', 'to') };
}
