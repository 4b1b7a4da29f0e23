import { join } from 'node:path';
import { z } from 'zod';
import { ClusterSettings } from '../../../shared/contract/clusters.ts';
import type { Context } from '../context.ts';
import { KeptFile } from './kept-file.ts';

const Kept = ClusterSettings.extend({ clusterId: z.string().nullable() });
type Kept = z.infer<typeof Kept>;

const fileOf = ({ dataDir }: Pick<Context, 'dataDir'>) =>
  new KeptFile(join(dataDir, 'connections.json'), z.object({ connections: z.array(Kept) }), {
    connections: [],
  });

export const keptNames = (dataDir: string): string[] =>
  fileOf({ dataDir })
    .read()
    .connections.map(({ name }) => name);

/** Also true of one that was added again by hand, under another name. */
const isSame = (one: Kept, other: Kept): boolean =>
  one.name === other.name ||
  (one.governanceTopic === other.governanceTopic &&
    (one.clusterId && other.clusterId
      ? one.clusterId === other.clusterId
      : one.bootstrap.join() === other.bootstrap.join()));

/** Copies the connections' settings out of the cache. Those that the cache has lost stay, but for `gone`. */
export function keepConnections(context: Context, gone?: string): void {
  const file = fileOf(context);
  const merged = ({ connections: kept }: { connections: Kept[] }) => {
    const present = context.connections.list().flatMap((each) => (each.recording ? [] : Kept.parse(each)));
    const lost = kept.filter((old) => old.name !== gone && !present.some((each) => isSame(each, old)));
    // The host of a lost connection's governance topic may be back under another name.
    const nameNow = (name: string | null) => {
      const host = kept.find((old) => old.name === name);
      return (host && present.find((each) => isSame(each, host))?.name) ?? name;
    };
    const hosted = lost.map((old) => ({ ...old, governanceCluster: nameNow(old.governanceCluster) }));
    const isOrphan = ({ governanceCluster: host }: Kept) =>
      host !== null && ![...present, ...lost].some(({ name }) => name === host);
    return { connections: [...present, ...hosted.filter((each) => !isOrphan(each))] };
  };
  if (JSON.stringify(merged(file.read())) !== JSON.stringify(file.read())) file.update(merged);
}

/** A data folder that never had a token or a service keeps no copy. */
export function followConnections(context: Context, gone?: string): void {
  if (fileOf(context).exists) keepConnections(context, gone);
}

type Guest = Pick<Kept, 'governanceCluster'>;

/** A connection can be saved only after the one that holds its governance topic. */
export const hostsFirst = (a: Guest, b: Guest): number =>
  Number(a.governanceCluster !== null) - Number(b.governanceCluster !== null);

export function restoreConnections(context: Context): string[] {
  const { connections, store } = context;
  keepConnections(context);
  const present = connections.list();
  const lost = fileOf(context)
    .read()
    .connections.filter((old) => !present.some((each) => isSame(each, old)));
  store.transaction(() => {
    for (const { clusterId, ...settings } of lost.toSorted(hostsFirst)) {
      const { key } = connections.save(settings);
      // With the id back, a reused address cannot lead a tenant to another cluster. Saving finds the workspace.
      store.run('UPDATE connections SET cluster_id = @clusterId WHERE id = @key', { key, clusterId });
      connections.save(settings, key);
    }
  });
  return lost.map(({ name }) => name);
}
