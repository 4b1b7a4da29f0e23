import type { Entity, Metadata } from '../../../shared/contract/common.ts';
import type { DatasetType } from '../../../shared/contract/stores.ts';
import type { TopologyNode } from '../../../shared/contract/topology.ts';
import { parseId } from '../../../shared/ids.ts';
import { storePlaceOf } from '../../../shared/store-ids.ts';
import { healthOf } from '../apps/health.ts';
import { toEntity, toMetadata } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { incidentMarks } from '../inbound/incidents/spread.ts';
import type { Landscape } from '../lineage/landscape.ts';
import { ownIds } from '../personal/view.ts';
import { qualityStates } from '../quality/status.ts';
import { sensitivityByNode } from '../sensitivity/summary.ts';
import { isInCatalog } from '../stores/names.ts';

interface Cached {
  subject: string;
  trouble: number | null;
  lag: number | null;
  uncounted: string | null;
}

const HEALTH = { running: 'ok', degraded: 'degraded', unknown: null, stopped: null } as const;

/** Reads once, and then describes any node. */
export function nodeDescriber(
  context: Context,
  connections: Connection[],
  landscape: Landscape,
): (id: string) => TopologyNode {
  const { store } = context;
  const { apps, appOf } = landscape;
  const workspaces = [...new Set(connections.map(({ workspace }) => workspace))];
  const written = new Map(
    workspaces.flatMap((workspace) =>
      store
        .all<{ subject: string; metadata: string }>(
          'SELECT subject, metadata FROM annotations WHERE workspace = @workspace',
          { workspace },
        )
        .map(({ subject, metadata }) => [subject, metadata] as const),
    ),
  );
  const cached = new Map(
    connections.flatMap(({ key }) =>
      store
        .all<Cached>(
          `SELECT subject, t.under_replicated + t.offline AS trouble, g.lag, g.uncounted FROM cache_entities e
           LEFT JOIN cache_topics t ON t.entity = e.id LEFT JOIN cache_groups g ON g.entity = e.id WHERE connection = @key`,
          { key },
        )
        .map((row) => [row.subject, row] as const),
    ),
  );
  const types = new Map(
    store
      .all<{ subject: string; type: DatasetType }>(
        "SELECT subject, facts ->> 'type' AS type FROM cache_datasets",
      )
      .map(({ subject, type }) => [subject, type]),
  );
  const healths = workspaces.map((workspace) => healthOf(context, workspace));
  const own = ownIds(store);
  const qualities = qualityStates(context, connections);
  const incidentOn = incidentMarks(context, connections, landscape);
  const sensitivities = sensitivityByNode(context, connections);
  const groupsOf = Map.groupBy(
    [...appOf.keys()].filter((id) => cached.has(id) && parseId(id)?.kind === 'group'),
    (id) => appOf.get(id),
  );

  return (id) => {
    const clusterId = parseId(id)?.clusterId ?? null;
    const home = clusterId === null ? undefined : connections.find((each) => each.clusterId === clusterId);
    const [app, row] = [apps.get(id), cached.get(id)];
    const entity = toEntity(id, home?.name ?? app?.cluster ?? connections[0]?.name ?? '');
    const groups = (app ? (groupsOf.get(id) ?? []) : [id]).map((each) => cached.get(each));
    const lags = groups.map((group) => group?.lag ?? null);
    const appHealth = app && healths.map((health) => HEALTH[health(id).state]).find(Boolean);
    const { tags = [], possibleTags = [], leaks = 0 } = sensitivities.get(id) ?? {};
    const state: Omit<TopologyNode, keyof (Entity & Metadata)> = {
      visible:
        entity.kind === 'app'
          ? app !== undefined
          : storePlaceOf(id)
            ? isInCatalog(store, id) !== false
            : clusterId === null || row !== undefined || entity.kind === 'principal',
      environment: app?.environment ?? home?.environment ?? null,
      health: appHealth ?? (row?.trouble == null ? null : row.trouble > 0 ? 'degraded' : 'ok'),
      lag:
        lags.length === 0 || lags.includes(null)
          ? null
          : lags.reduce<number>((sum, each) => sum + (each ?? 0), 0),
      lagInOffsets: groups.some((group) => Boolean(group?.uncounted)),
      distance: null,
      possible: false,
      change: null,
      context: false,
      quality: qualities.get(id) ?? null,
      incident: incidentOn(id),
      holds: tags,
      mayHold: possibleTags,
      leaks,
      mine: own.has(id),
      members: 1,
      ...(types.has(id) && { datasetType: types.get(id) }),
    };
    // Spreading them into one object takes twice as long.
    return Object.assign(entity, toMetadata(written.get(id) ?? null), state);
  };
}
