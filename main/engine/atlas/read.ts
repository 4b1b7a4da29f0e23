// Reads an Atlas, whole or around the entities that notifications name.
import type { AtlasProgress } from '../../../shared/contract/atlas.ts';
import { kafkaId, namedId, parseId } from '../../../shared/ids.ts';
import { isTopicName } from '../audit/event.ts';
import type { Testimony } from '../evidence/observation.ts';
import { listTopics, topicGroups, topicNameOf } from './bundles.ts';
import { readGlossaries } from './glossary.ts';
import { isOwnType } from './marks.ts';
import { parseSchemaStem, stemOf, termFrom } from './names.ts';
import { cachedTopicNames } from './presence.ts';
import { findOwn, listOwn } from './push-lineage.ts';
import { appIdOf, ownIdOf, readProcesses } from './read-processes.ts';
import { readTopics } from './read-topics.ts';
import { isInScope, progress, type Run } from './run.ts';
import { processGuids, readStanding, type Reading } from './standing.ts';
import { Statements } from './statements.ts';
import { APPLICATION, DATASET } from './types.ts';
import { guidsOf, qualifiedNameOf, type Entity, type Header } from './wire.ts';

const entityOf = (subject: string) => subject.split('#', 1)[0] ?? subject;

const standingOf = ({ context, connection }: Run, source: string, prefixes?: string[]): Testimony[] =>
  [...readStanding(context.store, connection.workspace, source, prefixes).values()].filter(
    ({ endedAt }) => !endedAt,
  );

const importedApps = (standing: Testimony[]) =>
  standing
    .filter(({ subject, field }) => field === 'exists' && subject.startsWith('app://'))
    .map(({ subject, detail }) => ({ id: subject, cluster: detail?.cluster, guids: processGuids(detail) }));

/** Others may have added to an application or a dataset that was pushed. */
async function readOwn(run: Run, typeName: string, stems: string[], statements: Statements): Promise<void> {
  for (const entity of (await findOwn(run, typeName, stems)).values()) {
    const id = ownIdOf(run, entity);
    if (id) statements.notes(id, entity);
  }
}

const namesOf = (ids: string[], kind: string) =>
  ids.flatMap((id) => (parseId(id)?.kind === kind ? (parseId(id)?.name ?? []) : []));
const datasetsIn = (ids: string[]) => ids.filter((id) => !/^(kafka|app|term):/.test(id));

/** All that stands is looked up by its name, so nothing ends only because the search missed it. */
export async function* readAll(run: Run, source: string): AsyncGenerator<AtlasProgress, Reading> {
  const { client, tally, context, connection, scope } = run;
  const startedAt = context.now();
  const statements = new Statements(run);
  const all = standingOf(run, source);
  const elsewhere = new Set(
    importedApps(all).flatMap(({ id, cluster }) => (cluster === connection.clusterId ? [] : id)),
  );
  const covers = (id: string) =>
    (parseId(id)?.clusterId ?? connection.clusterId) === connection.clusterId && !elsewhere.has(id);
  const standing = all.filter(({ subject }) => covers(subject));
  const subjects = [...new Set(standing.map(({ subject }) => entityOf(subject)))];

  const listed: string[] = [];
  for await (const page of listTopics(run, (reason, name) => tally.omit(reason, name))) {
    listed.push(...page);
    yield progress('Listing topics', listed.length);
  }
  const names = [...new Set([...listed, ...cachedTopicNames(run), ...namesOf(subjects, 'topic')])].filter(
    (name) => isTopicName(name) && isInScope(run, name),
  );
  const processes = importedApps(standing).flatMap(({ guids }) => guids);
  let done = 0;
  for (const group of topicGroups(names)) {
    yield progress('Topics', done, names.length);
    processes.push(...(await readTopics(run, group, statements)));
    done += group.length;
  }

  yield progress('Applications and lineage');
  await readProcesses(run, [...(await client.entities(processes)).values()], statements);
  await readOwn(
    run,
    APPLICATION,
    [...(await listOwn(run, APPLICATION)), ...namesOf(subjects, 'app')],
    statements,
  );
  await readOwn(run, DATASET, [...(await listOwn(run, DATASET)), ...datasetsIn(subjects)], statements);

  yield progress('Terms');
  const { terms } = await readGlossaries(client, scope.glossary);
  for (const [first, ...namesakes] of Map.groupBy(terms, ({ term }) => termFrom(term.name).trim()).values()) {
    if (first) statements.term(first.term);
    for (const { term, glossary } of namesakes)
      tally.omit(
        'Another glossary has a term of that name, whose definition is used',
        `${term.name}@${glossary.name}`,
      );
  }
  return { said: statements.all, covers, prefixes: [''], startedAt };
}

