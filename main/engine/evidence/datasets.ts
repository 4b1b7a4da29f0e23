// Ids for what sources know by an address.
import { hash } from 'node:crypto';
import { canonicalId, encodeName, kafkaId, parseId } from '../../../shared/ids.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';

const DEFAULT_PORTS: Record<string, number> = {
  postgres: 5432,
  mysql: 3306,
  sqlserver: 1433,
  oracle: 1521,
  mongodb: 27017,
  elasticsearch: 9200,
};
const SCHEMES: Record<string, string> = {
  postgresql: 'postgres',
  mariadb: 'mysql',
  mssql: 'sqlserver',
  s3a: 's3',
  s3n: 's3',
};

export function schemeOf(word: string): string {
  const plain = word.toLowerCase().replace(/[^a-z0-9+.-]|^[^a-z]+/g, '');
  return (Object.hasOwn(SCHEMES, plain) && SCHEMES[plain]) || plain || 'dataset';
}

/** An address is never shared. Its hash lets two sources that use the same one agree. */
export function instanceAt(scheme: string, address: string): string {
  const server = address.replace(/^.*@/s, '').toLowerCase();
  const withPort = /:\d+$/.test(server) ? server : `${server}:${DEFAULT_PORTS[scheme] ?? ''}`;
  return `server-${hash('sha256', withPort, 'hex').slice(0, 8)}`;
}

export const datasetId = (scheme: string, instance: string, path: string): string =>
  `${scheme}://${[instance, ...path.split('/')].filter(Boolean).map(encodeName).join('/') || 'unnamed'}`;

/** A topic's fields are under `value`, unless `side` says otherwise. */
export const fieldId = (dataset: string, path: string, side = 'value'): string =>
  canonicalId(
    `${dataset}#${parseId(dataset)?.kind === 'topic' ? `${side}.` : ''}${path.replaceAll('%', '%25')}`,
  ) ?? dataset;

const plainAddress = (address: string) =>
  address
    .trim()
    .toLowerCase()
    .replace(/^\w+:\/\//, '')
    .replace(/^(127\.0\.0\.1|\[::1\]):/, 'localhost:');

/** The saved cluster that has one of these addresses, if just one has. */
export function clusterAt(
  { store, connections }: Context,
  addresses: string,
  among = connections.select(undefined),
): Connection | undefined {
  const wanted = addresses.split(',').map(plainAddress);
  const matches = among.filter(({ key, bootstrap, clusterId }) => {
    const brokers = store.all<{ address: string }>(
      "SELECT host || ':' || port AS address FROM cache_brokers WHERE connection = @key",
      { key },
    );
    return (
      clusterId !== null &&
      [...bootstrap, ...brokers.map(({ address }) => address)].some((each) =>
        wanted.includes(plainAddress(each)),
      )
    );
  });
  return new Set(matches.map(({ clusterId }) => clusterId)).size === 1 ? matches[0] : undefined;
}

export interface Topics {
  /** Those that were visible at the last refresh. */
  names: Set<string>;
  idOf(name: string, clusterId?: string): string;
}

export const topicsOf = ({ store }: Context, { key, clusterId }: Connection): Topics => ({
  names: new Set(
    store
      .all<{ name: string }>("SELECT name FROM cache_entities WHERE connection = @key AND kind = 'topic'", {
        key,
      })
      .map(({ name }) => name),
  ),
  idOf: (name, on = clusterId ?? '') => kafkaId(on, 'topic', name),
});
