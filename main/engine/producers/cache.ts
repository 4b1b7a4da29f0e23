import type { TopicProducers } from '../../../shared/contract/producers.ts';
import { ProblemError, STOPPED } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { recordPaces } from '../diagnosis/pace.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { catchUp } from '../masking/catch-up.ts';
import { maskedPaths } from '../masking/plan.ts';
import { fromJson, toJson, type Store } from '../store/store.ts';
import { appendsMark, appendsOf, keyOf, locateAmong, locateOlder, placeOf, type Located } from './appends.ts';
import { recordWriters } from './edges.ts';
import { readHeaders } from './headers.ts';
import { readProducers } from './read.ts';
import type { Budget } from './recent-batches.ts';
import { surveyTopic, type TopicSurvey } from './survey.ts';

export { readProducers };

export interface RefreshOptions {
  signal: AbortSignal;
  budget?: Budget;
  /** By default the survey opens sockets of its own, and closes them. */
  client?: KafkaClient;
}

/** For a topic. A log that points at an older batch has it fetched. */
const MAX_PLACES = 2000;

/** The batches that the request log points at. Each is fetched once, and then remembered. */
async function locate(
  store: Store,
  { key, clusterId }: Connection,
  topic: string,
  survey: TopicSurvey,
  { client, signal }: { client: KafkaClient; signal: AbortSignal },
) {
  const mark = appendsMark(store, clusterId, topic);
  const appends = appendsOf(store, clusterId, topic);
  const before = store.get<{ located: string; mark: string }>(
    `SELECT located, appends_mark AS mark FROM cache_surveys
     WHERE connection = @key AND topic = @topic AND topic_uuid IS @uuid`,
    { key, topic, uuid: survey.topicUuid },
  );
  const atHand = locateAmong(
    appends,
    survey.producers.flatMap(({ writes }) => writes),
  );
  const byPlace = new Map(
    [...(fromJson<Located[]>(before?.located ?? null) ?? []), ...atHand].map((each) => [
      keyOf(each.place[0], each.place[1]),
      each,
    ]),
  );
  const known = appends.flatMap(({ partition, offset }) => byPlace.get(keyOf(partition, offset)) ?? []);
  const older = before?.mark === mark ? [] : await locateOlder(client, topic, appends, known, signal);
  return { mark, located: [...known, ...older] };
}

function save(
  context: Context,
  connection: Connection,
  topic: string,
  { producers, topicUuid, complete, surveyedAt, window, problems }: TopicSurvey,
  { mark, located }: { mark: string; located: Located[] },
): void {
  const { store, connections } = context;
  const masks = maskedPaths(context, connection, topic);
  const rows = producers.map(({ writing, writes }, position) => ({
    position,
    producerId: writing.producerId,
    writing: toJson(writing),
    headers: toJson(readHeaders(writes, 1 / producers.length, masks)),
    batches: toJson(
      writes
        .toSorted((a, b) => (b.timeMs ?? 0) - (a.timeMs ?? 0))
        .slice(0, Math.ceil(MAX_PLACES / producers.length))
        .map(placeOf),
    ),
  }));
  const here = { key: connection.key, topic };
  store.transaction(() => {
    // It may have been removed, or pointed at another cluster, while the brokers were being asked.
    if (connections.byKey(connection.key)?.clusterId !== connection.clusterId)
      throw new ProblemError(STOPPED);
    store.run('DELETE FROM cache_surveys WHERE connection = @key AND topic = @topic', here);
    store.run(
      'INSERT INTO cache_surveys VALUES (@key, @topic, @topicUuid, @surveyedAt, @survey, @complete, @located, @mark)',
      {
        ...here,
        topicUuid,
        surveyedAt,
        mark,
        survey: toJson({ surveyedAt, window, problems }),
        complete: Number(complete),
        located: toJson(located),
      },
    );
    for (const row of rows)
      store.run(
        'INSERT INTO cache_producers VALUES (@key, @topic, @position, @producerId, @writing, @headers, @batches)',
        { ...here, ...row },
      );
  });
}

/** Surveys a topic, saves what was found, and records the edges of the applications behind it. It emits nothing. */
export async function refreshProducers(
  context: Context,
  given: Connection,
  topic: string,
  { signal, budget, client: lent }: RefreshOptions,
): Promise<{ survey: TopicSurvey; attributed: TopicProducers }> {
  const { store, connections, now } = context;
  const client = lent ?? connections.openClient(given);
  const close = () => lent ?? client.close();
  signal.addEventListener('abort', close);
  try {
    // The team's latest registrations decide who it is, and its latest masks which headers may be kept.
    const { connection, problem } = await catchUp(context, given);
    const survey = await surveyTopic(client, topic, { budget, now, signal });
    if (problem) survey.problems.push(problem);
    const appends = await locate(store, connection, topic, survey, { client, signal });
    signal.throwIfAborted();
    save(context, connection, topic, survey, appends);
    const [attributed] = readProducers(context, connection, topic);
    if (!attributed) throw new ProblemError(STOPPED);
    recordWriters(context, connection, [attributed]);
    recordPaces(store, connection.key, survey, attributed);
    return { survey, attributed };
  } finally {
    signal.removeEventListener('abort', close);
    close();
  }
}
