import type { TopicProducers } from '../../../shared/contract/producers.ts';
import { attempt } from '../../../shared/problem.ts';
import { loadApps } from '../apps/load.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readProducers, refreshProducers } from './cache.ts';
import { unsurveyedSources } from './echoes.ts';
import { recordWriters } from './edges.ts';
import { GLANCE } from './survey.ts';

const MAX_SOURCES = 30;

/** Where a header alone points at an application, looks at the topics that it could have been copied from. */
export async function checkHeaders(
  context: Context,
  connection: Connection,
  found: TopicProducers,
): Promise<TopicProducers> {
  const { store, connections, closing: signal } = context;
  const hangsOnHeader = found.producers.some(({ candidates }) =>
    candidates.some(({ known, evidence }) => known && evidence.some(({ source }) => source === 'header')),
  );
  const sources = hangsOnHeader ? unsurveyedSources(store, connection, loadApps(store, connection)) : [];
  if (sources.length === 0 || sources.length > MAX_SOURCES) return found;
  const client = connections.openClient(connection);
  try {
    for (const topic of sources) {
      const reply = await attempt(() =>
        refreshProducers(context, connection, topic, { signal, client, budget: GLANCE }),
      );
      if (!reply.ok) return found;
    }
  } finally {
    client.close();
  }
  const checked = readProducers(context, connection, found.topic);
  recordWriters(context, connection, checked);
  return checked[0] ?? found;
}
