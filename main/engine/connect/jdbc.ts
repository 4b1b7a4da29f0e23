import { joinNames, splitNames } from '../../../shared/store-ids.ts';
import { datasetId, schemeOf } from '../evidence/datasets.ts';
import { first, type Config } from './config.ts';
import { INSTANCE_KEY, type Places } from './places.ts';

export interface Database {
  scheme: string;
  /** The id of the server itself. */
  id: string;
  tableId(table: string): string;
}

/** The database that a JDBC connector's URL names. */
export function jdbcDatabase(config: Config, { serverAt }: Places): Database | null {
  const url = first(config, 'connection.url') ?? '';
  const [, word, rest = ''] = /^jdbc:(\w+):(.*)$/s.exec(url) ?? [];
  // A config provider may hide the whole URL.
  if (!word) {
    if (!url && !config[INSTANCE_KEY]) return null;
    const server = serverAt('jdbc', url);
    return {
      scheme: 'jdbc',
      id: datasetId('jdbc', server, ''),
      tableId: (table) => datasetId('jdbc', server, table),
    };
  }
  const scheme = schemeOf(word);
  const [, address = '', path = ''] =
    /^(?:\/\/)?([^/;]*)\/?([\w$-]*)/.exec(rest.replace(/\?.*/s, '').replace(/^[^;]*@/s, '')) ?? [];
  const database = /;\s*databaseName=([\w$-]+)/i.exec(rest)?.[1] ?? (address ? path : '');
  const [steps, usualSchema] =
    scheme === 'postgres' ? [3, 'public'] : scheme === 'sqlserver' ? [3, 'dbo'] : [2, ''];
  const schema =
    first(config, 'schema.pattern') ?? /[?&]currentSchema=([\w$]+)/.exec(rest)?.[1] ?? usualSchema;
  const server = serverAt(scheme, address || rest.replace(/[?;].*/s, ''), database);
  return {
    scheme,
    id: datasetId(scheme, server, ''),
    tableId(table) {
      const given = splitNames(table.replace(/[`[\]]/g, ''));
      const full = [...[database, schema].slice(0, Math.max(0, steps - given.length)), ...given];
      return datasetId(scheme, server, joinNames(...full.filter(Boolean)));
    },
  };
}
