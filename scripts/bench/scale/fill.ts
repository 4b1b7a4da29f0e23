// Saves a generated cluster with the code that saves a real one. It runs the engine's source.
import { ClusterSettings } from '../../../shared/contract/clusters.ts';
import { Connections } from '../../../main/engine/clusters/connections.ts';
import { saveSurvey } from '../../../main/engine/discovery/save.ts';
import { parseEvent } from '../../../main/engine/governance/events.ts';
import { writeLedger } from '../../../main/engine/governance/ledger.ts';
import { deriveFields } from '../../../main/engine/schemas/derive.ts';
import { infer } from '../../../main/engine/schemas/infer.ts';
import { saveSample } from '../../../main/engine/schemas/samples.ts';
import { count, newTally } from '../../../main/engine/schemas/tally.ts';
import { Store } from '../../../main/engine/store/store.ts';
import { CLUSTER_ID, generatedEvents, generatedSurvey, type Size } from './generated-cluster.ts';
import { fieldNames } from './names.ts';

/** A recording, so that nothing tries to reach its brokers. */
function addConnection(store: Store): { key: number; workspace: number } {
  const settings = ClusterSettings.parse({
    name: 'generated',
    color: 'blue',
    bootstrap: ['generated.invalid:9092'],
  });
  const connections = new Connections(store);
  const { key } = connections.save(settings);
  store.run('UPDATE connections SET recording = 1, cluster_id = @id WHERE id = @key', {
    id: CLUSTER_ID,
    key,
  });
  return { key, workspace: connections.save(settings, key).workspace ?? 0 };
}

function saveSamples(store: Store, perTopic: number, takenAt: string): void {
  const topics = store.all<{ id: number; name: string }>(
    "SELECT id, name FROM cache_entities WHERE kind = 'topic'",
  );
  for (const { id, name } of topics) {
    const tally = newTally();
    count(tally, Object.fromEntries(fieldNames(name, perTopic).map((field) => [field, 'text'])), 0);
    const nothingElse = { headers: [], schemas: [], nullRates: {} };
    const inferred = infer('value', tally);
    saveSample(store, id, { takenAt, records: 1, formats: { json: 1 }, inferred, ...nothingElse });
  }
}

export async function fill(dataDir: string, size: Size): Promise<void> {
  const store = new Store(dataDir);
  try {
    const { key, workspace } = addConnection(store);
    const time = new Date().toISOString();
    const target = { store, connection: key, clusterId: CLUSTER_ID, time };
    await saveSurvey(target, generatedSurvey(size));
    const perTopic = Math.round((size.fields ?? 0) / size.topics);
    if (perTopic > 0) store.transaction(() => saveSamples(store, perTopic, time));
    await deriveFields(store, key);
    writeLedger(store, workspace, (ledger) => {
      for (const { key, value } of generatedEvents(size)) {
        const event = parseEvent(Buffer.from(value));
        if (event.kind === 'bad') throw new Error(event.reason);
        ledger.receive(event, Buffer.from(key), null);
      }
    });
    store.run('UPDATE workspaces SET topic_exists = 1, read_at = @time', { time });
  } finally {
    store.close();
  }
}
