import type { atlasMethods, atlasStreams } from '../../../shared/contract/atlas.ts';
import { subjectOf } from '../audit/subject.ts';
import type { Capability } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import { keepImporting } from './follow.ts';
import { adoptEndings, forgetAtlas, importFromAtlas, pushFromLaptop } from './laptop.ts';
import { listSources } from './status.ts';

const ROUND_MS = 5000;

export const atlasCapability: Capability<typeof atlasMethods, typeof atlasStreams> = (context, services) => {
  const { store, connections, serving } = context;

  function adopt({ key }: Connection): void {
    const workspace = connections.byKey(key)?.workspace;
    if (workspace != null && adoptEndings(context, workspace)) context.emit({ type: 'changed' });
  }

  return {
    afterSync: async (connection) => adopt(connection),
    keeper: (connection, signal) => async () => {
      adopt(connection);
      if (connections.governanceHost(connection).mode === 'read-only') return ROUND_MS;
      const imports = serving?.config.atlas.filter(
        ({ cluster }) => connections.choose(cluster).key === connection.key,
      );
      await Promise.all(
        (imports ?? []).map((each) => keepImporting(context, services, connection, each, signal)),
      );
      return ROUND_MS;
    },
    methods: {
      'atlas.forget': ({ cluster, name }) =>
        forgetAtlas(context, services, subjectOf(context, cluster), name).then(() => null),
      'atlas.sources': ({ cluster }) => listSources(store, connections.choose(cluster).workspace),
    },
    streams: {
      'atlas.import': (input, signal) => importFromAtlas(context, services, input, signal),
      'atlas.push': (input, signal) => pushFromLaptop(context, services, input, signal),
    },
  };
};
