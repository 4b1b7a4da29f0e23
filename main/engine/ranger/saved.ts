// The Ranger of a connection, as it was last read.
import { hash } from 'node:crypto';
import { RangerOptions, type RangerStatus } from '../../../shared/contract/ranger.ts';
import type { Problem, Reply } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { listEndpoints, type SavedEndpoint } from '../endpoints/saved.ts';
import { fromJson, toJson, type Store } from '../store/store.ts';
import type { Snapshot } from './snapshot.ts';

export interface RangerSource extends Pick<RangerStatus, 'name' | 'origin' | 'options'> {
  endpoint?: SavedEndpoint | undefined;
}
export interface SavedRanger extends RangerSource, Pick<RangerStatus, 'readAt' | 'problem'> {
  snapshot: Snapshot | null;
}

type Row = Pick<SavedRanger, 'name' | 'origin' | 'readAt'> &
  Record<'problem' | 'digest', string | null> & { options: string };

const parsed = new WeakMap<Store, Map<number, { digest: string; snapshot: Snapshot }>>();

/** The same object for as long as its content is, so that what is worked out from it can be kept. */
function snapshotOf(store: Store, key: number, digest: string): Snapshot {
  const kept = parsed.get(store) ?? new Map<number, { digest: string; snapshot: Snapshot }>();
  const known = kept.get(key);
  if (known?.digest === digest) return known.snapshot;
  const row = store.get<{ json: string }>('SELECT snapshot AS json FROM rangers WHERE connection = @key', {
    key,
  });
  const snapshot = JSON.parse(row?.json ?? 'null') as Snapshot;
  parsed.set(store, kept.set(key, { digest, snapshot }));
  return snapshot;
}

export const sourceOfEndpoint = (endpoint: SavedEndpoint): RangerSource => ({
  name: endpoint.name,
  origin: 'endpoint',
  options: endpoint.ranger ?? RangerOptions.parse({}),
  endpoint,
});

/** The service's config comes before a saved server, and that before files. */
export function savedRanger(
  context: Pick<Context, 'store' | 'connections'>,
  connection: Connection,
): SavedRanger | null {
  const { key } = connection;
  const row = context.store.get<Row>(
    'SELECT origin, name, options, read_at AS readAt, problem, digest FROM rangers WHERE connection = @key',
    { key },
  );
  const [endpoint] = row?.origin === 'config' ? [] : listEndpoints(context, connection, 'ranger');
  const source = endpoint
    ? sourceOfEndpoint(endpoint)
    : row && { name: row.name, origin: row.origin, options: JSON.parse(row.options) as RangerOptions };
  if (!source) return null;
  const own = row?.origin === source.origin ? row : undefined;
  const read = own?.digest ? snapshotOf(context.store, key, own.digest) : null;
  const snapshot = (source.options.service ?? read?.service) === read?.service ? read : null;
  return {
    ...source,
    snapshot,
    readAt: snapshot && (own?.readAt ?? null),
    problem: fromJson<Problem>(own?.problem ?? null),
  };
}

/** A failure keeps what was read before. */
export function saveReading(
  { store }: Pick<Context, 'store'>,
  { key }: Connection,
  { name, origin, options, endpoint }: RangerSource,
  reply: Reply<Snapshot>,
  time: string,
): void {
  store.run('DELETE FROM rangers WHERE connection = @key AND origin <> @origin', { key, origin });
  store.run(
    `INSERT INTO rangers (connection, origin, endpoint, name, options, problem)
     VALUES (@key, @origin, @endpoint, @name, @options, @problem)
     ON CONFLICT DO UPDATE SET name = @name, options = @options, problem = @problem`,
    {
      key,
      origin,
      name,
      endpoint: endpoint?.key ?? null,
      options: JSON.stringify(options),
      problem: reply.ok ? null : toJson(reply.problem),
    },
  );
  if (!reply.ok) return;
  const snapshot = JSON.stringify(reply.value);
  store.run(
    'UPDATE rangers SET read_at = @time, digest = @digest, snapshot = @snapshot WHERE connection = @key',
    {
      key,
      snapshot,
      time,
      digest: hash('sha256', snapshot),
    },
  );
}
