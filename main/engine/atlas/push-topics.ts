import { applyUnits, withdrawn, type Push, type Unit } from './apply.ts';
import { findTopics, pathFinder, schemasOf, withFields, type Schema } from './bundles.ts';
import { isCreatedBy } from './marks.ts';
import { fieldStems, labelOf, schemaStem, sideOf } from './names.ts';
import { isBlank, noNotes, type Notes } from './own-notes.ts';
import { loadTopics, type Field, type OwnTopic } from './own-topics.ts';
import { newWish, wishFor, type Wish } from './plan.ts';
import { qualified } from './run.ts';
import { guidsOf, qualifiedNameOf, related, type Entity } from './wire.ts';

/** A schema that a topic should have. Version 0 holds the fields that have notes and no registered schema. */
interface Draft {
  stem: string;
  side: string;
  version: number;
  paths: string[];
  about?: Field;
}

const pathsOf = ({ fields, fieldNotes }: OwnTopic) => [
  ...fields.map(({ path }) => path),
  ...Object.keys(fieldNotes),
];

function draftsOf(push: Push, topic: OwnTopic, stem: string, linked: Schema[]): Draft[] {
  const registered = topic.fields.filter(({ version }) => version !== null);
  const drafts: Draft[] = [
    ...Map.groupBy(registered, (each) => `${sideOf(each.path)} ${each.subject}`).values(),
  ].flatMap((fields) => {
    const [about] = fields;
    if (!about?.subject || about.version === null) return [];
    const [side, subject, version] = [sideOf(about.path), about.subject, about.version];
    const named = schemaStem(stem, side, version, subject === `${topic.name}-${side}` ? undefined : subject);
    return { stem: named, side, version, about, paths: fields.map(({ path }) => path) };
  });
  const pathOf = pathFinder(push, pathsOf(topic));
  const housed = new Set([
    ...registered.map(({ path }) => path),
    ...linked.flatMap(({ entity, fields }) => fields.map((field) => pathOf(entity, field))),
  ]);
  const homeless = Object.entries(topic.fieldNotes).flatMap(([path, notes]) =>
    housed.has(path) || isBlank(notes) ? [] : path,
  );
  for (const [side, paths] of Map.groupBy(homeless, sideOf))
    drafts.push({ stem: schemaStem(stem, side, 0), side, version: 0, paths });
  return drafts;
}

function schemaIdentity(push: Push, topic: OwnTopic, { side, version, about }: Draft) {
  const [, namespace, name] = /^(?:(.*)\.)?(.*)$/s.exec(about?.recordName ?? `${topic.name}-${side}`) ?? [];
  return {
    name: about
      ? `${about.recordName ? name : about.subject}(v${version})`
      : `${topic.name}-${side} (no schema)`,
    namespace: (about?.recordName && namespace) || push.scope.namespace,
    type: about?.format === 'avro' ? 'RECORD' : (about?.format ?? 'unknown').toUpperCase(),
    versionId: version,
  };
}

/** Notes go on a field in every version of its schema, so that none keeps a tag that was taken off. */
function schemaWishes(push: Push, topic: OwnTopic, schemas: Schema[], drafts: Draft[]): Wish[] {
  const pathOf = pathFinder(push, pathsOf(topic));
  const known = new Map(topic.fields.map((field) => [field.path, field]));
  const notesOn = (path: string | null): Notes => {
    const notes = (path !== null && topic.fieldNotes[path]) || noNotes();
    return known.size > 0 ? notes : { ...notes, derivedTags: null };
  };
  const described = (wish: Wish, path: string | null, version: number): Wish => {
    const field = known.get(path ?? '');
    if (path === null || (wish.existing && !field)) return wish;
    // A type that was only sampled is a guess.
    const declared =
      field?.version == null ? {} : { displayName: `${labelOf(path)}: ${field.type}`, doc: field.doc };
    return { ...wish, identity: { name: `${labelOf(path)}(v${version})`, ...declared } };
  };
  const names = new Set([
    ...schemas.map(({ entity }) => qualifiedNameOf(entity)),
    ...drafts.map(({ stem }) => qualified(push, stem)),
  ]);
  return [...names].flatMap((name) => {
    const existing = schemas.find(({ entity }) => qualifiedNameOf(entity) === name);
    const draft = drafts.find(({ stem }) => qualified(push, stem) === name);
    const placed = existing?.fields.map((field) => ({ field, path: pathOf(existing.entity, field) })) ?? [];
    const fields = placed.map(({ field, path }) => {
      const wish = wishFor(path === null ? topic.id : `${topic.id}#${path}`, 'field', field, notesOn(path));
      return draft ? described(wish, path, draft.version) : wish;
    });
    if (!draft) return fields;
    const [has, taken] = [
      new Set(placed.map(({ path }) => path)),
      new Set(fields.map((each) => each.qualifiedName)),
    ];
    const isOurs = !existing || isCreatedBy(existing.entity, push.signer);
    for (const path of draft.paths.filter((each) => !has.has(each) && (isOurs || !isBlank(notesOn(each))))) {
      const free = fieldStems(path, draft.stem)
        .map((stem) => qualified(push, stem))
        .find((each) => !taken.has(each));
      if (!free) continue;
      taken.add(free);
      fields.push(
        described(
          newWish(`${topic.id}#${path}`, 'field', 'avro_field', free, notesOn(path)),
          path,
          draft.version,
        ),
      );
    }
    const schema = existing
      ? wishFor(topic.id, 'schema', existing.entity, noNotes())
      : newWish(topic.id, 'schema', 'avro_schema', name, noNotes());
    return [
      { ...schema, identity: schemaIdentity(push, topic, draft), links: { fields: guidsOf(fields) } },
      ...fields,
    ];
  });
}

