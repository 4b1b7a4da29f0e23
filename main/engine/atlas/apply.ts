import { AtlasCode } from './client.ts';
import { isolating } from './isolating.ts';
import { isCreatedBy, isOursAlone } from './marks.ts';
import type { Terms } from './push-terms.ts';
import { planEntity, toClassification, type Step, type Wish } from './plan.ts';
import type { Run } from './run.ts';
import { Mutation } from './wire.ts';

export interface Push extends Run {
  dryRun: boolean;
  terms: Terms;
  /** Whether a destination's filter lets the entity through. */
  covers: (id: string) => boolean;
  /** Whether it differs from what was last pushed under this key. Null means that there should be nothing. */
  isDue: (key: string, state: unknown) => boolean;
  /** The keys that were pushed before, with this prefix. */
  pushed: (prefix: string) => string[];
}

/** Entities that are written in one request, since they may refer to each other's placeholders. */
export interface Unit {
  id: string;
  wishes: Wish[];
  /** To delete. Only for what `isOursAlone`. */
  doomed?: Wish[];
}

/** Deletes them if they are all Headwater's alone. Otherwise they stay, as the wishes say. */
export function withdrawn({ signer, tally }: Push, id: string, wishes: Wish[]): Unit {
  if (wishes.every(({ existing }) => existing && isOursAlone(existing, signer)))
    return { id, wishes: [], doomed: wishes };
  const [first] = wishes;
  if (first?.existing && isCreatedBy(first.existing, signer))
    tally.omit('Gone here, but not deleted in Atlas, since others have added to it', first.qualifiedName);
  return { id, wishes };
}

type Planned = Unit & { steps: Step[] };

/** Atlas writes a request in one transaction, and slowly. */
const ENTITIES_PER_REQUEST = 100;

function inRequests(units: Planned[]): Planned[][] {
  const requests: Planned[][] = [];
  let size = Infinity;
  for (const unit of units) {
    if (size >= ENTITIES_PER_REQUEST) {
      requests.push([]);
      size = 0;
    }
    size += unit.steps.filter(({ body }) => body).length;
    requests.at(-1)?.push(unit);
  }
  return requests;
}

/**
 * What Headwater has on an entity is marked before it is added and removed before it is unmarked. So at no moment,
 * and after no crash, does it look like somebody else's to an import.
 */
async function write({ client, types }: Push, units: Planned[], guids: Map<string, string>): Promise<void> {
  const steps = units.flatMap((unit) => unit.steps);
  for (const { wish, unclassify, unassign } of steps) {
    for (const name of unclassify.splice(0)) {
      const path = `/entity/guid/${encodeURIComponent(wish.guid)}/classification/${encodeURIComponent(name)}`;
      await client.send('DELETE', path, undefined, [AtlasCode.NOT_CLASSIFIED]);
    }
    for (const { guid, relationshipGuid } of unassign.splice(0))
      await client.send('PUT', assignedPath(guid), [{ guid: wish.guid, relationshipGuid }]);
  }
  await types.ensure(
    client,
    steps.map(({ wish }) => wish.typeName),
    steps.flatMap(({ classify }) => classify),
  );
  const entities = steps.flatMap(({ body }) => body ?? []);
  if (entities.length > 0) {
    const { guidAssignments } = await client.ask(Mutation, 'POST', '/entity/bulk', { entities });
    for (const [placeholder, guid] of Object.entries(guidAssignments)) guids.set(placeholder, guid);
  }
  await client.remove(units.flatMap(({ doomed = [] }) => doomed.map(({ guid }) => guid)));
}

const assignedPath = (term: string) => `/glossary/terms/${encodeURIComponent(term)}/assignedEntities`;

async function attach(push: Push, steps: Step[], guids: Map<string, string>): Promise<void> {
  const { client } = push;
  const byKey = (keys: (step: Step) => string[]) =>
    Map.groupBy(
      steps.flatMap((step) =>
        keys(step).map((key) => ({
          key,
          id: step.wish.id,
          guid: guids.get(step.wish.guid) ?? step.wish.guid,
        })),
      ),
      ({ key }) => key,
    );
  for (const [name, targets] of byKey(({ wish, classify }) => (wish.existing ? classify : []))) {
    const classify = (some: typeof targets) =>
      client.send('POST', '/entity/bulk/classification', {
        classification: toClassification(name),
        entityGuids: some.map(({ guid }) => guid),
      });
    await isolating(push, targets, classify, AtlasCode.ALREADY_CLASSIFIED);
  }
  for (const [term, targets] of byKey(({ assign }) => assign)) {
    const assign = (some: typeof targets) =>
      client.send(
        'POST',
        assignedPath(term),
        some.map(({ guid }) => ({ guid })),
      );
    await isolating(push, targets, assign);
  }
}

export async function applyUnits(push: Push, units: Unit[]): Promise<void> {
  const { tally, terms } = push;
  await terms.ensure(units.flatMap(({ wishes }) => wishes.flatMap(({ notes }) => notes.terms)));
  const planned = units.map((unit) => ({
    ...unit,
    steps: unit.wishes.map((wish) => planEntity(push, wish, terms.resolve(wish.notes.terms))),
  }));
  const guids = new Map<string, string>();
  for (const request of inRequests(planned)) {
    if (request.some(({ steps }) => steps.some(({ unassign }) => unassign.length > 0)))
      terms.mayBeUnused = true;
    const taken = push.dryRun ? request : await isolating(push, request, (some) => write(push, some, guids));
    const steps = taken.flatMap((unit) => unit.steps);
    if (!push.dryRun) await attach(push, steps, guids);
    for (const { changes } of steps) {
      tally.changes.push(...changes);
      if (changes.length === 0) tally.unchanged++;
    }
    for (const { id, thing, qualifiedName } of taken.flatMap(({ doomed = [] }) => doomed))
      tally.changes.push({ action: 'remove', thing, entity: id, detail: qualifiedName });
  }
}
