// The applications and edges that may be stated in Atlas as facts.
import type { Evidence } from '../../../shared/contract/lineage.ts';
import { parseId } from '../../../shared/ids.ts';
import { readFacts } from '../evidence/facts.ts';
import { directFeeds } from '../lineage/flow.ts';
import { loadLandscape } from '../lineage/landscape.ts';
import type { Push } from './apply.ts';
import { isAtlasSource, isBlank, loadNotes, noNotes, type Notes } from './own-notes.ts';
import { isInScope } from './run.ts';
import { processGuids } from './standing.ts';

export interface OwnProcess {
  id: string;
  /** What comes before the `@`. */
  stem: string;
  name: string;
  inputs: string[];
  outputs: string[];
  notes: Notes;
}

/** Notes on an application that is known only as other people's processes in Atlas. */
export interface Annotation {
  id: string;
  guids: string[];
  notes: Notes;
}

const isFirm = ({ current, grade, source }: Evidence) =>
  current && (grade === 'observed' || grade === 'declared') && !isAtlasSource(source);

export function loadOwnLineage(push: Push): {
  apps: OwnProcess[];
  flows: OwnProcess[];
  annotations: Annotation[];
} {
  const { context, connection, covers } = push;
  const landscape = loadLandscape(context, [connection]);
  function isDataset(id: string): boolean {
    const { kind, name = '', clusterId } = parseId(id) ?? {};
    const isHere = kind === 'topic' && clusterId === connection.clusterId && isInScope(push, name);
    return (isHere || (clusterId === null && kind !== 'app' && kind !== 'field')) && covers(id);
  }
  const uses = landscape.uses.filter(({ evidence }) => evidence.some(isFirm));
  const [into, outOf] = [Map.groupBy(uses, ({ to }) => to), Map.groupBy(uses, ({ from }) => from)];
  const existence = new Map(
    readFacts(context.store, connection.workspace, { subjectPrefix: 'app://', fieldPrefix: 'exists' }).map(
      ({ subject, evidence }) => [subject, evidence],
    ),
  );
  const notes = loadNotes(
    context.store,
    connection.workspace,
    [...landscape.apps.keys()],
    push.terms.deleted,
  );

  const [apps, annotations]: [OwnProcess[], Annotation[]] = [[], []];
  for (const { id, name, grade } of landscape.apps.values()) {
    const own = (covers(id) && notes.get(id)) || noNotes();
    const inputs = (into.get(id) ?? [])
      .map(({ from }) => from)
      .filter(isDataset)
      .sort();
    const outputs = (outOf.get(id) ?? [])
      .map(({ to }) => to)
      .filter(isDataset)
      .sort();
    const evidence = existence.get(id);
    const isStated = evidence ? evidence.some(isFirm) : !isBlank(own) && grade !== 'inferred';
    const isOwn = covers(id) && (isStated || inputs.length + outputs.length > 0);
    if (isOwn) apps.push({ id, stem: name, name, inputs, outputs, notes: own });
    const guids = evidence?.flatMap(({ source, detail }) =>
      isAtlasSource(source) ? processGuids(detail) : [],
    );
    if (guids?.length) annotations.push({ id, guids, notes: isOwn ? noNotes() : own });
  }

  const nameOf = (id: string) => (id.startsWith('kafka://') ? (parseId(id)?.name ?? id) : id);
  const flows = directFeeds(landscape, uses)
    .filter(({ from, to, evidence }) => evidence.some(isFirm) && isDataset(from) && isDataset(to))
    .map(({ from, to }) => ({
      id: from,
      stem: `${nameOf(from)}>${nameOf(to)}`,
      name: `${nameOf(from)} to ${nameOf(to)}`,
      inputs: [from],
      outputs: [to],
      notes: noNotes(),
    }));
  return { apps, flows, annotations };
}
