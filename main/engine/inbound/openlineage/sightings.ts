import type { LineageEvent } from '../../../../shared/contract/inbound-bodies.ts';
import { edgeField } from '../../../../shared/metadata/evidence-fields.ts';
import { textOf } from '../../audit/parse/json.ts';
import type { Context } from '../../context.ts';
import { facet, lineageOf, ownerOf, readJobEvents, type datasetNamer } from '../../documents/openlineage.ts';
import type { Sighting } from '../../evidence/sightings.ts';
import { Statement } from '../../evidence/statement.ts';

type Namer = ReturnType<typeof datasetNamer>;

/** `about` tells one source from another of the same token: a job's namespace and name. */
export type Said = { about: string; sightings: Sighting[] } | { refusal: string; path: string };

function readDataset({ dataset, eventTime: lastSeen }: LineageEvent, idOf: Namer): Said {
  const id = dataset && idOf(dataset, []);
  if (!id)
    return {
      path: 'dataset.name',
      refusal: "It is empty, too long, or in Kafka's namespace and not a topic's name.",
    };
  // It is about no application, so each field names its subject.
  const said = new Statement('', 'declared')
    .say('owner', ownerOf(dataset), { lastSeen }, id)
    .say('description', textOf(facet(dataset, 'documentation').description), { lastSeen }, id);
  // Only its broker can tell that a topic exists.
  if (!id.startsWith('kafka://')) said.say('exists', true, { lastSeen }, id);
  for (const { from, extra, column } of lineageOf(dataset, id, {}, (input) => idOf(input, []))) {
    said.say(edgeField('feeds', id), true, { lastSeen, ...extra }, from);
    if (column)
      said.say(edgeField('feeds', column.target), true, { lastSeen, detail: column.detail }, column.source);
  }
  return { about: 'datasets', sightings: said.sightings };
}

export function readEvent(
  context: Context,
  event: LineageEvent,
  idOf: Namer,
  skip: (reason: string) => void,
): Said {
  if (!event.job) return readDataset(event, idOf);
  const statements: [string, Statement][] = [];
  function statement(source: string, app: string): Statement {
    const said = new Statement(app, 'declared');
    statements.push([source.slice('openlineage/'.length), said]);
    return said;
  }
  readJobEvents(
    [event],
    { context, statement, skip: (reason) => statements.length > 0 && skip(reason), count() {} },
    idOf,
  );
  const [about, said] = statements[0] ?? [];
  if (about === undefined || !said)
    return { path: 'job.name', refusal: "A job's name is one line of 1 to 250 characters." };
  return { about, sightings: said.sightings };
}
