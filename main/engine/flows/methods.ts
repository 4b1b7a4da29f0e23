import type { flowMethods, flowStreams } from '../../../shared/contract/flows.ts';
import type { Capability } from '../capability.ts';

export const flowCapability: Capability<typeof flowMethods, typeof flowStreams> = () => ({
  methods: {},
  streams: {},
});
