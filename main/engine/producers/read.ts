import type { Survey, TopicProducers, Writing } from '../../../shared/contract/producers.ts';
import { kafkaId } from '../../../shared/ids.ts';
import { isAccessKnown, loadRanger } from '../access/authorizer.ts';
import { loadApps } from '../apps/load.ts';
import { aclsCovering } from '../catalog/access.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';
import { maskedPaths } from '../masking/plan.ts';
import type { Located, Place } from './appends.ts';
import { permittedByRanger } from '../ranger/permitted.ts';
import { attribute } from './attribution/attribute.ts';
import type { HeaderMarks } from './attribution/scene.ts';
import { echoFinder } from './echoes.ts';
import { withoutOwnEdges } from './edges.ts';
import { withoutMasked } from './headers.ts';
import { loggedWriters, sharedPrincipals, tieFinder } from './logs.ts';
import { permittedBy } from './permitted.ts';

/** The producers of one surveyed topic, or of all, attributed by what is known now. It asks no broker. */
export function readProducers(context: Context, connection: Connection, only?: string): TopicProducers[] {
  const { store } = context;
  const { key, name: cluster, clusterId } = connection;
  const surveys = store.all<{ topic: string; survey: string; complete: number }>(
    `SELECT topic, survey, complete FROM cache_surveys
     WHERE connection = @key ${only === undefined ? '' : 'AND topic = @only'} ORDER BY topic`,
    { key, only: only ?? null },
  );
  if (surveys.length === 0) return [];
  const apps = withoutOwnEdges(loadApps(store, connection));
  const shared = sharedPrincipals(store, clusterId);
  const mayEcho = echoFinder(store, connection, apps);
  const [acls] = readParts(store, key, ['acls']);
  // What was read before the right to read ACLs was taken away may no longer hold.
  const aclsReadAt = acls?.problem && !acls.problem.retriable ? null : acls?.syncedAt;
  const ranger = isAccessKnown(context, connection) ? loadRanger(context, connection) : null;
  const permittedOn = (topic: string) =>
    ranger
      ? permittedByRanger(ranger, topic)
      : aclsReadAt
        ? permittedBy(aclsCovering(context, cluster, 'TOPIC', topic), aclsReadAt)
        : null;

  return surveys.map(({ topic, complete, ...row }) => {
    const survey = JSON.parse(row.survey) as Survey;
    const here = 'WHERE connection = @key AND topic = @topic';
    const jsonOf = <Value>(sql: string, position = 0) =>
      JSON.parse(store.get<{ json: string }>(sql, { key, topic, position })?.json ?? '[]') as Value[];
    const logged = loggedWriters(store, clusterId, topic);
    const tiesOf = tieFinder(store, clusterId, topic, logged);
    const located = Map.groupBy(
      jsonOf<Located>(`SELECT located AS json FROM cache_surveys ${here}`),
      ({ producerId }) => producerId,
    );
    let masks: string[] | undefined;
    const rows = store
      .all<{ position: number; writing: string; headers: string }>(
        `SELECT position, writing, headers FROM cache_producers ${here} ORDER BY position`,
        { key, topic },
      )
      .map(({ position, ...json }) => {
        const writing = JSON.parse(json.writing) as Writing;
        const marks = JSON.parse(json.headers) as HeaderMarks;
        const headers =
          marks.names.length > 0
            ? withoutMasked(marks, (masks ??= maskedPaths(context, connection, topic)))
            : marks;
        const ties = tiesOf(writing.producerId, () => [
          ...(located.get(writing.producerId) ?? []).map(({ place }) => place),
          ...jsonOf<Place>(
            `SELECT batches AS json FROM cache_producers ${here} AND position = @position`,
            position,
          ),
        ]);
        return {
          writing,
          trace: { ...writing, headers, ties, mayEcho: mayEcho(topic, writing.producerId, headers) },
        };
      });
    if (rows.length === 0) return { cluster, topic, ...survey, producers: [] };
    const attributions = attribute({
      topic,
      topicId: kafkaId(clusterId ?? '', 'topic', topic),
      surveyedAt: survey.surveyedAt,
      producers: rows.map(({ trace }) => trace),
      complete: complete === 1,
      apps,
      logged,
      sharedPrincipals: shared,
      permitted: permittedOn(topic),
      canLogRequests: context.connections.unlocks.modeOf(connection, context.now()) === 'full',
    });
    const producers = rows.flatMap(({ writing }, index) =>
      attributions[index] ? { cluster, topic, ...writing, ...attributions[index] } : [],
    );
    return { cluster, topic, ...survey, producers };
  });
}
