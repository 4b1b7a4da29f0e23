import type { producerMethods } from '../../../shared/contract/producers.ts';
import type { Capability } from '../capability.ts';
import { readProducers, refreshProducers } from './cache.ts';
import { checkHeaders } from './check-headers.ts';
import { refreshAccess } from '../access/refresh.ts';
import { producerUpkeep } from './upkeep.ts';

export const producerCapability: Capability<typeof producerMethods> = (context) => ({
  ...producerUpkeep(context),
  methods: {
    'producers.list': ({ cluster, topic }) =>
      readProducers(context, context.connections.choose(cluster), topic)[0] ?? null,
    async 'producers.refresh'({ cluster, topic, acls }) {
      const connection = context.connections.choose(cluster);
      if (acls) await refreshAccess(context, connection);
      const { attributed } = await refreshProducers(context, connection, topic, { signal: context.closing });
      return checkHeaders(context, connection, attributed);
    },
  },
});
