import type { endpointMethods, endpointStreams } from '../../../shared/contract/endpoints.ts';
import type { Capability } from '../capability.ts';

export const endpointCapability: Capability<typeof endpointMethods, typeof endpointStreams> = () => ({
  methods: {},
  streams: {},
});
