// The demo's data folder: a connection to the sandbox, and a few notes so that the catalog is not bare.
import type { Cluster } from '../../shared/contract/clusters.ts';
import type { Decoding } from '../../shared/contract/decoding.ts';
import { tagField } from '../../shared/metadata/fields.ts';
import type { Sandbox } from '../sandbox/index.ts';
import { AVRO_FILE, PROTO_FILE, SETTLEMENT_COLUMNS } from '../sandbox/shop/encodings.ts';
import { SetupError } from '../setup/error.ts';
import { withEngine, type Call } from './engine.ts';
import { addServers } from './servers.ts';
import { NOTES, type Note } from './notes.ts';
import { REGISTRATIONS, TEAMS } from './registrations.ts';
import { writeStewardship } from './stewardship.ts';

export const CONNECTION = 'sandbox';

/** Adds the connection, or points it at where the sandbox is now. Its name, colour and mode are the user's. */
async function connect(call: Call, { clientProperties: path, bootstrap }: Sandbox): Promise<Cluster> {
  const { security } = await call('clusters.import', { path });
  const usesSandboxLogin = ({ security: { sasl } }: Cluster) =>
    sasl !== null && 'password' in sasl && sasl.password.from === 'config' && sasl.password.path === path;
  const all = await call('clusters.list', {});

  const saved = all.find(usesSandboxLogin) ?? all.find(({ name }) => name === CONNECTION);
  if (!saved) {
    return call('clusters.add', {
      name: CONNECTION,
      environment: 'demo',
      color: 'teal',
      bootstrap: [bootstrap],
      security,
    });
  }
  return call('clusters.update', { cluster: saved.name, changes: { bootstrap: [bootstrap] } });
}

/** An entity that anyone has ever edited is left alone, even if they cleared it. */
async function writeNotes(call: Call, cluster: string, notes: Record<string, Note>): Promise<void> {
  const visible = new Set(
    (await call('catalog.search', { cluster, query: '' })).map(({ kind, name }) => `${kind}:${name}`),
  );
  for (const [entity, { tags = [], ...fields }] of Object.entries(notes)) {
    if (!visible.has(entity.includes(':') ? entity : `topic:${entity.split('#')[0]}`)) continue;
    if ((await call('metadata.history', { cluster, entity })).length > 0) continue;
    const changes = [
      ...Object.entries(fields).map(([field, value]) => ({ field, value })),
      ...tags.map((tag) => ({ field: tagField(tag), value: true })),
    ];
    await call('metadata.edit', { targets: [{ cluster, entity }], changes });
  }
}

/** Like the notes, each is written once. */
async function registerApps(call: Call, cluster: string): Promise<void> {
  const isNew = async (entity: string) => (await call('metadata.history', { cluster, entity })).length === 0;
  const apps = [];
  for (const app of REGISTRATIONS) if (await isNew(`app://${app.name}`)) apps.push(app);
  if (apps.length > 0) await call('apps.register', { cluster, apps });
  for (const [name, contact] of Object.entries(TEAMS))
    if (await isNew(`team://${name}`)) await call('teams.set', { cluster, name, ...contact });
}

/** What detection cannot know. */
const DECODINGS: Record<string, Partial<Decoding>> = {
  'billing.settlements': { key: { format: 'int64' }, value: { format: 'csv', columns: SETTLEMENT_COLUMNS } },
  'warehouse.scans': { key: { format: 'uuid' }, value: { format: 'msgpack' } },
  'shipping.parcel-positions': { value: { schemaFile: PROTO_FILE, message: 'shop.shipping.ParcelPosition' } },
  'analytics.loyalty-points': { value: { schemaFile: AVRO_FILE } },
};

/** A topic that has any decoding saved is left alone. */
async function saveDecodings(call: Call, cluster: string): Promise<void> {
  for (const [topic, decoding] of Object.entries(DECODINGS)) {
    const { key, value } = await call('decoding.get', { cluster, topic });
    if (Object.keys({ ...key, ...value }).length === 0)
      await call('decoding.set', { cluster, topic, ...decoding });
  }
}

/** A field is in the catalog once its topic has been sampled. */
async function sampleTaggedTopics(call: Call, cluster: string): Promise<void> {
  const entities = Object.values(NOTES).flatMap(Object.keys);
  for (const topic of new Set(entities.flatMap((entity) => /^(.+)#/.exec(entity)?.[1] ?? [])))
    await call('fields.sample', { cluster, topic });
}

export async function prepareWorkspace(dataDir: string, sandbox: Sandbox): Promise<void> {
  const { cluster, hasReadEdits } = await withEngine({ dataDir }, async (call) => {
    const { name } = await connect(call, sandbox);
    await addServers(call, name, sandbox);
    const [status] = await call('sync.run', { cluster: name });
    if (status?.problem)
      throw new SetupError(status.problem.message, `To start the demo's data afresh, delete ${dataDir}`);
    await saveDecodings(call, name);
    await sampleTaggedTopics(call, name);
    const [workspace] = await call('governance.status', { cluster: name });
    return { cluster: name, hasReadEdits: workspace?.readProblem === null };
  });
  if (!hasReadEdits) return;
  for (const [user, notes] of Object.entries(NOTES))
    await withEngine({ dataDir, user }, (call) => writeNotes(call, cluster, notes));
  await withEngine({ dataDir, user: 'mei' }, (call) => registerApps(call, cluster));
  await withEngine({ dataDir, user: 'priya' }, (call) => writeStewardship(call, cluster));
  // The first edit made the governance topic, which the list of topics should show.
  await withEngine({ dataDir }, (call) => call('sync.run', { cluster }));
}