function topicsHinted(run: Run, hints: Header[]): string[] {
  const stems = new Set<string>();
  const named = hints.flatMap((hint) => {
    const kinds = run.types.ancestry(hint.typeName);
    const stem =
      kinds.includes('avro_type') &&
      parseSchemaStem(stemOf(qualifiedNameOf(hint), run.scope.namespace) ?? '')?.topic;
    if (stem) stems.add(stem.replace(/~.*/, '').toLowerCase());
    return (kinds.includes('kafka_topic') && topicNameOf(run, hint)) || [];
  });
  const alike = stems.size > 0 ? cachedTopicNames(run).filter((name) => stems.has(name.toLowerCase())) : [];
  return [...new Set([...named, ...stems, ...alike])].filter(
    (name) => isTopicName(name) && isInScope(run, name),
  );
}

/**
 * A notification only says where to look. It may be old or out of order, and it does not show who made a
 * classification, so the entities are read as they are now.
 */
export async function readAround(run: Run, source: string, hints: Header[]): Promise<Reading> {
  const { client, types, context, connection, scope } = run;
  const startedAt = context.now();
  const statements = new Statements(run);
  const topics = topicsHinted(run, hints);
  for (const group of topicGroups(topics)) await readTopics(run, group, statements);

  const stems = (typeName: string) =>
    hints.flatMap(
      (each) => (each.typeName === typeName && stemOf(qualifiedNameOf(each), scope.namespace)) || [],
    );
  const guids = new Set(
    guidsOf(
      hints.filter(({ typeName }) => !isOwnType(typeName) && types.ancestry(typeName).includes('Process')),
    ),
  );
  const processes: Map<string, Entity> = await client.entities([...guids]);
  const apps = new Set([
    ...stems(APPLICATION).map((name) => namedId('app', name)),
    ...[...processes.values()].map(appIdOf),
  ]);
  const imported = apps.size + guids.size > 0 ? importedApps(standingOf(run, source, ['app://'])) : [];
  for (const app of imported) if (app.guids.some((guid) => guids.has(guid))) apps.add(app.id);
  for (const { id, cluster } of imported) if (cluster !== connection.clusterId) apps.delete(id);
  const namesakes = imported.flatMap((app) =>
    apps.has(app.id) ? app.guids.filter((guid) => !guids.has(guid)) : [],
  );
  await readProcesses(
    run,
    [...processes.values(), ...(await client.entities(namesakes)).values()],
    statements,
  );
  await readOwn(run, APPLICATION, namesOf([...apps], 'app'), statements);
  await readOwn(run, DATASET, stems(DATASET), statements);

  const subjects = new Set([
    ...topics.map((name) => kafkaId(connection.clusterId, 'topic', name)),
    ...apps,
    ...datasetsIn(stems(DATASET)),
  ]);
  const covers = (subject: string) => subjects.has(entityOf(subject));
  return {
    said: statements.all.filter(({ subject }) => covers(subject)),
    covers,
    prefixes: [...subjects],
    startedAt,
  };
}
