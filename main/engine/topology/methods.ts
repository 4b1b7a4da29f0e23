import type { topologyMethods, topologyStreams } from '../../../shared/contract/topology.ts';
import type { Capability } from '../capability.ts';

export const topologyCapability: Capability<typeof topologyMethods, typeof topologyStreams> = () => ({
  methods: {},
  streams: {},
});
