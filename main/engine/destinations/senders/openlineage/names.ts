// Ids as OpenLineage's integrations name the same things, so that both meet in one graph.
import { encodeName, parseId } from '../../../../../shared/ids.ts';
import type { OpenLineageDestination } from '../../../../../shared/service/destinations/openlineage.ts';
import { readablePath } from '../../../../../shared/store-ids.ts';
import type { Connection } from '../../../clusters/connections.ts';
import type { Context } from '../../../context.ts';
import { listStores } from '../../../stores/saved.ts';
import type { Name } from './spec.ts';

const NO_DATASETS = new Set([
  'app',
  'team',
  'term',
  'policy',
  'tag',
  'rule',
  'environment',
  'service',
  'incident',
]);

/** A topic's columns are its value's fields. Those of its key and headers keep their prefix. */
export function columnOf(id: string): string {
  const path = id.slice(id.indexOf('#') + 1);
  return readablePath(id.startsWith('kafka://') ? path.replace(/^value\./, '') : path);
}

export function namer(
  context: Context,
  members: Connection[],
  { namespace, namespaces }: OpenLineageDestination,
) {
  const servers = new Map<string, string>();
  for (const { id, kind, url } of listStores(context, members)) {
    const { hostname, port } = new URL(url);
    servers.set(id, `${kind}://${hostname}${port || kind === 'postgres' ? `:${port || 5432}` : ''}`);
  }
  const given = new Map(Object.entries(namespaces));
  for (const { name, clusterId, bootstrap } of members)
    servers.set(`kafka://${encodeName(clusterId ?? '')}`, given.get(name) ?? `kafka://${bootstrap[0]}`);

  const serverOf = (id: string) => {
    const start = id.split('/', 3).join('/');
    return given.get(start) ?? servers.get(start) ?? start;
  };

  return {
    /** Null for what is no dataset. */
    dataset(id: string): Name | null {
      const { kind = '', name = '', clusterId = null } = parseId(id) ?? {};
      if (clusterId !== null) return kind === 'topic' ? { namespace: serverOf(id), name } : null;
      if (kind === 'bigquery') return { namespace: kind, name };
      if (kind === 'file') return { namespace: kind, name: `/${name}` };
      const [, , instance, ...path] = id.split('/');
      if (NO_DATASETS.has(kind) || path.length === 0) return null;
      const decoded = (text = '') => parseId(`name://${text}`)?.name ?? text;
      return {
        namespace: kind === 'dataset' ? decoded(instance) : serverOf(id),
        name: decoded(path.join('/')),
      };
    },
    /** A group or a principal that no application claims is a job of its cluster. */
    job(id: string): Name {
      const { kind, name = id } = parseId(id) ?? {};
      return kind === 'app' ? { namespace, name } : { namespace: serverOf(id), name: `${kind}:${name}` };
    },
  };
}

export type Namer = ReturnType<typeof namer>;
