import { setImmediate } from 'node:timers/promises';
import { claimOf, edgeOf, isActor } from '../../../../shared/metadata/evidence-fields.ts';
import { tagOf } from '../../../../shared/metadata/fields.ts';
import { parseId } from '../../../../shared/ids.ts';
import { inGroups } from '../../../../shared/lists.ts';
import type { OpenLineageDestination } from '../../../../shared/service/destinations/openlineage.ts';
import { sourceNameOf } from '../../evidence/observation.ts';
import { isHeadwaterName } from '../../governance/own-names.ts';
import { loadLandscape } from '../../lineage/landscape.ts';
import { barrier } from '../../tokens/barrier.ts';
import { entityOf } from '../filter.ts';
import type { Outgoing, Refusal, SenderKind, SenderScope } from '../sender.ts';
import { describeAll, describedSubjects, visibleDatasets } from './openlineage/describe.ts';
import { exportedGraph, type Job } from './openlineage/graph.ts';
import { namer } from './openlineage/names.ts';
import { poster, type Statement } from './openlineage/post.ts';
import { facetsOn, isOpenLineageSource, type Facets } from './openlineage/spec.ts';

const READ_AT_ONCE = 200;
/** Receivers need the schemas beside a job to draw its columns, but a mirror of every topic must fit in a request. */
const MAX_SCHEMAS_PER_JOB = 100;

const isExported = (field: string) =>
  /^(owner|description|sensitivity|exists|type)$|^(tag|edge):/.test(field) || claimOf(field) !== null;

const barrierOf = ({ filter }: OpenLineageDestination, { context, workspace }: SenderScope) =>
  barrier(context.store, workspace, filter.exceptTags ?? []);

/** The workspace's lineage and names, which are read again only when an event or a sync says so. */
function readScene(settings: OpenLineageDestination, scope: SenderScope) {
  const { context, workspace, covers } = scope;
  const all = context.connections.list();
  const members = all.filter((each) => each.workspace === workspace);
  const names = namer(context, members, settings);
  const keys = JSON.stringify(members.map(({ key }) => key));
  const place = { store: context.store, workspace, keys, isBarred: barrierOf(settings, scope) };
  const leaves = (id: string) => {
    const { name = '', clusterId = null } = parseId(entityOf(id)) ?? {};
    const isInternal = clusterId !== null && (name.startsWith('_') || isHeadwaterName(all, name));
    return !isInternal && !place.isBarred(id) && covers(entityOf(id));
  };
  const graph = exportedGraph(loadLandscape(context, members), names, leaves);
  return { ...graph, names, place, leaves, visible: new Set(visibleDatasets(place)) };
}
type Scene = ReturnType<typeof readScene>;

async function* described<Item>({ place }: Scene, items: Item[], idOf: (item: Item) => string) {
  for (const some of inGroups(items, READ_AT_ONCE)) {
    // With nothing to post, a sync would otherwise hold every request up until it ends.
    await setImmediate();
    const facets = describeAll(place, [...new Set(some.map(idOf))]);
    for (const item of some) yield [item, facets.get(idOf(item)) ?? {}] as const;
  }
}

function jobStatement({ names, place, columns }: Scene, job: Job, own: Facets): Statement {
  const { subject, name, inputs, outputs, type } = job;
  const all = [...new Set([...inputs, ...outputs])];
  const write = () => {
    const facets = describeAll(place, all.length <= MAX_SCHEMAS_PER_JOB ? all : []);
    const link = (id: string, columnLineage?: object) => {
      const { schema } = facets.get(id) ?? {};
      const kept = { ...(schema && { schema }), ...(columnLineage && { columnLineage }) };
      return { ...names.dataset(id), facets: facetsOn('Dataset', kept) };
    };
    return { inputs: inputs.map((id) => link(id)), outputs: outputs.map((id) => link(id, columns.get(id))) };
  };
  const jobType = { processingType: 'STREAMING', integration: 'HEADWATER', jobType: type ?? undefined };
  return {
    holder: 'Job',
    name,
    facets: isActor(subject) ? { ...own, jobType } : {},
    links: { summary: [inputs, outputs.map((id) => [id, columns.get(id)])], write },
  };
}

