import { setTimeout as sleep } from 'node:timers/promises';
import type { Found } from '../../../shared/contract/catalog.ts';
import {
  MAX_SEARCH_RESULTS,
  type Reader,
  type Summary,
  type tenantMethods,
} from '../../../shared/contract/tenant.ts';
import type { Part } from '../../../shared/contract/discovery.ts';
import { uniqueBy } from '../../../shared/lists.ts';
import { isFeatureField, synonymOf, termOf } from '../../../shared/metadata/fields.ts';
import { passingProblem, ProblemError } from '../../../shared/problem.ts';
import { deletedSql, describeEntity } from '../catalog/entities.ts';
import { search } from '../catalog/search.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context, Handlers } from '../context.ts';
import { readParts } from '../discovery/parts.ts';
import { loadDecisions } from '../governance/decisions.ts';
import { currentFields } from '../governance/derive.ts';
import { displayTime } from '../governance/events.ts';
import { graphOf } from '../lineage/graph-view.ts';
import { fromJson } from '../store/store.ts';
import { idsIn } from './barrier.ts';
import { failNotFound, membersOf, resolveInWorkspace, sightOf, type Sight } from './sight.ts';

const SURVEY_WAIT_MS = 5000;
const SURVEY_POLL_MS = 50;

const NOT_SURVEYED = passingProblem(
  'not-surveyed',
  "The cluster's topics and schemas have not been read yet.",
  'Try again in a moment.',
);

/** Until a first refresh, a topic would seem absent, and would lack the tags that rules and schemas give it. */
export async function awaitSurvey(context: Context, cluster: string, { forBars = true } = {}): Promise<void> {
  const members = membersOf(context, context.connections.choose(cluster));
  const withSchemas = forBars ? members.filter(({ registryUrl }) => registryUrl !== null) : [];
  const partOf =
    (part: Part) =>
    ({ key }: Connection) =>
      readParts(context.store, key, [part]);
  for (let waitedMs = 0; ; waitedMs += SURVEY_POLL_MS) {
    const [own, ...others] = members.flatMap(partOf('topics'));
    // One cluster that is down does not take the rest of its workspace with it.
    const hasTopics = own?.syncedAt && others.every(({ state }) => state !== 'never');
    if (hasTopics && withSchemas.flatMap(partOf('schemas')).every(({ syncedAt }) => syncedAt)) return;
    if (waitedMs >= SURVEY_WAIT_MS) throw new ProblemError(NOT_SURVEYED);
    await sleep(SURVEY_POLL_MS, undefined, { signal: context.closing });
  }
}

/** Scans, findings and checks keep records of their own, which tell of the data. */
const isMetadata = (field: string) => !isFeatureField(field) || (termOf(field) ?? synonymOf(field)) !== null;

function pageOf<Item>(all: Item[], offset: number, limit: number) {
  const next = offset + limit < all.length ? offset + limit : null;
  return { items: all.slice(offset, offset + limit), total: all.length, next };
}

function summaryOf(sight: Sight, found: Found): Summary {
  const { id, kind, name, visible, tags } = found;
  const text = (field: 'owner' | 'service' | 'description' | 'sla' | 'sensitivity') =>
    sight.showsField(id, { field, value: found[field] }) ? found[field] : null;
  return {
    id,
    kind,
    name,
    visible,
    tags: [...new Set([...tags, ...(found.field?.schemaTags ?? [])])],
    owner: text('owner'),
    service: text('service'),
    description: text('description'),
    sla: text('sla'),
    sensitivity: text('sensitivity'),
  };
}