/** The topic's entity goes only if nobody else has put anything on it, its schemas or their fields. */
function withdrawal(push: Push, { id }: OwnTopic, entity: Entity, schemas: Schema[]): Unit {
  const all = [
    wishFor(id, 'topic', entity, noNotes()),
    ...schemas.flatMap((schema) => [
      wishFor(id, 'schema', schema.entity, noNotes()),
      ...schema.fields.map((field) => wishFor(id, 'field', field, noNotes())),
    ]),
  ];
  return withdrawn(push, id, all);
}

/** Brings these topics, their schemas and their fields up to date in Atlas. */
export async function pushTopics(push: Push, names: string[]): Promise<void> {
  const due = (await loadTopics(push, names)).filter((topic) =>
    push.isDue(`topic ${topic.name}`, topic.withdrawn ? null : topic),
  );
  const found = await findTopics(
    push,
    due.map(({ name }) => name),
  );
  const linkedTo = await schemasOf(
    push,
    [...found.values()].flatMap(({ entity }) => entity ?? []),
  );
  const units: Unit[] = [];
  const kept = due.flatMap((topic) => {
    const { stem, entity } = found.get(topic.name) ?? {};
    if (topic.withdrawn && entity) units.push(withdrawal(push, topic, entity, linkedTo(entity)));
    if (topic.withdrawn || !stem || (!entity && topic.presence.state !== 'present')) return [];
    return {
      topic,
      stem,
      entity,
      linked: linkedTo(entity),
      drafts: draftsOf(push, topic, stem, linkedTo(entity)),
    };
  });

  // A schema may be there without its link, as after its topic was deleted and made again.
  const unlinked = kept.flatMap(({ linked, drafts }) =>
    drafts
      .map(({ stem }) => qualified(push, stem))
      .filter((name) => !linked.some(({ entity }) => qualifiedNameOf(entity) === name)),
  );
  const strays = new Map(
    (await withFields(push, [...(await push.client.named('avro_schema', unlinked)).values()])).map((each) => [
      qualifiedNameOf(each.entity),
      each,
    ]),
  );

  for (const { topic, stem, entity, linked, drafts } of kept) {
    const { id, name, notes, presence } = topic;
    const schemas = [...linked, ...drafts.flatMap((draft) => strays.get(qualified(push, draft.stem)) ?? [])];
    const parts = schemaWishes(push, topic, schemas, drafts);
    const wish: Wish = {
      ...(entity
        ? wishFor(id, 'topic', entity, notes)
        : newWish(id, 'topic', 'kafka_topic', qualified(push, stem), notes)),
      identity: { name, topic: name, uri: name },
      facts:
        presence.state === 'present'
          ? { partitionCount: presence.partitions, replicationFactor: presence.replicationFactor }
          : {},
      links: {
        avroSchema: guidsOf([
          ...related(entity, 'avroSchema'),
          ...parts.filter(({ thing }) => thing === 'schema'),
        ]),
      },
    };
    units.push({ id, wishes: [wish, ...parts] });
  }
  await applyUnits(push, units);
}
