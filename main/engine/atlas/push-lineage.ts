import type { AtlasProgress } from '../../../shared/contract/atlas.ts';
import { canonicalId, namedId, parseId } from '../../../shared/ids.ts';
import { inGroups } from '../../../shared/lists.ts';
import { readParts } from '../discovery/parts.ts';
import { applyUnits, withdrawn, type Push, type Unit } from './apply.ts';
import { findTopics } from './bundles.ts';
import { allOf } from './client.ts';
import { isCreatedBy, processesOf } from './marks.ts';
import { stemOf } from './names.ts';
import { loadOwnLineage, type Annotation, type OwnProcess } from './own-lineage.ts';
import { loadNotes, noNotes, type Notes } from './own-notes.ts';
import { newWish, wishFor, type Wish } from './plan.ts';
import { cachedTopicNames } from './presence.ts';
import { progress, qualified, type Run } from './run.ts';
import { APPLICATION, DATASET, FLOW } from './types.ts';
import { guidsOf, qualifiedNameOf, related, textOf, type Entity } from './wire.ts';

const GROUP = 200;
const THINGS = { [APPLICATION]: 'application', [FLOW]: 'lineage', [DATASET]: 'dataset' } as const;
type OwnType = keyof typeof THINGS;

/** Atlas refuses to look for a type that it does not have yet. */
export const findOwn = async (run: Run, typeName: string, stems: string[]): Promise<Map<string, Entity>> =>
  run.types.has(typeName)
    ? run.client.named(
        typeName,
        stems.map((stem) => qualified(run, stem)),
      )
    : new Map();

export async function listOwn(run: Run, typeName: string): Promise<string[]> {
  const headers = run.types.has(typeName) ? await allOf(run.client.search(typeName)) : [];
  return headers.flatMap((header) => stemOf(qualifiedNameOf(header), run.scope.namespace) ?? []);
}

function wishOf(
  push: Push,
  typeName: OwnType,
  found: Map<string, Entity>,
  id: string,
  stem: string,
  notes: Notes,
): Wish {
  const name = qualified(push, stem);
  const existing = found.get(name);
  return existing
    ? wishFor(id, THINGS[typeName], existing, notes)
    : newWish(id, THINGS[typeName], typeName, name, notes);
}

const isTopic = (id: string) => id.startsWith('kafka://');
const nameOf = (id: string) => parseId(id)?.name ?? id;

/** Those that are no topics, such as tables. */
async function pushDatasets(push: Push, ids: string[], notes: Map<string, Notes>): Promise<void> {
  const found = await findOwn(push, DATASET, ids);
  const units = ids.map((id) => {
    const wish = wishOf(push, DATASET, found, id, id, notes.get(id) ?? noNotes());
    return { id, wishes: [{ ...wish, identity: { name: nameOf(id), headwaterId: id } }] };
  });
  await applyUnits(push, units);
}

async function guidsOfDatasets(push: Push, ids: string[]): Promise<Map<string, string>> {
  const topics = await findTopics(push, [...new Set(ids.filter(isTopic).map(nameOf))]);
  const others = await findOwn(
    push,
    DATASET,
    ids.filter((id) => !isTopic(id)),
  );
  // A dry run has only planned the new ones.
  const planned = new Set(push.dryRun ? push.tally.changes.map(({ entity }) => entity) : []);
  return new Map(
    ids.flatMap((id) => {
      const entity = isTopic(id) ? topics.get(nameOf(id))?.entity : others.get(qualified(push, id));
      return entity || planned.has(id) ? [[id, entity?.guid ?? id]] : [];
    }),
  );
}

async function pushProcesses(
  push: Push,
  typeName: OwnType,
  processes: OwnProcess[],
  guids: Map<string, string>,
  isWhole: boolean,
) {
  const found = await findOwn(
    push,
    typeName,
    processes.map(({ stem }) => stem),
  );
  const units = processes.flatMap(({ id, stem, name, inputs, outputs, notes }) => {
    const wish = wishOf(push, typeName, found, id, stem, notes);
    if (wish.existing && !isCreatedBy(wish.existing, push.signer)) {
      push.tally.omit(
        'Another cluster or workspace has pushed this name; give each a namespace',
        wish.qualifiedName,
      );
      return [];
    }
    const ends = (side: string, ids: string[]) => {
      for (const each of ids.filter((dataset) => !guids.has(dataset)))
        push.tally.omit('An edge to a topic that Atlas does not have', nameOf(each));
      const kept = isWhole ? [] : guidsOf(related(wish.existing, side));
      return [...new Set([...kept, ...ids.flatMap((each) => guids.get(each) ?? [])])];
    };
    const {
      type = null,
      version = null,
      deployment = null,
      environment = null,
      service = null,
    } = notes.texts;
    const identity = {
      name,
      applicationType: type,
      applicationVersion: version,
      deployment,
      environment,
      service,
    };
    const links = { inputs: ends('inputs', inputs), outputs: ends('outputs', outputs) };
    if (typeName === FLOW && !wish.existing && links.inputs.length + links.outputs.length < 2) return [];
    return { id, wishes: [{ ...wish, identity, links }] };
  });
  await applyUnits(push, units);
}

