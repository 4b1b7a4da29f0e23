// What a connector's servers are called in ids. An address is never shared, so it becomes a name or a hash.
import { hash } from 'node:crypto';
import { edgeOf } from '../../../shared/metadata/evidence-fields.ts';
import { storePlaceOf } from '../../../shared/store-ids.ts';
import { datasetId, instanceAt } from '../evidence/datasets.ts';
import {
  eventSourceOf,
  fromObservation,
  OBSERVATION_COLUMNS,
  type ObservationRow,
} from '../evidence/observation.ts';
import type { Store } from '../store/store.ts';
import { first, type Config } from './config.ts';

/** Connect passes on keys that it does not know, so a connector can say what its server is called. */
export const INSTANCE_KEY = 'headwater.instance';

export interface Neighbours {
  /** The endpoint's name. */
  worker: string;
  clusterIdAt(addresses: string): string | null;
  /** The name of this laptop's store there. */
  storeAt(scheme: string, addresses: string, database?: string): string | null;
  /** The stores' names that the team has published, by fingerprint. */
  teamNames: Map<string, string>;
}

export interface Places extends Pick<Neighbours, 'clusterIdAt'> {
  serverAt(scheme: string, address: string, database?: string): string;
  /** A path is on the workers of one Connect. */
  fileId(): string;
  /** Set once `serverAt` has found a store. Published beside its name, it lets a laptop without that store agree. */
  fingerprint?: string;
}

export function placesOf(config: Config, { worker, clusterIdAt, storeAt, teamNames }: Neighbours): Places {
  const stated = first(config, INSTANCE_KEY);
  const places: Places = {
    clusterIdAt,
    fileId: () => datasetId('file', stated ?? worker, config.file ?? 'console'),
    serverAt(scheme, address, database) {
      if (stated) return stated;
      const unnamed = instanceAt(scheme, address.replace(/^\w+:\/\//, '').replace(/[/,].*/s, ''));
      const fingerprint = hash('sha256', `${scheme} ${unnamed} ${database ?? ''}`, 'hex').slice(0, 12);
      const name = storeAt(scheme, address, database) ?? teamNames.get(fingerprint);
      if (name) places.fingerprint = fingerprint;
      return name ?? unnamed;
    },
  };
  return places;
}

/** Of several names for one server, the first in order, so that every laptop takes the same. */
export function teamNamesOf(store: Store, workspace: number, source: string): Map<string, string> {
  const rows = store.all<ObservationRow>(
    `SELECT ${OBSERVATION_COLUMNS} FROM observations
     WHERE workspace = @workspace AND subject >= 'app://' AND subject < 'app:/0' AND source = @source AND instr(record, '"server"')`,
    { workspace, source: eventSourceOf(source) },
  );
  const names = new Map<string, string>();
  for (const { subject, field, endedAt, detail } of rows.map(fromObservation)) {
    const edge = edgeOf(subject, field);
    const name = edge && storePlaceOf(edge.from === subject ? edge.to : edge.from)?.store;
    const fingerprint = detail?.server;
    if (!name || endedAt || typeof fingerprint !== 'string') continue;
    if (name <= (names.get(fingerprint) ?? name)) names.set(fingerprint, name);
  }
  return names;
}
