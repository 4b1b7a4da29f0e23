// All edges from all sources, with groups and principals joined to their applications.
import type { App, Claim } from '../../../shared/contract/apps.ts';
import { GRADES, type Edge, type Evidence, type Grade } from '../../../shared/contract/lineage.ts';
import { edgeOf } from '../../../shared/metadata/evidence-fields.ts';
import { parseId } from '../../../shared/ids.ts';
import { claimIndex } from '../apps/claims.ts';
import { loadApps } from '../apps/load.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readFacts } from '../evidence/facts.ts';
import { sharedPrincipals } from '../producers/logs.ts';
import { keptUntilWritten } from '../store/kept.ts';
import { loadEdges } from './graph.ts';

export interface Landscape {
  apps: Map<string, App>;
  /** What actors read and write, ended or not. A claimed actor's edges are its application's. */
  uses: Edge[];
  /** Those edges as their sources gave them. */
  claimed: Edge[];
  /** The application of each claimed group and principal. */
  appOf: Map<string, string>;
  /** From one dataset to another, or one field to another, by `pairKey`. */
  feeds: Map<string, Edge>;
  /** What people said of a pair. */
  decided: Map<string, boolean>;
}

export const pairKey = (from: string, to: string): string => `${from} ${to}`;
export const isCurrent = ({ evidence }: Pick<Edge, 'evidence'>): boolean =>
  evidence.some(({ current }) => current);
export const weaker = (a: Grade, b: Grade): Grade => (GRADES.indexOf(a) > GRADES.indexOf(b) ? a : b);

const mostTelling = (a: Evidence, b: Evidence) =>
  Number(b.current) - Number(a.current) || GRADES.indexOf(a.grade) - GRADES.indexOf(b.grade);

function merged(edges: Edge[]): Edge[] {
  return [...Map.groupBy(edges, ({ from, to, relation }) => `${from} ${to} ${relation}`).values()].flatMap(
    (same) => {
      const evidence = same.flatMap((each) => each.evidence).sort(mostTelling);
      return same[0] && evidence[0] ? { ...same[0], evidence, grade: evidence[0].grade } : [];
    },
  );
}

function readLandscape({ store }: Context, connections: Connection[]): Landscape {
  const all = loadEdges(
    store,
    connections.map(({ key }) => key),
  );
  const [apps, decided] = [new Map<string, App>(), new Map<string, boolean>()];
  const claimants = new Map<string | null, ReturnType<typeof claimIndex>>();
  for (const [workspace, members] of Map.groupBy(connections, (each) => each.workspace)) {
    const own = members[0] ? loadApps(store, members[0]) : [];
    // Of two applications with one name, that of the first connection is shown.
    for (const app of own) if (!apps.has(app.id)) apps.set(app.id, app);
    const index = claimIndex(own);
    for (const { clusterId } of members) claimants.set(clusterId, index);
    for (const { subject, field, value, grade, evidence, decided: isDecided } of readFacts(store, workspace, {
      fieldPrefix: 'edge:',
    })) {
      const edge = edgeOf(subject, field);
      if (!edge) continue;
      if (edge.relation === 'feeds' && isDecided) decided.set(pairKey(edge.from, edge.to), value !== false);
      // What a de-registered application did is history.
      const isGone = subject.startsWith('app://') && !apps.has(subject);
      all.push({
        ...edge,
        grade,
        evidence: isGone ? evidence.map((each) => ({ ...each, current: false })) : evidence,
      });
    }
  }

  const shared = new Map(connections.map(({ clusterId }) => [clusterId, sharedPrincipals(store, clusterId)]));
  const owners = new Map<string, { app: App; claim: Claim } | undefined>();
  function ownerOf(id: string) {
    if (owners.has(id)) return owners.get(id);
    const { kind, name = '', clusterId = null } = parseId(id) ?? {};
    const isOwn = kind === 'group' || (kind === 'principal' && !shared.get(clusterId)?.has(name));
    const [only, rival] = isOwn ? (claimants.get(clusterId)?.(kind, name) ?? []) : [];
    return owners.set(id, rival ? undefined : only).get(id);
  }

  const claimed: Edge[] = [];
  const uses = all
    .filter(({ relation }) => relation !== 'feeds')
    .map((edge) => {
      const end = edge.relation === 'writes' ? 'from' : 'to';
      const owner = ownerOf(edge[end]);
      if (!owner) return edge;
      claimed.push(edge);
      const { kind, name } = owner.claim;
      const through = { [kind]: parseId(edge[end])?.name ?? name };
      // A group is one program's. A login may be lent, so what it did is no surer than the claim.
      const limit = kind === 'group' && owner.claim.grade === 'declared' ? 'observed' : owner.claim.grade;
      const evidence = edge.evidence.map((each) => ({
        ...each,
        grade: weaker(each.grade, limit),
        detail: { ...each.detail, ...through },
      }));
      return { ...edge, [end]: owner.app.id, evidence };
    });
  return {
    apps,
    decided,
    uses: merged(uses),
    claimed: merged(claimed),
    appOf: new Map([...owners].flatMap(([id, owner]) => (owner ? [[id, owner.app.id] as const] : []))),
    feeds: new Map(
      merged(all.filter(({ relation }) => relation === 'feeds')).map((edge) => [
        pairKey(edge.from, edge.to),
        edge,
      ]),
    ),
  };
}

const kept = keptUntilWritten<Landscape>();

/** Of the connections' whole workspaces. Callers share it, and must not alter it. */
export const loadLandscape = (context: Context, connections: Connection[]): Landscape =>
  kept(
    context.store,
    connections.map(({ key }) => key).join(),
    () => readLandscape(context, connections),
    connections,
  );
