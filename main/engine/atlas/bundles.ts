// A topic as Atlas has it, with its schemas and their fields.
import { canonicalId } from '../../../shared/ids.ts';
import { isTopicName } from '../audit/event.ts';
import { CREATED, readMarks } from './marks.ts';
import { fieldPlacer, parseSchemaStem, pathOf, stemOf, stemsOf } from './names.ts';
import { isInScope, qualified, type Run } from './run.ts';
import { guidsOf, qualifiedNameOf, related, textOf, type Entity, type Header } from './wire.ts';

export interface Schema {
  entity: Entity;
  fields: Entity[];
}

/** The Kafka topic that an entity stands for. Null if it is of another namespace. */
export function topicNameOf({ scope }: Pick<Run, 'scope'>, entity: Header): string | null {
  const stem = stemOf(qualifiedNameOf(entity), scope.namespace);
  if (stem === null) return null;
  const named = [textOf(entity, 'topic'), textOf(entity, 'name')];
  return named.find((name) => name && stemsOf(name).includes(stem)) ?? stem;
}

/** Each topic's entity, or the stem that is free for it. Topics that differ by case must be asked for together. */
export async function findTopics(run: Run, names: string[]) {
  const found = new Map<string, { stem: string; entity?: Entity }>();
  const held = new Map<string, Entity>();
  const heldAt = (stem: string) => held.get(qualified(run, stem));
  for (const [from, to] of [
    [0, 1],
    [1, 3],
  ]) {
    const open = names.filter((name) => !found.has(name));
    const stems = open.flatMap((name) => stemsOf(name).slice(from, to));
    const wanted = stems.map((stem) => qualified(run, stem));
    for (const [name, entity] of await run.client.named('kafka_topic', wanted)) held.set(name, entity);
    for (const name of open)
      for (const stem of stemsOf(name)) {
        const entity = heldAt(stem);
        if (entity && !found.has(name) && topicNameOf(run, entity) === name)
          found.set(name, { stem, entity });
      }
  }
  const given = new Set<string>();
  // A name in lower case has the first right to Atlas's own spelling.
  for (const name of names.toSorted().reverse()) {
    const stem = !found.has(name) && stemsOf(name).find((each) => !heldAt(each) && !given.has(each));
    if (!stem) continue;
    given.add(stem);
    found.set(name, { stem });
  }
  return found;
}

/** Groups of about `size` names, with those that differ by case in the same one. */
export function topicGroups(names: Iterable<string>, size = 200): string[][] {
  const groups: string[][] = [];
  for (const alike of Map.groupBy(new Set(names), (name) => name.toLowerCase()).values()) {
    const last = groups.at(-1);
    if (last && last.length < size) last.push(...alike);
    else groups.push(alike);
  }
  return groups;
}

export async function withFields({ client }: Run, schemas: Entity[]): Promise<Schema[]> {
  const fields = await client.entities(guidsOf(schemas.flatMap((each) => related(each, 'fields'))));
  return schemas.map((entity) => ({
    entity,
    fields: related(entity, 'fields').flatMap(({ guid }) => fields.get(guid) ?? []),
  }));
}

/** Reads the schemas of all these topics at once. Each topic's are given oldest first. */
export async function schemasOf(
  run: Run,
  topics: Entity[],
): Promise<(topic: Entity | undefined) => Schema[]> {
  const found = await run.client.entities(guidsOf(topics.flatMap((each) => related(each, 'avroSchema'))));
  const schemas = new Map(
    (await withFields(run, [...found.values()])).map((each) => [each.entity.guid, each]),
  );
  const versionOf = ({ entity }: Schema) => Number(entity.attributes.versionId) || 0;
  return (topic) =>
    related(topic, 'avroSchema')
      .flatMap(({ guid }) => schemas.get(guid) ?? [])
      .sort((a, b) => versionOf(a) - versionOf(b));
}

/** Gives the path of a schema's field, such as `value.items[].sku`, or null if it cannot be told. */
export function pathFinder({ scope }: Pick<Run, 'scope'>, knownPaths: string[]) {
  const place = fieldPlacer(knownPaths);
  return (schema: Entity, field: Entity): string | null => {
    const side = parseSchemaStem(stemOf(qualifiedNameOf(schema), scope.namespace) ?? '')?.side ?? 'value';
    const label = textOf(field, 'name').replace(/\(v\d+\)$/, '');
    const path = readMarks(field.customAttributes).has(CREATED) ? pathOf(side, label) : place(side, label);
    return path && (canonicalId(`field://of#${path}`)?.slice('field://of#'.length) ?? null);
  };
}

/** The topics that Atlas's search lists for this namespace, a page at a time. */
export async function* listTopics(run: Run, omit: (reason: string, name: string) => void = () => {}) {
  for await (const page of run.client.search('kafka_topic', ['topic', 'name'])) {
    yield page.flatMap((header) => {
      const [name, qualifiedName] = [topicNameOf(run, header), qualifiedNameOf(header)];
      if (name !== null && isTopicName(name)) return isInScope(run, name) ? name : [];
      if (qualifiedName === '') omit('Atlas does not let this user read the topic', header.guid);
      else if (name === null) omit(`Not in the namespace ${run.scope.namespace}`, qualifiedName);
      else omit('Kafka allows no such name for a topic', qualifiedName);
      return [];
    });
  }
}