export const openLineageSender: SenderKind<OpenLineageDestination> = (settings, scope) => {
  const post = poster(settings, scope.context.now);
  const filtersByTag = Boolean(settings.filter.tags ?? settings.filter.exceptTags);
  const sentDatasets = new Set<string>();
  const sentJobs = new Map<string, Job>();
  const keyOf = ({ name }: Job) => JSON.stringify(name);
  let scene: Scene | undefined;

  const movesGraph = ({ subject, field }: Outgoing) =>
    isActor(subject ?? '') || field?.startsWith('edge:') || (filtersByTag && tagOf(field ?? '') !== null);

  async function sendDatasets(now: Scene, candidates: string[], signal: AbortSignal): Promise<Refusal[]> {
    const refusals: Refusal[] = [];
    const ids = [...new Set(candidates)].filter((id) => now.names.dataset(id) && now.leaves(id));
    for await (const [subject, own] of described(now, ids, (id) => id)) {
      const [name, columnLineage] = [now.names.dataset(subject), now.columns.get(subject)];
      const facets = { ...own, ...(columnLineage && { columnLineage }) };
      const isOurs = Object.keys(facets).length > 0 || now.visible.has(subject) || sentDatasets.has(subject);
      if (!name || !isOurs) continue;
      sentDatasets.add(subject);
      const problem = await post({ holder: 'Dataset', name, facets }, true, signal);
      if (problem) refusals.push({ subject, problem });
    }
    return refusals;
  }

  /** OpenLineage cannot delete a job, so one that has gone is sent once more with no inputs and outputs. */
  async function sendJobs(now: Scene, insists: (subject: string) => boolean, signal: AbortSignal) {
    const refusals: Refusal[] = [];
    const current = new Set(now.jobs.map(keyOf));
    const gone = [...sentJobs.values()].filter((job) => !current.has(keyOf(job)));
    const jobs = [...now.jobs, ...gone.map((job) => ({ ...job, inputs: [], outputs: [] }))];
    for await (const [job, own] of described(now, jobs, ({ subject }) => subject)) {
      const exists = current.has(keyOf(job));
      const problem = await post(jobStatement(now, job, exists ? own : {}), insists(job.subject), signal);
      if (problem) refusals.push({ subject: job.subject, problem });
      if (exists) sentJobs.set(keyOf(job), job);
      else sentJobs.delete(keyOf(job));
    }
    return refusals;
  }

  return {
    batchSize: 1000,
    wants: ({ kind, field, source }) =>
      kind !== 'other' && isExported(field ?? '') && !isOpenLineageSource(sourceNameOf(source)),
    async send({ events, subjects }, signal) {
      // A dead letter is replayed as a subject with no event.
      const isMoved = events.length === 0 || events.some(movesGraph);
      const now = (scene = scene && !isMoved ? scene : readScene(settings, scope));
      // A schema may have tagged a field since.
      now.place.isBarred = barrierOf(settings, scope);
      for (const { subject, field, value } of events) {
        // It may have been sent by the instance that held the destination before.
        if (field !== 'exists' || value === true || !subject?.startsWith('app://') || !now.leaves(subject))
          continue;
        const job = { subject, name: now.names.job(subject), inputs: [], outputs: [], type: null };
        sentJobs.set(keyOf(job), job);
      }
      const targets = events.map(({ subject, field }) => edgeOf(subject ?? '', field ?? ''));
      const fed = targets.flatMap((edge) => (edge?.relation === 'feeds' ? edge.to : []));
      const refusals = [
        ...(await sendDatasets(now, [...subjects, ...fed].map(entityOf), signal)),
        ...(isMoved ? await sendJobs(now, (subject) => subjects.includes(subject), signal) : []),
      ];
      // A field's events fail with its dataset.
      return refusals.flatMap((refusal) => {
        const own = subjects.filter((subject) => entityOf(subject) === refusal.subject);
        return own.length > 0 ? own.map((subject) => ({ ...refusal, subject })) : refusal;
      });
    },
    mirror: {
      everyMs: settings.syncSeconds * 1000,
      async sync(signal) {
        const now = (scene = readScene(settings, scope));
        const known = [
          ...now.visible,
          ...describedSubjects(now.place),
          ...now.columns.keys(),
          ...sentDatasets,
        ];
        return [...(await sendDatasets(now, known, signal)), ...(await sendJobs(now, () => true, signal))];
      },
    },
  };
};
