import { edgeField } from '../../../shared/metadata/evidence-fields.ts';
import { canonicalId, kafkaId, namedId } from '../../../shared/ids.ts';
import { isUsableName } from '../apps/plan.ts';
import { isTopicName } from '../audit/event.ts';
import { datasetId, instanceAt, schemeOf } from '../evidence/datasets.ts';
import { topicNameOf } from './bundles.ts';
import { isCreatedBy, isOwnType } from './marks.ts';
import { isInScope, type Run } from './run.ts';
import type { Statements } from './statements.ts';
import { APPLICATION, DATASET } from './types.ts';
import { guidsOf, qualifiedNameOf, related, textOf, type Entity } from './wire.ts';

const MAX_PROCESSES_LISTED = 1000;
const RESERVED_SCHEMES = ['app', 'kafka', 'term', 'tag', 'team', 'rule', 'policy', 'service'];

/** What an entity of Headwater's own types stands for, if this workspace pushed it. */
export function ownIdOf({ signer }: Run, entity: Entity): string | null {
  if (!isCreatedBy(entity, signer)) return null;
  if (entity.typeName === APPLICATION) return namedId('app', textOf(entity, 'name'));
  return entity.typeName === DATASET ? canonicalId(textOf(entity, 'headwaterId')) : null;
}

export const appIdOf = (process: Entity): string => namedId('app', textOf(process, 'name').trim());

/** `hive_table` `sales.orders@prod` is `hive://prod/sales.orders`. An address in the name is never shared. */
export function foreignDatasetId(typeName: string, qualifiedName: string): string {
  const scheme = schemeOf(typeName.split('_', 1)[0] ?? '');
  const [, address, rest = qualifiedName] = /^[\w+.:-]+:\/\/([^/]*)(.*)$/s.exec(qualifiedName) ?? [];
  const [, path = rest, instance] = /^(.*)@([^@/]+)$/s.exec(rest) ?? [];
  const home = instance ?? (address ? instanceAt(scheme, address) : 'atlas');
  return datasetId(RESERVED_SCHEMES.includes(scheme) ? 'dataset' : scheme, home, path.replace(/[?;].*/s, ''));
}

/** States the applications that these processes are, if they read or write a topic of this cluster. */
export async function readProcesses(run: Run, processes: Entity[], statements: Statements): Promise<void> {
  const { tally, connection, types } = run;
  const isTopic = ({ typeName }: { typeName: string }) => types.ancestry(typeName).includes('kafka_topic');
  const endsOf = (process: Entity) => [...related(process, 'inputs'), ...related(process, 'outputs')];
  const candidates = processes.filter((each) => !isOwnType(each.typeName) && endsOf(each).some(isTopic));
  const datasets = await run.client.entities(guidsOf(candidates.flatMap(endsOf)), { related: false });
  function idOf(dataset: Entity | undefined): string | null {
    if (!dataset) return null;
    if (isOwnType(dataset.typeName)) return ownIdOf(run, dataset);
    if (!isTopic(dataset)) return foreignDatasetId(dataset.typeName, qualifiedNameOf(dataset));
    const name = topicNameOf(run, dataset);
    return name && isTopicName(name) && isInScope(run, name)
      ? kafkaId(connection.clusterId, 'topic', name)
      : null;
  }
  const here = candidates
    .filter((each) => endsOf(each).some(({ guid }) => idOf(datasets.get(guid))?.startsWith('kafka://')))
    .sort((a, b) => (a.guid < b.guid ? -1 : 1));

  for (const [id, namesakes] of Map.groupBy(here, appIdOf)) {
    // Hive names a process after its query, which may hold values.
    const { named = [], unnamed = [] } = Object.groupBy(namesakes, (each) =>
      isUsableName(textOf(each, 'name').trim()) ? 'named' : 'unnamed',
    );
    for (const { typeName, guid } of unnamed)
      tally.omit('A process whose name is not one short line', `${typeName} ${guid}`);
    if (named.length === 0) continue;
    const listed = guidsOf(named).slice(0, MAX_PROCESSES_LISTED).join(' ');
    statements.say(id, 'exists', true, { cluster: connection.clusterId, processes: listed });
    for (const process of named) {
      statements.notes(id, process);
      for (const [side, relation] of [
        ['inputs', 'reads'],
        ['outputs', 'writes'],
      ] as const)
        for (const { guid, displayText } of related(process, side)) {
          const dataset = idOf(datasets.get(guid));
          if (dataset) statements.say(id, edgeField(relation, dataset));
          else
            tally.omit(
              'An edge to a topic of another namespace, or one that is left out',
              displayText || guid,
            );
        }
    }
  }
}