export function tenantHandlers(context: Context): Handlers<typeof tenantMethods> {
  const { store } = context;

  async function look(reader: Reader) {
    await awaitSurvey(context, reader.cluster, { forBars: reader.barredTags.length > 0 });
    return sightOf(context, reader);
  }

  const isDeleted = ({ connection: { workspace } }: Sight, { id, visible }: Found) =>
    !visible && store.count(`SELECT ${deletedSql('@workspace', '@id')}`, { workspace, id }) === 1;

  /** What a source or a person has said of it, or an edge that ends at it. */
  function isMentioned({ connection: { workspace } }: Sight, id: string): boolean {
    const edges = "('edge:reads:' || @id, 'edge:writes:' || @id, 'edge:feeds:' || @id)";
    const sql = `SELECT EXISTS (SELECT 1 FROM fields WHERE workspace = @workspace AND subject = @id)
      OR EXISTS (SELECT 1 FROM fields WHERE workspace = @workspace AND value = 'true' AND field IN ${edges})`;
    return store.count(sql, { workspace, id }) === 1;
  }

  function payloadField({ connection: { workspace } }: Sight, id: string): Found['field'] {
    const [subject = id, path = ''] = id.split('#');
    const row = store.get<{ topic: string; type: string; tags: string | null }>(
      `SELECT e.name AS topic, f.detail ->> 'type' AS type, f.tags FROM connections c
       JOIN cache_entities e ON e.connection = c.id AND e.subject = @subject
       JOIN cache_fields f ON f.topic = e.id AND f.path = @path WHERE c.workspace = @workspace`,
      { workspace, subject, path },
    );
    return row && { topic: row.topic, path, type: row.type, schemaTags: fromJson<string[]>(row.tags) ?? [] };
  }

  function find(sight: Sight, entity: string, { evenDeleted = false } = {}): Found {
    const id = resolveInWorkspace(context, sight.connection, entity);
    if (!sight.shows(id)) failNotFound(entity);
    const found = describeEntity(store, sight.members, id);
    // Were any path of a topic taken for a field, a 404 would tell which are barred.
    const isPayloadField = found.kind === 'field' && id.startsWith('kafka://');
    if (isPayloadField) found.field = payloadField(sight, id);
    if (!(isPayloadField ? found.field : found.visible) && !isMentioned(sight, id)) failNotFound(entity);
    return !evenDeleted && isDeleted(sight, found) ? failNotFound(entity) : found;
  }

  return {
    async 'tenant.search'({ query, offset, limit, ...reader }) {
      const sight = await look(reader);
      // Always the same number, since the order of fields depends on it, and pages must not overlap.
      const lists = sight.members.map(({ name }) => search(context, name, query, MAX_SEARCH_RESULTS));
      const found = uniqueBy(lists.flat(), (each) => each.id);
      const page = pageOf(
        found.filter((each) => sight.shows(each.id) && !isDeleted(sight, each)),
        offset,
        limit,
      );
      return {
        ...page,
        items: page.items.map((each) => summaryOf(sight, each)),
        truncated: lists.some(({ length }) => length === MAX_SEARCH_RESULTS),
      };
    },
    async 'tenant.entity'({ entity, ...reader }) {
      const sight = await look(reader);
      const found = find(sight, entity);
      const fields = currentFields(store, sight.connection.workspace, found.id).filter(
        (each) => each.value !== null && isMetadata(each.field) && sight.showsField(found.id, each),
      );
      return { ...summaryOf(sight, found), fields };
    },
    async 'tenant.history'({ entity, offset, limit, ...reader }) {
      const sight = await look(reader);
      const { id: subject } = find(sight, entity, { evenDeleted: true });
      const where = 'subject = @subject ORDER BY time DESC, id DESC';
      const decisions = loadDecisions(store, sight.connection.workspace, where, { subject })
        .filter((each) => isMetadata(each.field) && sight.showsField(subject, each))
        .map(({ id, time, source, field, value, supersedes, live, redacted }) => ({
          id,
          time: displayTime(time),
          source,
          field,
          value,
          supersedes,
          live,
          redacted,
        }));
      return pageOf(decisions, offset, limit);
    },
    async 'tenant.lineage'({ entity, direction, depth, limit, ...reader }) {
      const sight = await look(reader);
      const focus = find(sight, entity);
      const options = { direction, depth, limit, shows: sight.shows };
      const { nodes, edges, omitted } = graphOf(context, sight.members, focus, options);
      return {
        focus: focus.id,
        nodes: nodes.map((node) => ({
          ...summaryOf(sight, node),
          distance: node.distance ?? 0,
          possible: node.possible,
        })),
        // The detail of evidence names hosts, client ids and the applications in between.
        edges: edges.map(({ evidence, ...edge }) => ({
          ...edge,
          evidence: evidence
            .filter(({ source }) => idsIn(source).every(sight.shows))
            .map(({ detail, endedAt, ...shown }) => shown),
        })),
        omitted,
      };
    },
  };
}
