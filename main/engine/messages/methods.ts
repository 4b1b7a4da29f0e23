import type { messageMethods, messageStreams } from '../../../shared/contract/messages.ts';
import type { Capability } from '../capability.ts';
import { Topic } from '../kafka/records/topic.ts';
import { withLateMasks } from '../masking/follow.ts';
import { locate } from './locate.ts';
import { getMessage, scanTopic } from './scanner.ts';
import { searchTopics } from './search.ts';

export const messageCapability: Capability<typeof messageMethods, typeof messageStreams> = (context) => ({
  methods: {
    'messages.get': (place) => getMessage(context, place, context.closing),

    async 'messages.behind'({ positions, aborted, ...ref }) {
      const { connection, name } = locate(context, ref);
      const topic = await Topic.open(context.connections.client(connection), name);
      const partitions = positions.map(({ partition }) => partition);
      const ends = await topic.offsets(partitions, aborted ? 'end' : 'committed-end');
      let behind = 0;
      for (const { partition, offset } of positions) {
        const end = ends.get(partition);
        if (!end?.ok) return null;
        behind += Math.max(0, Number(end.value - BigInt(offset)));
      }
      return behind;
    },
  },
  streams: {
    async *'messages.read'(query, signal) {
      const updates = withLateMasks(context, query, scanTopic(context, query, {}, signal));
      for await (const { records, rows, ...update } of updates) yield update;
    },
    'messages.search': (query, signal) => searchTopics(context, query, signal),
  },
});
