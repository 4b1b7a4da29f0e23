import type { App, Contact } from '../../../shared/contract/apps.ts';
import { claimCovers, claimOf, edgeOf, type ClaimKind } from '../../../shared/metadata/evidence-fields.ts';
import { formatValue } from '../../../shared/format.ts';
import { namedId, parseId } from '../../../shared/ids.ts';
import { toEntity, toMetadata } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import { readFacts, type Fact } from '../evidence/facts.ts';
import type { Store } from '../store/store.ts';

type Via = Pick<Connection, 'workspace' | 'name'>;

function textOf(facts: Fact[], name: string): string | null {
  const value = facts.find(({ field }) => field === name)?.value ?? null;
  return value === null ? null : formatValue(value);
}

function toApp(store: Store, { workspace, name: cluster }: Via, id: string, facts: Fact[]): App | null {
  const exists = facts.find(({ field }) => field === 'exists');
  const holding = facts.filter(({ value }) => value !== null && value !== false);
  const [first] = exists ? [exists] : holding;
  if (!first || !holding.includes(first)) return null;
  const datasets = (relation: string, end: 'from' | 'to') =>
    holding.flatMap(({ field, grade, evidence }) => {
      const edge = edgeOf(id, field);
      const { kind, name } = (edge?.relation === relation && parseId(edge[end])) || {};
      return edge && kind && name ? [{ id: edge[end], kind, name, grade, evidence }] : [];
    });
  const annotation = store.get<{ metadata: string }>(
    'SELECT metadata FROM annotations WHERE workspace = @workspace AND subject = @id',
    { workspace, id },
  );
  return {
    ...toEntity(id, cluster),
    ...toMetadata(annotation?.metadata ?? null),
    type: textOf(facts, 'type'),
    version: textOf(facts, 'version'),
    deployment: textOf(facts, 'deployment'),
    environment: textOf(facts, 'environment'),
    registered: exists?.decided ?? false,
    grade: first.grade,
    sources: [
      ...new Set(
        holding.flatMap(({ evidence }) => evidence.flatMap((each) => (each.current ? [each.source] : []))),
      ),
    ],
    claims: holding.flatMap(({ field, value, grade, evidence }) => {
      const claim = claimOf(field);
      return claim && value === true ? [{ ...claim, grade, evidence }] : [];
    }),
    inputs: datasets('reads', 'from'),
    outputs: datasets('writes', 'to'),
  };
}

function readApps(store: Store, via: Via, id?: string): App[] {
  const facts = readFacts(store, via.workspace, id ? { subject: id } : { subjectPrefix: 'app://' });
  return [...Map.groupBy(facts, ({ subject }) => subject)].flatMap(
    ([subject, own]) => toApp(store, via, subject, own) ?? [],
  );
}

type Memory = Map<string, { stamp: number; app: App | undefined }>;
const memories = new WeakMap<Store, Map<string, Memory>>();
/** Beyond this many, one query for all is cheaper than one for each. */
const MAX_SINGLE_READS = 200;

/**
 * A workspace's applications, or one of them. One that was de-registered, or whose sources have ended, is left out.
 * Only those whose stamp has changed are read again, so callers share the objects and must not alter them.
 */
export function loadApps(store: Store, via: Via, id?: string): App[] {
  if (id) return readApps(store, via, id);
  const ofStore = memories.get(store) ?? new Map<string, Memory>();
  const key = `${via.workspace} ${via.name}`;
  const memory: Memory = ofStore.get(key) ?? new Map();
  memories.set(store, ofStore.set(key, memory));

  const stamps = store.all<{ subject: string; stamp: number }>(
    'SELECT subject, stamp FROM app_stamps WHERE workspace = @workspace ORDER BY subject',
    { workspace: via.workspace },
  );
  const stale = stamps.filter(({ subject, stamp }) => memory.get(subject)?.stamp !== stamp);
  const fresh =
    stale.length > MAX_SINGLE_READS
      ? readApps(store, via)
      : stale.flatMap(({ subject }) => readApps(store, via, subject));
  const byId = new Map(fresh.map((app) => [app.id, app]));
  for (const { subject, stamp } of stale) memory.set(subject, { stamp, app: byId.get(subject) });
  return stamps.flatMap(({ subject }) => memory.get(subject)?.app ?? []);
}

/** Every application that claims a name, exactly or by a prefix. More than one means that it is shared or disputed. */
export const claimantsOf = (apps: App[], kind: ClaimKind, name: string) =>
  apps.flatMap((app) => {
    const covering = app.claims.filter((each) => each.kind === kind && claimCovers(each.name, name));
    const claim = covering.find((each) => each.name === name) ?? covering[0];
    return claim ? [{ app, claim }] : [];
  });

export function contactOf(store: Store, workspace: number | null, owner: string): Contact {
  const facts = readFacts(store, workspace, { subject: namedId('team', owner) });
  return { mail: textOf(facts, 'mail'), chat: textOf(facts, 'chat'), onCall: textOf(facts, 'onCall') };
}
