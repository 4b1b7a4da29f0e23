import { kafkaId } from '../../../shared/ids.ts';
import { findTopics, pathFinder, schemasOf } from './bundles.ts';
import { processesOf } from './marks.ts';
import { withItsFields } from './own-notes.ts';
import { presenceOf } from './presence.ts';
import type { Run } from './run.ts';
import { hasOthersNotes, type Statements } from './statements.ts';
import { guidsOf, qualifiedNameOf } from './wire.ts';

export const UNPLACED_FIELD = "A field that fits none of its topic's";

/** By topic: the paths of its schemas and samples, and those that anyone has written about. */
function knownPaths({ context: { store }, connection: { key, workspace } }: Run, ids: string[]) {
  const rows = store.all<{ topic: string; path: string }>(
    `SELECT j.value AS topic, f.path FROM json_each(@ids) j
       CROSS JOIN cache_entities e ON e.subject = j.value AND +e.connection = @key JOIN cache_fields f ON f.topic = e.id
     UNION SELECT j.value, substr(a.subject, length(j.value) + 2) FROM json_each(@ids) j
       CROSS JOIN annotations a ON a.workspace = @workspace AND ${withItsFields('a.subject')} AND a.subject <> j.value`,
    { key, workspace, ids: JSON.stringify(ids) },
  );
  return Map.groupBy(rows, ({ topic }) => topic);
}

/** States what Atlas says of these topics and their fields. Returns the guids of the processes around them. */
export async function readTopics(run: Run, names: string[], statements: Statements): Promise<string[]> {
  const { tally, connection } = run;
  const idOf = (name: string) => kafkaId(connection.clusterId, 'topic', name);
  const found = [...(await findTopics(run, names))].flatMap(([name, { entity }]) =>
    entity ? { name, entity } : [],
  );
  const presence = await presenceOf(
    run,
    found.map(({ name }) => name),
  );
  const { gone = [], here = [] } = Object.groupBy(found, ({ name }) =>
    presence(name).state === 'gone' ? 'gone' : 'here',
  );
  for (const { entity } of gone) tally.omit(`${connection.name} has no such topic`, qualifiedNameOf(entity));
  const schemas = await schemasOf(
    run,
    here.map(({ entity }) => entity),
  );
  const paths = knownPaths(
    run,
    here.map(({ name }) => idOf(name)),
  );
  for (const { name, entity } of here) {
    const id = idOf(name);
    statements.notes(id, entity);
    const pathOf = pathFinder(run, paths.get(id)?.map(({ path }) => path) ?? []);
    for (const { entity: schema, fields } of schemas(entity)) {
      if (hasOthersNotes(schema))
        tally.omit('Notes on a whole schema, not on its topic or a field', qualifiedNameOf(schema));
      for (const field of fields) {
        const path = pathOf(schema, field);
        if (path !== null) statements.notes(`${id}#${path}`, field);
        else if (hasOthersNotes(field)) tally.omit(UNPLACED_FIELD, qualifiedNameOf(field));
      }
    }
  }
  return guidsOf(here.flatMap(({ entity }) => processesOf(entity)));
}