/** The guids come from the governance topic, so only a process of that very name is written on. */
async function annotate(push: Push, annotations: Annotation[]): Promise<void> {
  const found = await push.client.entities(annotations.flatMap(({ guids }) => guids));
  const units = annotations.flatMap(({ id, guids, notes }) =>
    guids.flatMap((guid): Unit[] => {
      const entity = found.get(guid);
      const isIt =
        entity &&
        push.types.ancestry(entity.typeName).includes('Process') &&
        namedId('app', textOf(entity, 'name').trim()) === id;
      return isIt ? [{ id, wishes: [wishFor(id, 'application', entity, notes)] }] : [];
    }),
  );
  await applyUnits(push, units);
}

async function withdraw(push: Push, typeName: OwnType, wanted: string[], searches: boolean): Promise<void> {
  const keep = new Set(wanted);
  const stems = [
    ...new Set([...push.pushed(`${typeName} `), ...(searches ? await listOwn(push, typeName) : [])]),
  ].filter((stem) => !keep.has(stem) && push.isDue(`${typeName} ${stem}`, null));
  const found = [...(await findOwn(push, typeName, stems)).values()];
  const units = found.flatMap((entity) => {
    if (!isCreatedBy(entity, push.signer)) return [];
    // A dataset stays while any process uses it. In a dry run those of Headwater are still there.
    if (!push.dryRun && processesOf(entity).length > 0) return [];
    const id =
      canonicalId(textOf(entity, 'headwaterId')) ??
      namedId(typeName === FLOW ? 'flow' : 'app', textOf(entity, 'name'));
    const links = typeName === DATASET ? {} : { links: { inputs: [], outputs: [] } };
    return withdrawn(push, id, [{ ...wishFor(id, THINGS[typeName], entity, noNotes()), ...links }]);
  });
  await applyUnits(push, units);
}

/** With `searches`, it also looks in Atlas for what it once pushed and no longer should. */
export async function* pushLineage(push: Push, searches: boolean): AsyncGenerator<AtlasProgress> {
  const { context, connection } = push;
  const { apps, flows, annotations } = loadOwnLineage(push);
  // While the groups cannot be read, that an edge is missing says nothing.
  const [groups] = readParts(context.store, connection.key, ['groups']);
  const isWhole = groups?.state === 'ok';
  const endsOf = ({ inputs, outputs }: OwnProcess) => [...inputs, ...outputs];
  const datasets = [...new Set([...apps, ...flows].flatMap(endsOf))].filter((id) => !isTopic(id));
  const notes = loadNotes(context.store, connection.workspace, datasets, push.terms.deleted);
  const visible = new Set(cachedTopicNames(push));

  await pushDatasets(
    push,
    datasets.filter((id) => push.isDue(`${DATASET} ${id}`, notes.get(id) ?? {})),
    notes,
  );
  for (const [typeName, all] of [
    [APPLICATION, apps],
    [FLOW, flows],
  ] as const) {
    const due = all.filter((each) =>
      push.isDue(`${typeName} ${each.stem}`, [
        each,
        isWhole,
        endsOf(each).map((id) => visible.has(nameOf(id))),
      ]),
    );
    for (const [at, group] of inGroups(due, GROUP).entries()) {
      yield progress('Applications and lineage', at * GROUP, due.length);
      await pushProcesses(push, typeName, group, await guidsOfDatasets(push, group.flatMap(endsOf)), isWhole);
    }
    await withdraw(
      push,
      typeName,
      all.map(({ stem }) => stem),
      searches,
    );
  }
  await withdraw(push, DATASET, datasets, searches);
  await annotate(
    push,
    annotations.filter((each) => push.isDue(`notes ${each.id}`, each)),
  );
}
